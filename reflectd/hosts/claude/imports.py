"""The files that an instruction file brings in with `@path`."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

_FENCE = re.compile(r"[ \t]*+(`{3,}|~{3,})")
_CODE_OR_IMPORT = re.compile(r"`[^`\n]*+`|(?<![^\s*_])@((?:\\ |[^\s`])++)")


def named_in(text: str, file: Path) -> Iterator[Path]:
    if "@" not in text:
        return
    for line in _prose(text):
        for word in filter(None, _CODE_OR_IMPORT.findall(line)):
            name = word.partition("#")[0].replace("\\ ", " ").rstrip("*_.")
            path = Path(os.path.normpath(file.parent / os.path.expanduser(name)))
            if os.path.isfile(path):
                yield path


def _prose(text: str) -> Iterator[str]:
    """The lines outside code fences and comments. A Markdown parser would delay every start."""
    fence = ""
    in_comment = False
    for line in text.removeprefix("\ufeff").replace("\0", "").splitlines():
        mark = _FENCE.match(line)
        if fence:
            if mark and mark[1].startswith(fence):
                fence = ""
        elif in_comment or line.lstrip().startswith("<!--"):
            in_comment = "-->" not in line
            yield line.partition("-->")[2]
        elif mark:
            fence = mark[1]
        else:
            yield line
