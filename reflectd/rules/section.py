"""Reading and splicing the `## Skill Memories` section. No edit touches another line."""

import re
from bisect import bisect_left
from functools import lru_cache
from operator import attrgetter
from typing import NamedTuple

from reflectd.rules import hazards, own_file, sameness
from reflectd.system.errors import ReflectdError
from reflectd.text import markdown
from reflectd.text.markdown import Heading, Outline

TITLE = "Skill Memories"
GENERAL = "General"
DEFAULT_CATEGORIES = (
    "Architecture",
    "Code Style",
    "Testing",
    "Tooling",
    "Git",
    "Security",
    GENERAL,
)
DATED = re.compile(r" {0,3}[-*+][ \t\u00a0]++\*\*(\d{4}-\d\d-\d\d)(?:\*\*:?|:\*\*)\s*+(\S.*)")
_LINE = attrgetter("line")
_LAST_LINE_END = re.compile(r"(?:\r\n|\r|\n)\Z")


class Item(NamedTuple):
    """A dated bullet or, in a file of reflectd's own, any statement."""

    spelling: str
    category: str
    date: str
    text: str
    lines: range
    column: int
    """Where its text begins in the first line."""


@lru_cache(maxsize=16)
def items(text: str, is_own: bool = False) -> tuple[Item, ...]:
    if is_own and text:
        return tuple(map(_as_item, own_file.statements(text)))
    if not re.search(r"(?i)skill[\s-]++memories", text):  # spares most sessions' starts the parser
        return ()
    page = markdown.outline(text)
    return tuple(item for section in _sections(page) for item in items_in(page, section.body))


def _as_item(statement: own_file.Statement) -> Item:
    text = " ".join(" ".join(statement.words).split())
    category = statement.heading or GENERAL
    where = (statement.lines, statement.column)
    return Item(sameness.identity(text), category, statement.date, text, *where)


def items_in(page: Outline, lines: range) -> list[Item]:
    found = []
    category = GENERAL
    titles = {h.line: h.title if h.level == 3 else GENERAL for h in _within(page, lines, 3)}
    for number in lines:
        category = titles.get(number, category)
        if number not in page.literal and (match := DATED.match(page.lines[number])):
            end = _end_of_rule(page, number)
            text = " ".join(" ".join([match[2], *page.lines[number + 1 : end]]).split())
            where = (range(number, end), match.start(2))
            found.append(Item(sameness.identity(text), category, match[1], text, *where))
    return found


def _end_of_rule(page: Outline, start: int) -> int:
    """Markdown joins any unindented line to the item above, but a new sentence may be prose."""
    end = start + 1
    for number in range(start + 1, page.items.get(start, end)):
        line = page.lines[number]
        if line.strip():
            is_next_rule = number not in page.literal and DATED.match(line)
            if is_next_rule or not (line[0] in " \t" or line[0].islower()):
                break
            end = number + 1
    return end


def headings(text: str) -> list[str]:
    if "###" not in text:
        return []
    return [heading.title for heading in _categories(markdown.outline(text))]


def categories(*texts: str) -> list[str]:
    """The files' own, then the defaults."""
    spellings: dict[str, str] = {}
    for name in (
        *(title for text in texts for title in headings(text)),
        *DEFAULT_CATEGORIES,
    ):
        spellings.setdefault(key(name), name)
    return list(spellings.values())


def known_category(text: str, name: str) -> str | None:
    return next((known for known in categories(text) if key(known) == key(name)), None)


def add(text: str, category: str, date: str, rule: str, is_own: bool = False) -> str:
    page = markdown.outline(text)
    page = page._replace(headings=hazards.outside_managed_blocks(page))
    new = [f"- **{date}**: {rule}"]
    home = next((h for h in _categories(page) if key(h.title) == key(category)), None)
    if home and (siblings := items_in(page, home.body)):
        last = siblings[-1].lines
        at = min(page.items.get(last.start, last.stop), home.body.stop)
    elif home:
        at = _after_last_text(page, home.body)
    elif sections := _sections(page):
        at = _after_last_text(page, sections[0].body)
        new = ["", f"### {category}", *new]
    else:
        gap = [""] if page.lines and page.lines[-1].strip("\ufeff \t\r\n") else []
        at = len(page.lines)
        new = [*gap, f"## {TITLE}", "", f"### {category}", *new]
    for item in items(text, is_own):
        if item.lines.start < at < item.lines.stop:  # Markdown ends it before its code block
            at = item.lines.stop
    changed = _insert(page.lines, at, new)
    if len(items(changed)) != len(items(text)) + 1:
        raise ReflectdError("the rule would land inside an open code fence or HTML block; close it")
    return changed


def ends_in_open_block(text: str) -> bool:
    """A code fence or a comment that was never closed would swallow a new rule."""
    if not re.search("```|~~~|<", text):
        return False
    page = markdown.outline(f"{text}\n\nend")
    return len(page.lines) - 1 in page.literal


def reword(text: str, spelling: str, rule: str, is_own: bool = False) -> str:
    """The bullet and the date stay as they are."""
    lines = list(markdown.outline(text).lines)
    for item in reversed(items(text, is_own)):
        first = lines[item.lines.start]
        last = lines[item.lines.stop - 1]
        if item.spelling == spelling:
            line_end = last[len(last.rstrip("\r\n")) :]
            lines[item.lines.start : item.lines.stop] = [first[: item.column] + rule + line_end]
    return "".join(lines)


def remove(text: str, spellings: set[str], is_own: bool = False) -> str:
    chosen = (item for item in items(text, is_own) if item.spelling in spellings)
    doomed = {number for item in chosen for number in item.lines}
    kept = "".join(line for n, line in enumerate(markdown.outline(text).lines) if n not in doomed)
    if text.startswith("\ufeff") and 0 in doomed:
        kept = "\ufeff" + kept
    return kept if _LAST_LINE_END.search(text) else _LAST_LINE_END.sub("", kept)


def _insert(lines: list[str], at: int, new: list[str]) -> str:
    before = "".join(lines[:at])
    after = "".join(lines[at:])
    ends = (_LAST_LINE_END.search(line) for line in reversed(lines[:at]))
    line_end = next((end[0] for end in ends if end), "\n")
    if before in ("", "\ufeff") or _LAST_LINE_END.search(before):
        return before + "".join(line + line_end for line in new) + after
    return before + "".join(line_end + line for line in new)  # no final newline, as before


def _sections(page: Outline) -> list[Heading]:
    return [h for h in page.headings if h.level == 2 and key(h.title) == key(TITLE)]


def _categories(page: Outline) -> list[Heading]:
    return [heading for section in _sections(page) for heading in _within(page, section.body, 3)]


def _within(page: Outline, lines: range, level: int) -> list[Heading]:
    """The headings that are no deeper than `level`."""
    first, last = (bisect_left(page.headings, n, key=_LINE) for n in (lines.start, lines.stop))
    return [heading for heading in page.headings[first:last] if heading.level <= level]


def _after_last_text(page: Outline, body: range) -> int:
    return next((n + 1 for n in reversed(body) if page.lines[n].strip()), body.start)


def key(name: str) -> str:
    return " ".join(name.casefold().replace("-", " ").split())
