"""The line map of a Markdown text, so that it can be cut and spliced without re-rendering."""

import re
from bisect import bisect_right
from functools import lru_cache
from typing import NamedTuple

_DEEPEST = 6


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
    headings = []
    literal: set[int] = set()
    items: dict[int, int] = {}
    passages = []
    for index, token in enumerate(tokens):
        if not token.map:
            continue
        start, end = token.map
        if token.type == "fence" or tokens[index - 1].type == "paragraph_open":
            passages.append(Passage(start, token.content, is_code=token.type == "fence"))
        if token.type == "heading_open" and token.level == 0:
            title = tokens[index + 1].content.strip()
            headings.append(Heading(int(token.tag[1]), title, start, range(end, len(lines))))
        elif token.type in ("fence", "code_block", "html_block"):
            literal.update(range(start, end))
        elif token.type == "list_item_open":
            items.setdefault(start, _end_of_text(lines, start, end))
    return Outline(lines, _cut_at_the_next(headings, len(lines)), literal, items, passages)


def _end_of_text(lines: list[str], start: int, end: int) -> int:
    for number in reversed(range(start, end)):
        if lines[number].strip():
            return number + 1
    return end


def _cut_at_the_next(headings: list[Heading], line_count: int) -> list[Heading]:
    """Ends each body at the next heading that is not deeper."""
    end_by_level = dict.fromkeys(range(1, _DEEPEST + 1), line_count)
    cut = []
    for heading in reversed(headings):
        cut.append(heading._replace(body=range(heading.body.start, end_by_level[heading.level])))
        for level in range(heading.level, _DEEPEST + 1):
            end_by_level[level] = heading.line
    return cut[::-1]
