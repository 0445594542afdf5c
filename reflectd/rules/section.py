"""Reading and splicing the `## Skill Memories` section. No edit touches another line."""

import re
from typing import NamedTuple

from reflectd.rules import sameness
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
_RULE = re.compile(r" {0,3}[-*+][ \t]+\*\*(\d{4}-\d\d-\d\d)(?:\*\*:?|:\*\*)\s*(\S.*)")
_LAST_LINE_END = re.compile(r"(?:\r\n|\r|\n)\Z")


class Rule(NamedTuple):
    id: str
    category: str
    date: str
    text: str
    lines: range


def rules(text: str) -> list[Rule]:
    page = markdown.of(text)
    return [rule for section in _sections(page) for rule in rules_in(page, section.body)]


def rules_in(page: Outline, lines: range) -> list[Rule]:
    found = []
    for number in lines:
        if number not in page.literal and (match := _RULE.match(page.lines[number])):
            end = _end_of_rule(page, number)
            text = " ".join(" ".join([match[2], *page.lines[number + 1 : end]]).split())
            above = (h.title for h in page.headings if h.level == 3 and number in h.body)
            rule = (next(above, GENERAL), match[1], text, range(number, end))
            found.append(Rule(sameness.identity(text), *rule))
    return found


def _end_of_rule(page: Outline, start: int) -> int:
    """Markdown joins any unindented line to the item above, but a new sentence may be prose."""
    end = start + 1
    for number in range(start + 1, page.items.get(start, end)):
        line = page.lines[number]
        if line.strip():
            is_next_rule = number not in page.literal and _RULE.match(line)
            if is_next_rule or not (line[0] in " \t" or line[0].islower()):
                break
            end = number + 1
    return end


def categories(text: str) -> list[str]:
    """The file's own, then the defaults."""
    spellings: dict[str, str] = {}
    for name in (
        *(heading.title for heading in _categories(markdown.of(text))),
        *DEFAULT_CATEGORIES,
    ):
        spellings.setdefault(_key(name), name)
    return list(spellings.values())


def known_category(text: str, name: str) -> str | None:
    return next((known for known in categories(text) if _key(known) == _key(name)), None)


def add(text: str, category: str, date: str, rule: str) -> str:
    page = markdown.of(text)
    new = [f"- **{date}**: {rule}"]
    home = next((h for h in _categories(page) if _key(h.title) == _key(category)), None)
    if home and (siblings := rules_in(page, home.body)):
        last = siblings[-1].lines
        at = page.items.get(last.start, last.stop)
    elif home:
        at = _after_last_text(page, home.body)
    elif sections := _sections(page):
        at, new = _after_last_text(page, sections[0].body), ["", f"### {category}", *new]
    else:
        gap = [""] if page.lines and page.lines[-1].strip("\ufeff \t\r\n") else []
        at, new = len(page.lines), [*gap, f"## {TITLE}", "", f"### {category}", *new]
    changed = _insert(page.lines, at, new)
    if len(rules(changed)) != len(rules(text)) + 1:
        raise ReflectdError("the rule would land inside an open code fence or HTML block; close it")
    return changed


def remove(text: str, ids: set[str]) -> str:
    doomed = {number for rule in rules(text) if rule.id in ids for number in rule.lines}
    kept = "".join(line for n, line in enumerate(markdown.of(text).lines) if n not in doomed)
    return kept if _LAST_LINE_END.search(text) else _LAST_LINE_END.sub("", kept)


def _insert(lines: list[str], at: int, new: list[str]) -> str:
    before, after = "".join(lines[:at]), "".join(lines[at:])
    ends = (_LAST_LINE_END.search(line) for line in reversed(lines[:at]))
    line_end = next((end[0] for end in ends if end), "\n")
    if before in ("", "\ufeff") or _LAST_LINE_END.search(before):
        return before + "".join(line + line_end for line in new) + after
    return before + "".join(line_end + line for line in new)  # no final newline, as before


def _sections(page: Outline) -> list[Heading]:
    return [h for h in page.headings if h.level == 2 and _key(h.title) == _key(TITLE)]


def _categories(page: Outline) -> list[Heading]:
    sections = _sections(page)
    return [h for h in page.headings if h.level == 3 and any(h.line in s.body for s in sections)]


def _after_last_text(page: Outline, body: range) -> int:
    return next((n + 1 for n in reversed(body) if page.lines[n].strip()), body.start)


def _key(name: str) -> str:
    return " ".join(name.casefold().replace("-", " ").split())
