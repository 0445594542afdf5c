"""Places in an instruction file where a rule would not survive."""

import re
from bisect import bisect_right

from reflectd.text import markdown
from reflectd.text.markdown import Heading, Outline

_OPENS = re.compile(r"(?i)(?<![a-z])(?:start|begin)s?(?![a-z])")
_CLOSES = re.compile(r"(?i)^\s*+/|(?<![a-z])ends?(?![a-z])")
_GENERATED = re.compile(
    r"""(?ix) \bthis\ (?:file|document)\ (?:is|was|has\ been)\ (?:auto-?|automatically\ )?generated
    | ^\W*+(?:code\ )?(?:auto-?|automatically\ )?generated
      (?:\ (?:by|from|with|file|automatically)\b|\ ?[^\w\s]|\s*+$)
    | ^\W?<!--[\W_]*+(?:warning\W*+)?do\ not\ (?:edit|modify)
    | @generated | ^\W*+do\ not\ (?:edit|modify)(?:\ this\ file)?(?:\ manually|\ by\ hand)?\W*+$"""
)
_HEADER_LINES = 8


def managed_blocks(page: Outline) -> list[range]:
    """What other tools keep between two comments, such as `<!-- START -->` and `<!-- END -->`."""
    blocks: list[range] = []
    opened: list[int] = []
    plain = None
    for number in sorted(page.literal):
        line = page.lines[number].strip("\ufeff \t\r\n")
        if not line.startswith("<!--"):
            continue
        opens = _OPENS.search(line)
        closes = _CLOSES.search(line[4:])
        if opens and not (closes and closes.start() + 4 < opens.start()):
            opened.append(number)
        elif not closes:
            plain = number
        elif opened:
            _add_outermost(blocks, range(opened.pop(), number + 1))
            plain = None
        elif plain is not None:
            _add_outermost(blocks, range(plain, number + 1))
            plain = None
    return blocks


def _add_outermost(blocks: list[range], block: range) -> None:
    while blocks and blocks[-1].start >= block.start:
        blocks.pop()
    blocks.append(block)


def managed_lines(text: str) -> set[int]:
    blocks = managed_blocks(markdown.outline(text)) if "<!--" in text else []
    return {number for block in blocks for number in block}


def outside_managed_blocks(page: Outline) -> list[Heading]:
    """The headings in no such block, each with its body cut short at the next one."""
    blocks = managed_blocks(page)
    headings = []
    for heading in page.headings:
        after = bisect_right(blocks, heading.line, key=lambda block: block.start)
        if not (after and heading.line in blocks[after - 1]):
            stop = min([heading.body.stop, *(block.start for block in blocks[after : after + 1])])
            headings.append(heading._replace(body=range(heading.body.start, stop)))
    return headings


def conflict_line(text: str) -> int:
    """Where a merge left its first marker, from 1. An example in a code fence is none."""
    if "<<<<<<<" not in text and ">>>>>>>" not in text:
        return 0
    page = markdown.outline(text)
    is_marker = re.compile(r"\ufeff?(?:<{7}|>{7})(?:\s|$)").match
    marked = (n for n, line in enumerate(page.lines) if is_marker(line) and n not in page.literal)
    return next(marked, -1) + 1


def says_it_is_generated(text: str) -> bool:
    if not re.search(r"(?i)generated|do not (?:edit|modify)", text):
        return False
    page = markdown.outline(text)
    managed = managed_lines(text)
    own = [n for n, line in enumerate(page.lines) if line.strip() and n not in managed]
    edges = {*own[:_HEADER_LINES], *own[-2:]} - page.items.keys()
    return any(_GENERATED.search(page.lines[number]) for number in edges)
