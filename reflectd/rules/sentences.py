"""Whether text that a model wrote is a whole sentence that stands alone.

A script without capitals passes on its length alone, which the gate has checked.
"""

import re

from reflectd.rules import sameness

_REPLY = re.compile(
    r"""(?ix) (?: no+|nope|nah|yes|yeah|ok|okay|hmm+|ugh|oh|hey|well|again|wrong|sorry
    | actually|instead|also|nein|non )[,!.:—] | (?:no|nope)\ (?:-|—|use|don'?t|do|not|no|i|we|you)\b
    | (?:wait|stop)[,!.:—](?!\ (?:and|then)\ )
    | (?:and|or|but|because|which|actually)\ | (?:as\ )?i\ (?:said|told|meant|asked)\b
    | you\ (?:forgot|didn'?t|did|keep|just|broke|missed)\b"""
)
_LEAD = r"(?:(?:please|always|never|just|don't|do\ not|stop)\ ){0,2}"
# In "keep it simple" and "leave it to the user", "it" stands for nothing.
_IDIOM = r"""keep\ it\ (?:simple|short|brief|concise|minimal|small|dry|plain)
    | make\ it\ (?:clear|obvious|explicit|easy|possible|a\ habit|a\ rule)
    | leave\ it\ (?:up\ )?to\b"""
_POINTS_BACK = re.compile(
    rf"""(?ix) ^{_LEAD}(?!{_IDIOM})\w++\ (?: it|them|(?:that|this|those|these)
        (?=[.,;!]|$|\ (?:again|instead|way|ones?|in|to|with|for|when|because|before|after)\b) )\b
    | ^(?:that|this|those|these)(?:'s|\ (?:is|was|are|were|one))\b
    | ^(?:it|they)\ (?:should|must|needs?|has|have|was|were|does|isn't|aren't)
    | ^same\ (?:for|here|with|as|thing|goes)\b | ^{_LEAD}do\ the\ same\b
    | ^not\ (?:that|this|like|there)\b
    | \b(?: the\ other\ (?:one|way) | like\ (?:that|before|last\ time) | as\ (?:above|i\ said)
        | what\ i\ said )(?=[.,;!]|$|\ instead)"""
)
_SYMPTOM = re.compile(
    r"(?i)\b(?:not found|not defined|is undefined|failed|denied|refused|timed out|not working)\W*+$"
)
_INSTRUCTS = re.compile(r"(?i)\b(?:if|when|after|on|unless|until|that|what|which|as|treat|retry)\b")
_NAME_AS_SUBJECT = re.compile(r"[a-z]*+[^a-z\s,]|[a-z]++ (?:is|are|must|should|has|\w+s) ")
_WHOLE = "write one whole sentence, with a capital and a full stop, that says what to do and why"


def fault(rule: str, said: str) -> str | None:
    words = rule.split()
    plain = rule.replace("’", "'")
    is_closed = not rule[-1].isalnum()
    if _REPLY.match(plain):
        return f"it is a reply, and makes no sense in another session; {_WHOLE}"
    if _POINTS_BACK.search(plain):
        return "it points at something that a later session cannot see; name the thing"
    if len(words) < 7 and _SYMPTOM.search(rule) and not _INSTRUCTS.search(rule):
        return f"it is a symptom; {_WHOLE}"
    opens_midway = rule[0].islower() and not (is_closed and _NAME_AS_SUBJECT.match(rule))
    ends_midway = not is_closed and re.fullmatch("[a-z]{1,2}", words[-1]) and len(words) < 6
    if opens_midway or ends_midway or _is_cut_from(rule, said):
        return f"it is a fragment; {_WHOLE}"
    return None


def _is_cut_from(rule: str, said: str) -> bool:
    """A copy of the user's words that starts or ends in the middle of one."""
    part = sameness.normalise(rule)
    whole = sameness.normalise(said)
    before, found, after = whole.partition(part)
    edges = before[-1:] + after[:1]
    return bool(found and any(edge.isascii() and edge.isalpha() for edge in edges))
