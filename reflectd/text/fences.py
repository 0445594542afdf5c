"""Fenced blocks as people type them, where a fence may also open or close at a line's end."""

import re

# Tildes count only at the margin and with a closing fence, for tracebacks underline with them.
BLOCK = re.compile(
    r"(?ms)(?:^[ \t]*+(?P<own>`{3,}+)[^\n`]*+|(?<!`)(?P<after>`{3,}+)[\w+#-]*+[ \t]*+\r?"
    r"|^(?P<tildes>~{3,4})\w*+[ \t]*+\r?)\n(?P<content>(?(tildes)(?:(?!^~~~).)*+|.*?))"
    r"(?(tildes)^(?P=tildes)|(?:(?<!`)(?(own)(?P=own)|(?P=after))|\Z))(?=[ \t]*+\r?$)"
)


def masked(text: str) -> str:
    """Each block becomes one line of backticks, of the same length."""
    return BLOCK.sub(lambda block: "`" * len(block[0]), text)
