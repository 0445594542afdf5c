"""The one gate that every rule passes, whatever its route.

Code refuses only what it can be sure of. The English word lists can refuse a rule, but none
is needed to pass, so no rule is refused for its language. The prompts ask for the rest.
"""

import os
import re
from collections.abc import Sequence
from pathlib import Path

from reflectd.rules import sameness, sentences
from reflectd.system import limits
from reflectd.system.errors import ReflectdError, Suspected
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
# "The files changed for this task" says which files, and holds for every task.
_WHICHEVER_TASK = re.compile(
    r"""(?ix)\b(?: (?:chang|touch|modifi|edit|creat|add|need|requir|introduc|us|request|approv)ed
    | asked\ for | discussed | mentioned
    | written | wrote | made | necessary | relevant | needs? | you\ (?:change|touch|make|write) )
    \ (?:for|in|on)\ this\ """
)
_QUOTED = re.compile(r"""`[^`]*+`|"[^"]*+"|“[^“”]*+”|(?<!\w)['‘][^'‘’]*+['’](?!\w)""")
_UNSPACED = re.compile(f"[{sameness.UNSPACED}]")
_CODE_OR_MARKUP = re.compile(r"`[^`]*+`|<!--|(?<![^\W_])@[^\s`]++")
_ROUTE = re.compile(r"(?<![^/])\[\[?+(?!(?:\w-\w)++\])(?:\.\.\.)?+[A-Za-z_][\w-]++\]\]?+(?![^/.])")
_UP_TO_LAST_LETTER = re.compile(r".*[^\W_]")


class Refused(ReflectdError):
    pass


class HoldsSecret(Refused, Suspected):
    pass


def admit(text: str, force: bool = False) -> str:
    """Returns the rule as the one line to write. `force` lifts only the tests of its wording."""
    rule = display.line(text.encode(errors="replace").decode(), len(text) + 1).removeprefix("- ")
    if len(rule.encode()) > limits.RULE_BYTES:
        raise Refused(
            f"that is not a rule: it is over the limit of {limits.RULE_BYTES:,} bytes; "
            "say it in a sentence or two"
        )
    if suspects := redact.suspects(rule):
        raise HoldsSecret(
            "that is not a rule: it holds what looks like a secret; "
            "name the variable, not its value",
            suspects,
        )
    if not (force and rule) and (reason := _fault(rule)):
        raise Refused(f"that is not a rule: {reason}")
    return rule


def admit_from_model(text: str, said: str = "") -> str:
    """Stricter, because nobody chose these words. `said` is what the user said."""
    rule = admit(text)
    if reason := sentences.fault(rule, said):
        raise Refused(f"that is not a rule: {reason}")
    return rule


def globs(paths: Sequence[str]) -> tuple[str, ...]:
    found = tuple(dict.fromkeys(_literal(path.strip().removeprefix("./")) for path in paths))
    for glob in found:
        is_plain = glob and glob == display.line(glob.encode(errors="replace").decode(), 300)
        if not is_plain or glob.startswith(("/", "~")) or ".." in glob.split("/"):
            raise Refused(f"{glob!r} is no glob from the project's top, such as 'src/**/*.ts'")
    return () if {"**", "**/*"} & set(found) else found


def _literal(glob: str) -> str:
    """A host would read a route's `[id]` as one letter of two, and a comma as the glob's end."""
    glob = _ROUTE.sub(lambda route: re.sub(r"([\[\]])", r"\\\1", route[0]), glob)
    return re.sub(r"(\{[^{}]*+\})|,", lambda match: match[1] or "?", glob)


def without_imports(rule: str, folder: Path) -> str:
    """Claude Code sends the file at a bare `@path` and hides a comment, so both become code."""

    def quote(match: re.Match[str]) -> str:
        word = _UP_TO_LAST_LETTER.match(match[0]) if match[0][0] == "@" else None
        if not word:
            return "`<!--`" if match[0] == "<!--" else match[0]
        path = word[0][1:].partition("#")[0]
        is_import = path and (path[0] in "./~" or os.path.isfile(folder / path))
        return f"`{word[0]}`{match[0][word.end() :]}" if is_import else match[0]

    return _CODE_OR_MARKUP.sub(quote, rule)


def _fault(rule: str) -> str | None:
    if _QUESTION.search(rule):
        return "it is a question; say what to do, and why"
    if _is_fragment(rule):
        return "it is a fragment; write a whole sentence that stands alone and says why"
    if phrase := _ONE_OFF.search(_WHICHEVER_TASK.sub("", _QUOTED.sub("", rule))):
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
