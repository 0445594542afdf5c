"""Finds the paths that a text names and the project does not have."""

import os
import re
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

_URL = re.compile(r"\w{1,20}://\S+|\b[\w-]{1,60}\.(?:com|org|io|dev|net)/\S*")
_LETTERS = r"[\w@~./*<>{}$+-]"
# A folder such as `[id]` or `(shop)`, which is not the same as a Markdown link or an aside.
_BRACKETS = r"(?:\[\[?+[\w.-]{1,60}+\]\]?+|\([\w.-]{1,60}+\))"
_WORD = re.compile(rf"(?:{_LETTERS}|(?<=/){_BRACKETS}|{_BRACKETS}(?=/|\.[a-z]))++")
_ENDING = re.compile(
    r"\w\.(?:c|cc|cfg|cpp|cs|css|csv|ex|go|h|html|ini|java|js|json|jsx|kt|lock|md|mjs|php|proto|py"
    r"|rb|rs|rst|scss|sh|sql|svelte|swift|tf|toml|ts|tsx|txt|vue|xml|yaml|yml)$"
)
_NEW_AFTER = re.compile(r"(?i)(?::[\d-]+)?[`*\s]*(?:[(\[]|[—–:-] )(?:a )?new\b")
_NEW_BEFORE = re.compile(r"(?i)\b(?:create|new(?: \w+){0,2}?)(?: at| in| called)?[`*:,\s]+$")
_DOT = re.compile(r"\.")
_NOT_SEARCHED = (".git", ".venv", "node_modules")
_MOST_FOLDERS = 20_000


def missing(text: str, root: Path, cwd: Path | None = None) -> list[str]:
    """Leaves out the paths that are marked as new."""
    return missing_in_each([text], root, cwd)[0]


def missing_in_each(texts: Sequence[str], root: Path, cwd: Path | None = None) -> list[list[str]]:
    """With one search of the project for them all."""
    named = [_not_new(text, root) for text in texts]
    absent = {
        path
        for path in {path for paths in named for path in paths}
        if not any(os.path.exists(base / os.path.expanduser(path)) for base in (root, cwd or root))
    }
    last = {path.rpartition("/")[2] for path in absent}
    # People and models name a file by the end of its path, and a kind of file by its ending.
    for folder, subfolders, names in islice(os.walk(root), _MOST_FOLDERS):
        if not absent:
            break
        subfolders[:] = [name for name in subfolders if name not in _NOT_SEARCHED]
        parts = folder.split("/")
        ends = ["", *("/".join(parts[n:]) + "/" for n in range(1, len(parts)))]
        absent.difference_update(ends, (end + name for name in last & set(names) for end in ends))
        absent.difference_update(
            name[dot.start() :] for name in names for dot in _DOT.finditer(name)
        )
    return [[path for path in paths if path in absent] for paths in named]


def _not_new(text: str, root: Path) -> list[str]:
    named: dict[str, bool] = {}
    for path, is_new in _paths(_URL.sub("", text), root):
        named[path] = named.get(path, False) or is_new
    return [path for path, is_new in named.items() if not is_new]


def _paths(text: str, root: Path) -> Iterator[tuple[str, bool]]:
    for match in _WORD.finditer(text):
        word, start, end = match[0].rstrip("."), match.start(), match.end()
        is_glob = word.startswith("*") and word.lstrip("*")[:1] in (".", "/", "_", "-")
        is_emphasised = len(word.lstrip("*")) == len(word.rstrip("*"))
        word = word if is_glob and not is_emphasised else word.strip("*").lstrip("@").rstrip(".")
        before, after = text[max(0, start - 40) : start], text[end : end + 40]
        if not after.startswith("(") and _is_path(word, root, quoted=before.endswith("`")):
            yield word, bool(_NEW_AFTER.match(after) or _NEW_BEFORE.search(before))


def _is_path(word: str, root: Path, *, quoted: bool) -> bool:
    if re.search(r"[*<>{}$@]|(?<!\[)\.\.\.", word) or not re.search(r"[^\W\d]", word):
        return False
    if "/" not in word:
        is_product_name = re.fullmatch(r"[A-Z]\w+\.js", word) and not quoted
        return bool(_ENDING.search(word)) and not is_product_name
    first = word.removeprefix("./").split("/")[0]
    if _ENDING.search(word) or (first and re.search(r"\w\.[a-z]{1,8}$", word)):
        return True
    return quoted and bool(first) and (word.endswith("/") or os.path.isdir(root / first))
