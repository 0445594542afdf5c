"""TOML that was parsed before. Loading the parser would add a fifth to Ctrl-G's first paint."""

import json
import os
import zlib
from contextlib import suppress
from typing import Any

from reflectd import hook


def loads(text: str) -> dict[str, Any]:
    """As `tomllib.loads`. A result is used again only for exactly the same text."""
    memo = _memo(text)
    with suppress(OSError, ValueError, TypeError), open(memo, "rb", buffering=0) as file:
        known, table = json.loads(file.readall().decode())
        if known == text:
            return dict(table)
    import tomllib

    table = tomllib.loads(text)
    with suppress(OSError, TypeError):  # JSON has no dates
        content = json.dumps([text, table]).encode()
        with open(os.open(memo, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600), "wb") as file:
            file.write(content)
    return dict(table)


def _memo(text: str) -> bytes:
    """In the runtime folder, if there is one already and it is ours."""
    with suppress(OSError):
        if hook.is_private(folder := os.readlink(hook.data_folder() + b"/run")):
            return b"%s/toml-%08x" % (folder, zlib.crc32(text.encode(errors="replace")))
    return b""
