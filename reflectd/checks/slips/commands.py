"""Slips in a command pattern."""

import re

from reflectd.checks.slips.slip import Slip, as_permission, expanded, in_quotes, odd_space

_QUOTED = re.compile(r"""'[^']*'|"[^"]*"|\\.""")
_PROMPT = re.compile(r"(?:[$%#>❯➜-]\s+|!\s*|\$(?=[a-z][\w.-]* ))(.*)")
_HAS_SUBCOMMANDS = r"(?:git|npm|pnpm|yarn|pip3?|cargo|docker) "
_ALTERNATIVES = re.compile(
    rf"({_HAS_SUBCOMMANDS})([a-z]+(?:[/,|][a-z]+)+)"
    r"|(.*\S(?<![,/|]) )(--?\w[\w-]*(?:(?:/|, |\|)--?\w[\w-]*)+)"
)
_LEFT_OPEN = re.compile(r"(.+?)(?:\s++(?:\.\.\.|…|<[\w .-]+>|\[[\w .-]+\])(?:\.\.\.)?)+")
_BETWEEN_SLASHES = re.compile(r"/\^?([^/]+?)\$?/[gi]{0,2}")
_LONG_DASH = re.compile(r"(?<!\S)[–—]-?(?=[A-Za-z])")
# In `rake db:*` the colon is part of a task's name. These have no such subcommands.
_PREFIX_RULE = re.compile(
    r"(\S+|.* -\S+|(?:git|gh|docker|kubectl|terraform|cargo|go|pip3?|uv|npm) \S+"
    r"|(?:yarn|pnpm|bun) (?:install|add|remove|publish)):\*"
)
_PROGRAM = re.compile(r"git|npm|npx|pnpm|yarn|bun|pip3?|uv|poetry|cargo|make|docker|pytest|rm")
_SEPARATOR = re.compile(r"(,\s+(?:(?:or|and)\s+)?)|,|\s+(?:or|and|/)\s+")
_INTO_A_FILTER = re.compile(r"(?: 2>&1)? ?\| *(?:tail|head|tee|grep|cat|less|wc|sort|xargs)(?!\S)")
_TAKES_A_COMMA = re.compile(r"\s(?:-[dFts]\s?)?$")


def slip(item: str) -> Slip | None:
    return (
        odd_space(item)
        or in_quotes(item)
        or as_permission(item)
        or _prompt(item)
        or _braces(item)
        or _alternatives(item)
        or _several(item)
        or _regex(item)
        or _ending(item)
        or _dash(item)
    )


def slip_in_run(item: str) -> Slip | None:
    if "--help" in item.split():
        return Slip("asks for help, and that is never judged", [])
    return slip(item)


def slip_in_step(item: str) -> Slip | None:
    """A step may have alternatives."""
    bars = list(re.finditer(r"\s+\|\s+", _without_quoted(item)))
    starts = [0, *(bar.end() for bar in bars)]
    ends = [*(bar.start() for bar in bars), len(item)]
    parts = [item[start:end] for start, end in zip(starts, ends, strict=True)]
    if pipe := _INTO_A_FILTER.search(_without_quoted(item)):
        return Slip("is a pipeline, and | stands between alternatives", [item[: pipe.start()]])
    if either := re.search(r"\s(?:or|\|\|)\s", _without_quoted(item)):
        meant = f"{item[: either.start()]} | {item[either.end() :]}"
        return Slip("has alternatives, and those take one |", [meant])
    for index, part in enumerate(parts):
        if found := slip(part):
            mended = [*parts[:index], *found.meant, *parts[index + 1 :]]
            return Slip(found.cause, [" | ".join(mended)] if bars else found.meant)
    return None


def _prompt(item: str) -> Slip | None:
    found = _PROMPT.fullmatch(item)
    return Slip("begins with a prompt, and no command does", [found[1]]) if found else None


def _alternatives(item: str) -> Slip | None:
    found = _ALTERNATIVES.fullmatch(item)
    if not found or re.search(r" -[dFts],", item):  # as in `cut -d, -f1`
        return None
    opening, endings = filter(None, found.groups())
    meant = [opening + ending.strip() for ending in re.split("[/,|]", endings)]
    return Slip("is several commands in one: list each by itself", meant)


def _several(item: str) -> Slip | None:
    bare = _without_quoted(item)
    parts = []
    start = 0
    for separator in _SEPARATOR.finditer(bare):
        if _divides(bare[start : separator.start()], separator, bare[separator.end() :]):
            parts.append(item[start : separator.start()])
            start = separator.end()
    if not parts:
        return None
    return Slip("is several commands in one: list each by itself", [*parts, item[start:]])


def _divides(before: str, separator: re.Match[str], after: str) -> bool:
    """`--features a,b` and `cut -d, -f1` are one command each."""
    words = before.split()
    following = after.split()
    if not words or not following:
        return False
    if following[0] == words[0]:
        return True
    if separator[1]:
        return not _TAKES_A_COMMA.search(before)
    if separator[0] == "," and len(words) == 1:
        return True
    is_a_value = separator[0] == "," and (len(following) == 1 or words[-2].startswith("-"))
    return bool(_PROGRAM.fullmatch(following[0])) and not is_a_value


def _regex(item: str) -> Slip | None:
    if re.match(rf"{_HAS_SUBCOMMANDS}[a-z]+\.\*", item):
        return Slip("is a regular expression: write words", [item.replace(".*", " ").strip()])
    found = _BETWEEN_SLASHES.fullmatch(item)
    if not found:
        return None
    words = re.sub(r"\\s[+*]?", " ", found[1]).replace(r"\b", "")
    return Slip("is a regular expression: write words", words.split("|"))


def _ending(item: str) -> Slip | None:
    if found := _PREFIX_RULE.fullmatch(item):
        return Slip("ends in :*, and any arguments may follow without it", [found[1]])
    found = _LEFT_OPEN.fullmatch(item)
    if found and not item.startswith("go "):  # to Go, three dots are all packages
        return Slip("ends in a placeholder, and any arguments may follow", [found[1]])
    if re.search(r"(?:^|\s)[\w-]{3,}[.,]$", item):
        return Slip("ends in a punctuation mark", [item[:-1]])
    return None


def _dash(item: str) -> Slip | None:
    if not _LONG_DASH.search(_without_quoted(item)):
        return None
    return Slip("has a long dash in place of two hyphens", [_LONG_DASH.sub("--", item)])


def _braces(item: str) -> Slip | None:
    if not expanded(_without_quoted(item)):
        return None
    return Slip("has braces, which are not expanded: list each", expanded(item))


def _without_quoted(item: str) -> str:
    """Of the same length, so that a place in one is a place in the other."""
    return _QUOTED.sub(lambda quoted: "q" * len(quoted[0]), item)
