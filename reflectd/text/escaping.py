"""Putting users' text into Markdown, so that a viewer hides none of it."""

import re

from reflectd.text import display

_CODE = r"(?P<kept>(?<!`)(?P<ticks>`++).*?(?<!`)(?P=ticks)(?!`))"
_ENTITY = r"&(?=\#?\w{1,32};)"
_IN_A_LINE = re.compile(
    rf"""(?x) {_CODE} | {_ENTITY} | [\\`*<\[~]
    | (?<![^\W_])_ | _(?![^\W_])    # within a word it is no emphasis
    | ^[-+>#] | \#$                 # a list, a quote or a heading, and a heading's closing mark
    """
)
_NUMBERED = re.compile(r"^(\d{1,9})([.)](?: |$))")
# Tags, entities, images and the definitions of links.
_IN_A_PARAGRAPH = re.compile(
    rf"(?s)(?P<escaped>\\.)|{_CODE}|{_ENTITY}|<|(?<=!)\[|\[(?=[^\[\]]*+\]:)"
)


def inline(text: str) -> str:
    """One line, in which only `code` is markup."""
    escaped = _IN_A_LINE.sub(_escape, display.line(text, len(text) + 1))
    return _NUMBERED.sub(r"\1\\\2", escaped)


def quoted(text: str) -> str:
    """Text that is Markdown itself. In a block quote, its headings and fences stay inside."""
    from markdown_it import MarkdownIt  # slow to import, and only an export needs it

    lines = [f"> {line}".rstrip() for line in display.printable(text).splitlines()]
    if not any(mark in text for mark in "<&["):
        return "\n".join(lines)
    parser = MarkdownIt("commonmark", {"html": False}).disable(["inline", "reference"])
    for token in parser.parse("\n".join(lines)):
        if token.type == "inline" and token.map:
            start, end = token.map
            paragraph = "\n".join(lines[start:end])
            lines[start:end] = _IN_A_PARAGRAPH.sub(_escape, paragraph).split("\n")
    return "\n".join(lines)


def _escape(match: re.Match[str]) -> str:
    if match.lastgroup in ("kept", "escaped"):
        return match[0]
    return f"\\{match[0]}"
