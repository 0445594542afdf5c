"""The files that are there for rules alone. Whatever a person types into one is a rule."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from reflectd.text import front_matter, markdown

OWN_NAME = "reflectd"
_NAMED = re.compile(rf"{OWN_NAME}(?:-[a-z0-9-]+-[0-9a-f]{{8}})?\.md")
_OPENING = re.compile(
    r"\ufeff?(?P<indent>\s*+)(?P<bullet>(?:[-*+•–]|\d{1,3}[.)])(?:\s++|\Z)(?:\[[ xX]\]\s++)?)?"
    r"(?:\*\*(?P<date>\d{4}-\d\d-\d\d)(?:\*\*:?|:\*\*)\s*+)?"
)
_HEADING = re.compile(r"(#{1,6})(?:\s++(.*)|$)")
_UNDERLINE = re.compile(r"[-=]{3,}")
_COMMAND = re.compile(r"(?:always|never|use|no|don['’]?t|do not|prefer|avoid)\b", re.IGNORECASE)
_FENCE = re.compile(r"`{3,}(?!.*`)|~{3,}")
_WRAPPED_AT = 60
_TITLE_WORDS = 3


class Statement(NamedTuple):
    heading: str
    """The category that it stands under, if any."""
    date: str
    column: int
    """Where its words begin, after any bullet and date."""
    words: list[str]
    """A line each."""
    lines: range


def is_own(path: Path) -> bool:
    if path.parent.name in ("private-rules", "project-rules"):
        return path.parents[2].name == "projects"
    return path.parent.name == "rules" and bool(_NAMED.fullmatch(path.name))


def statements(text: str) -> list[Statement]:
    """People write one a line, so this goes by lines where Markdown would join them."""
    lines = markdown.outline(text).lines
    found: list[Statement] = []
    heading = ""
    indent = None
    for number, is_code in _written(text, lines):
        plain = lines[number].lstrip("\ufeff").strip()
        opening = _OPENING.match(lines[number])
        assert opening, "every part of it is optional"
        words = lines[number][opening.end() :].strip()
        if not is_code and (title := _title(plain, lines[number + 1 : number + 2])) is not None:
            heading = title
            indent = None
        elif indent is not None and (is_code or _goes_on(found[-1], indent, opening, number)):
            last = found[-1]
            if is_code and not _FENCE.match(plain):  # a rule is one line, and code has several
                plain = f"⏎ {plain}"
            found[-1] = last._replace(
                words=[*last.words, plain], lines=range(last.lines.start, number + 1)
            )
        elif any(map(str.isalnum, words)) and not _FENCE.match(plain):
            indent = len(opening["indent"])
            date = opening["date"] or ""
            found.append(
                Statement(heading, date, opening.end(), [words], range(number, number + 1))
            )
    return found


def _written(text: str, lines: list[str]) -> Iterator[tuple[int, bool]]:
    """The lines but for front matter and comments, each with whether it is fenced code."""
    head = front_matter.head_of(text)
    fence = ""
    in_comment = False
    first = head.count("\n") + 1 if head else 0
    for number in range(first, len(lines)):
        plain = lines[number].lstrip("\ufeff").strip()
        if fence:
            fence = "" if plain.startswith(fence) else fence
            yield number, True
        elif in_comment or plain.startswith("<!--"):
            in_comment = "-->" not in plain
            if plain.startswith("<!--") and not in_comment and not plain.endswith("-->"):
                yield number, False
        elif opens := _FENCE.match(plain):
            fence = opens[0]
            yield number, True
        elif plain:
            yield number, False


def _title(line: str, following: list[str]) -> str | None:
    """None for what is no heading. Only the third level names a category."""
    if heading := _HEADING.match(line):
        if len(heading[1]) != 3:
            return ""
        return (heading[2] or "").strip("# ")
    is_underlined = any(_UNDERLINE.fullmatch(each.strip()) for each in following)
    is_short = len(line.split()) <= _TITLE_WORDS and not line.startswith(("-", "*", "+"))
    if is_underlined and is_short and not _COMMAND.match(line):
        return ""
    return None


def _goes_on(last: Statement, indent: int, opening: re.Match[str], number: int) -> bool:
    if opening["date"]:
        return False
    if len(opening["indent"]) > indent:
        return True
    if opening["bullet"] or number != last.lines.stop:
        return False
    # In doubt they are one rule, for the half that follows "do not" says the opposite by itself.
    previous = last.words[-1]
    is_long = len(previous) + last.column > _WRAPPED_AT
    is_unfinished = previous.endswith(",") or (is_long and not previous.endswith((".", "!", "。")))
    return is_unfinished and opening.string[opening.end() :][:1].islower()
