"""Finds the paths that a text names and the project does not have."""

import os
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

_URL = re.compile(r"\w{1,20}://\S+|\b[\w-]{1,60}\.(?:com|org|io|dev|net)/\S*")
_WORD = re.compile(r"[\w@~./*<>{}$+-]+")
_ENDING = re.compile(
    r"\w\.(?:c|cc|cfg|cpp|cs|css|csv|ex|go|h|html|ini|java|js|json|jsx|kt|lock|md|mjs|php|proto|py"
    r"|rb|rs|rst|scss|sh|sql|svelte|swift|tf|toml|ts|tsx|txt|vue|xml|yaml|yml)$"
)
_NEW_AFTER = re.compile(r"(?i)(?::[\d-]+)?[`*\s]*(?:[(\[]|[—–:-] )(?:a )?new\b")
_NEW_BEFORE = re.compile(r"(?i)\b(?:create|new(?: \w+){0,2}?)(?: at| in| called)?[`*:,\s]+$")
_NOT_SEARCHED = (".git", ".venv", "node_modules")
_MOST_FOLDERS = 20_000


def missing(text: str, root: Path, cwd: Path | None = None) -> list[str]:
    """Leaves out the paths that are marked as new."""
    named: dict[str, bool] = {}
    for path, is_new in _paths(_URL.sub("", text), root):
        named[path] = named.get(path, False) or is_new
    absent = [
        path
        for path, is_new in named.items()
        if not is_new
        and not any(os.path.exists(base / os.path.expanduser(path)) for base in (root, cwd or root))
    ]
    # People and models name a file by the end of its path, too.
    for folder, subfolders, names in islice(os.walk(root), _MOST_FOLDERS):
        if not absent:
            break
        subfolders[:] = [name for name in subfolders if name not in _NOT_SEARCHED]
        here = [f"{folder}/{name}" for name in names] + [f"{folder}/"]
        absent = [path for path in absent if not any(p.endswith(f"/{path}") for p in here)]
    return absent


def _paths(text: str, root: Path) -> Iterator[tuple[str, bool]]:
    for match in _WORD.finditer(text):
        word = match[0].strip("*").lstrip("@").rstrip(".")
        before, after = text[max(0, match.start() - 40) : match.start()], text[match.end() :][:40]
        if not after.startswith("(") and _is_path(word, root, quoted=before.endswith("`")):
            yield word, bool(_NEW_AFTER.match(after) or _NEW_BEFORE.search(before))


def _is_path(word: str, root: Path, *, quoted: bool) -> bool:
    if re.search(r"[*<>{}$@]|\.\.\.", word) or not re.search(r"[^\W\d]", word):
        return False
    if "/" not in word:
        is_product_name = re.fullmatch(r"[A-Z]\w+\.js", word) and not quoted
        return bool(_ENDING.search(word)) and not is_product_name
    first = word.removeprefix("./").split("/")[0]
    if _ENDING.search(word) or (first and re.search(r"\w\.[a-z]{1,8}$", word)):
        return True
    return quoted and bool(first) and (word.endswith("/") or os.path.isdir(root / first))
