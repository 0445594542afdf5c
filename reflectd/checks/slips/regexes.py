"""Slips in a regular expression. `[/]`, a class of one, says that a slash is really meant."""

import os
import re
from pathlib import Path

from reflectd.checks.slips.slip import Slip

# With a bare slash inside it is a path, and with a star it is a comment.
_LITERAL = re.compile(r"/(?!\\?\*)((?:\\.|\[[^\]]*\]|[^/\\\[])+)/(g?i?m?s?u?y?|ig|mg|mi|si)")
_FOLDER = re.compile(
    r"(?:api|v\d*|tmp|var|etc|usr|bin|opt|dev|proc|home|[Uu]sers|root|mnt|src|lib|dist|build|admin"
    r"|static|assets|public|internal|legacy|vendor|node_modules|tests?|docs|app)(?![A-Za-z_|])"
)
_OF_CODE = re.compile(r"\\s| |\\\.[A-Za-z]|\\\(")
_RAW_STRING = re.compile(r"""r(["'])(.*\\.*)\1""")
_BACKTICKS = re.compile(r"`([^`]+)`")
_DOUBLED = re.compile(r"\w\\\\[.(]|^\\\\b.+\\\\b$|\\\\[sdw][+*]")
_DOLLAR = re.compile(r"\\Q.*?(?:\\E|$)|\\.|\[\^?\]?(?:\\.|[^\]\\])*+\]|(\$)(?=[\w{]|\\?\((?!\?))")


def slip(text: str, root: Path) -> Slip | None:
    return _between_slashes(text, root) or _in_quotes(text) or _escapes(text)


def _between_slashes(text: str, root: Path) -> Slip | None:
    literal = _LITERAL.fullmatch(text)
    if not literal:
        return None
    inner, flags = literal.groups()
    if re.fullmatch(r"[\w-]+", inner) and os.path.isdir(root / inner):
        return None
    if _FOLDER.match(inner) and not _OF_CODE.search(inner):
        return None
    kept = "".join(flag for flag in flags if flag in "is")
    meant = inner.replace("\\/", "/")
    if kept:
        meant = f"(?{kept}){meant}"
    return Slip("stands between slashes (if they are meant, write the first as [/])", [meant])


def _in_quotes(text: str) -> Slip | None:
    """Plain quotes are often meant, as in "use strict", and so are those of a template string."""
    if raw := _RAW_STRING.fullmatch(text):
        return Slip("is a string of Python's", [raw[2]])
    code = _BACKTICKS.fullmatch(text)
    if code and not re.search(r"\.[*+]|\\\$", code[1]):
        return Slip("stands in backticks (if they are meant, write the first as [`])", [code[1]])
    return None


def _escapes(text: str) -> Slip | None:
    if _DOUBLED.search(text):
        cause = r"doubles its backslashes (if one is meant, write [\\])"
        return Slip(cause, [text.replace("\\\\", "\\")])
    escaped = _DOLLAR.sub(lambda found: r"\$" if found[1] else found[0], text)
    if escaped != text:
        return Slip("has a $, the end of a line, before more text", [escaped])
    return None
