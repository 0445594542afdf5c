"""The instructions that the user wrote in their own way: each bullet, paragraph and table row."""

import re
from collections.abc import Iterator

from reflectd.hosts.instructions import Loaded
from reflectd.rules import sameness, section
from reflectd.rules.rule import Rule
from reflectd.text import display, front_matter, markdown
from reflectd.text.markdown import Outline
from reflectd.text.redact import redact

_LONGEST = 1000
_TABLE_RULE = re.compile(r"[|: ]*+-[-|: ]*+")
_WORDS = re.compile(rf"[^\W\d_]\S{{0,200}}+\s++\S|[{sameness.UNSPACED}]{{3}}")


def instructions_in(file: Loaded, skipped: set[str]) -> Iterator[Rule]:
    """`skipped` holds the spellings of the dated rules, which are listed as such."""
    head = front_matter.head_of(file.text)
    page = markdown.outline("\n" * head.count("\n") + file.text[len(head) :])
    dated = [item for item in section.items(file.text) if item.spelling in skipped]
    taken = {number for item in dated for number in item.lines}
    for number, raw in _statements(page, taken):
        bullet = section.DATED.match(f"- {raw}")
        words = bullet[2] if bullet else raw
        text = display.line(redact(display.line(words)), _LONGEST)
        if _WORDS.search(text) and not all(word.startswith("@") for word in text.split()):
            where = (file.scope, file.path, file.paths, "", page.title_over(number), number + 1)
            yield Rule(sameness.identity(text), text, *where, by_hand=True)


def _statements(page: Outline, taken: set[int]) -> Iterator[tuple[int, str]]:
    for passage, following in zip(page.passages, [*page.passages[1:], None], strict=False):
        if passage.is_code:
            continue
        found: list[tuple[int, list[str]]] = []
        for number, line in enumerate(map(str.strip, passage.text.split("\n")), passage.line):
            if number in taken or _heads_a_table(page, number):
                continue
            if found and _goes_on(found[-1][1][-1], line, in_item=passage.line in page.items):
                found[-1][1].append(line)
            else:
                found.append((number, [line]))
        if found and following and following.is_code and passage.text.rstrip("*").endswith(":"):
            found[-1][1].append(f"`{'; '.join(following.text.strip().splitlines())}`")
        yield from ((number, " ".join(lines)) for number, lines in found)


def _heads_a_table(page: Outline, number: int) -> bool:
    below = "".join(page.lines[number + 1 : number + 2])
    return "|" in below and _TABLE_RULE.fullmatch(below.strip()) is not None


def _goes_on(previous: str, line: str, *, in_item: bool) -> bool:
    """People write one instruction a line, with no blank line between them."""
    if line.startswith("|"):
        return False
    is_wrapped = len(previous) > 60 and not previous.endswith((".", "!", "。"))
    return in_item or is_wrapped or line[:1].islower()
