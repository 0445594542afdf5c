"""The one gate that every rule passes, whatever its route.

Code refuses only what it can be sure of. The English word lists can refuse a rule, but none
is needed to pass, so no rule is refused for its language. The prompts ask for the rest.
"""

import os
import re
from pathlib import Path

from reflectd.system import limits
from reflectd.system.errors import ReflectdError
from reflectd.text import display, redact

_QUESTION = re.compile(
    r"""(?ix) [?？؟][\s"'”’)!.]*$ | ^¿ | (?:ですか|ますか|でしょうか|吗)。?$
    | ^(?:why|how|what|where|when|who)\ (?:do|does|did|is|are|can|should|would)(?:n't)?\b[^,:;]*$
    | ^(?:can|could|should|would|shall|did|are|do)(?:n't)?\ (?:you|we|i)\ [^,:;]*$
    | ^(?:should|does|is|are|can)(?:n't)?\ (?:the|this|that|it)\ [^,:;]*$"""
)
_CUT_OFF = re.compile(
    r"""(?x)(?: \w\.\.\. | … | [,;:、，] | \b(?:the|and|or|but|because|such\ as|instead\ of)
    | \b(?:sure|remember|try)\ (?:to|that) )$"""
)
_OPENS_MIDWAY = re.compile(r"(?:and|or|but|because|which|so that) |\.\.\.|…")
_NOUN_PHRASE = re.compile(r"(?i)(?:the|that|this|those|these)(?: [\w'-]+){1,2}\.?$")
_ONE_OFF = re.compile(
    r"""(?ix)\b(?: (?:just|only)\ (?:for\ )?this\ (?:one\ )?(?:time|once) | this\ time\ only
    | for\ now | right\ now | (?:just|only)\ (?:for\ )?today | for\ today(?!')
    | for\ the\ time\ being
    | (?:for|in|on)\ this\ (?:one\ )?(?:PR|pull\ request|MR|commit|ticket|session|sprint|demo)
    | this\ time(?=[,.;]|$|\ (?:because|around|since)) | for\ (?:PR|MR|issue|ticket)\ \#?\d+
    | for\ this\ (?:task(?!\ (?:runner|queue))|branch|run|fix|bug|change|one\b(?!\ )) )\b(?!\()"""
)
_QUOTED = re.compile(r"""`[^`]*`|"[^"]*"|“[^”]*”|(?<!\w)['‘][^'’]*['’](?!\w)""")
# Scripts that are written without spaces.
_UNSPACED = re.compile(r"[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff]")


class Refused(ReflectdError):
    pass


def admit(text: str) -> str:
    """Returns the rule as the one line to write."""
    rule = display.line(text.encode(errors="replace").decode()).removeprefix("- ")
    if reason := _fault(rule):
        raise Refused(f"that is not a rule: {reason}")
    return rule


def without_imports(rule: str, folder: Path) -> str:
    """Claude Code sends the file at a bare `@path` to the model, so such a word becomes code."""

    def quote(match: re.Match[str]) -> str:
        path = (match["path"] or "").partition("#")[0]
        is_import = path and (path[0] in "./~" or os.path.isfile(folder / path))
        return f"`{match[0]}`" if is_import else match[0]

    return re.sub(r"`[^`]*`|(?<![^\W_])@(?P<path>[^\s`]*[^\W_])", quote, rule)


def _fault(rule: str) -> str | None:
    if len(rule.encode()) > limits.RULE_BYTES:
        return f"it is over the limit of {limits.RULE_BYTES:,} bytes; say it in a sentence or two"
    if redact.has_secret(rule):
        return "it holds what looks like a secret; name the variable, not its value"
    if _QUESTION.search(rule):
        return "it is a question; say what to do, and why"
    if _is_fragment(rule):
        return "it is a fragment; write a whole sentence that stands alone and says why"
    if phrase := _ONE_OFF.search(_QUOTED.sub("", rule)):
        return f"{phrase[0]!r} makes it one-off; a rule has to hold in later sessions"
    if "<!--" in re.sub(r"`[^`]*`", "", rule):
        return "Claude Code would hide its HTML comment; put `<!--` in backticks"
    return None


def _is_fragment(rule: str) -> bool:
    words = [word for word in rule.split() if re.search(r"[^\W\d_]", word)]
    # Two words can be a sentence where words are long, as in Korean, Turkish or Finnish.
    is_long_enough = (
        len(words) >= 3
        or len(_UNSPACED.findall(rule)) >= 5
        or (len(words) == 2 and (len(rule) >= 20 or not rule.isascii()))
    )
    shapes = (_CUT_OFF.search, _OPENS_MIDWAY.match, _NOUN_PHRASE.match)
    return not is_long_enough or any(shape(rule) for shape in shapes)
