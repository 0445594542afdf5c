"""The line map of a Markdown text, so that it can be cut and spliced without re-rendering."""

import re
from typing import NamedTuple


class Heading(NamedTuple):
    level: int
    title: str
    line: int
    body: range
    """The lines under it, up to the next heading that is not deeper."""


class Outline(NamedTuple):
    lines: list[str]
    """With their line ends."""
    headings: list[Heading]
    literal: set[int]
    """The lines in code and HTML blocks."""
    items: dict[int, int]
    """For a list item's first line, the line after its last text."""


def of(text: str) -> Outline:
    from markdown_it import MarkdownIt  # slow to import, and most commands read no Markdown

    # Not splitlines(), which also breaks at form feeds and the like.
    lines = re.findall(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+", text)
    tokens = MarkdownIt("commonmark").disable("inline").parse(text.removeprefix("\ufeff"))
    found: list[tuple[int, str, list[int]]] = []
    literal: set[int] = set()
    items: dict[int, int] = {}
    for index, token in enumerate(tokens):
        if token.map and token.type == "heading_open" and token.level == 0:
            found.append((int(token.tag[1]), tokens[index + 1].content.strip(), token.map))
        elif token.map and token.type in ("fence", "code_block", "html_block"):
            literal.update(range(*token.map))
        elif token.map and token.type == "list_item_open":
            texts = (n + 1 for n in reversed(range(*token.map)) if lines[n].strip())
            items.setdefault(token.map[0], next(texts, token.map[1]))
    headings = []
    for index, (level, title, (start, end)) in enumerate(found):
        later = (span[0] for depth, _, span in found[index + 1 :] if depth <= level)
        headings.append(Heading(level, title, start, range(end, next(later, len(lines)))))
    return Outline(lines, headings, literal, items)
