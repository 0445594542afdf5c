"""The line map of a Markdown text, so that it can be cut and spliced without re-rendering."""

import re
from bisect import bisect_right
from functools import lru_cache
from typing import NamedTuple


class Heading(NamedTuple):
    level: int
    title: str
    line: int
    body: range
    """The lines under it, up to the next heading that is not deeper."""


class Passage(NamedTuple):
    line: int
    text: str
    """Without its bullet or its fence."""
    is_code: bool


class Outline(NamedTuple):
    lines: list[str]
    """With their line ends."""
    headings: list[Heading]
    literal: set[int]
    """The lines in code and HTML blocks."""
    items: dict[int, int]
    """For a list item's first line, the line after its last text."""
    passages: list[Passage]
    """The paragraphs, those in lists too, and the fenced code."""

    def title_over(self, line: int) -> str:
        above = bisect_right(self.headings, line, key=lambda heading: heading.line)
        return self.headings[above - 1].title if above else ""


@lru_cache(maxsize=4)  # one command asks several things of the same file
def outline(text: str) -> Outline:
    from markdown_it import MarkdownIt  # slow to import, and most commands read no Markdown

    # Not splitlines(), which also breaks at form feeds and the like.
    lines = re.findall(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+", text)
    parser = MarkdownIt("commonmark").disable(["inline", "reference"])
    tokens = parser.parse(text.removeprefix("\ufeff"))
    passages = [
        Passage(token.map[0], token.content, token.type == "fence")
        for index, token in enumerate(tokens)
        if token.map and (token.type == "fence" or tokens[index - 1].type == "paragraph_open")
    ]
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
    headings, ends = [], [len(lines)] * 7
    for level, title, (start, end) in reversed(found):
        headings.append(Heading(level, title, start, range(end, ends[level])))
        ends[level:] = [start] * (7 - level)
    return Outline(lines, headings[::-1], literal, items, passages)
