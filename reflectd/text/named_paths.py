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
# A model that answers in the user's language translates the mark too.
_NEW = (
    r"\b(?:new|neu\w*|nouve\w+|nuev[oa]|nuov[oa]|nov[oaáéýi]|nou[aă]?|now[yae]|nieuwe?|ny(?:tt?)?"
    r"|uusi|új|yeni|baru|mới|créer|crear|creare|criar|нов\w*|νέ\w+)\b|新|새|신규|ใหม่|جديد|חדש|नय|नई"
)
_NEW_AFTER = re.compile(
    rf"(?i)(?::[\d-]+)?[`*\s]*(?:[(\[（【][^)\]）】\n]{{0,16}}?(?:{_NEW})|[—–:-] (?:a )?new\b)"
)
_NEW_BEFORE_UNSPACED = re.compile(r"(?:新建|创建|創建|新增|新しい|新規)\w{0,6}[`*:：\s]*$")
_OF_A_BRANCH = re.compile(r"(?i)\b(?:branch(?:es)?|prefix)\b")
# These scripts put no space between a path and the next word.
_UNSPACED = "\u0e00-\u0eff\u3005\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\uff66-\uff9f"
_PIECE = re.compile(f"[^{_UNSPACED}]+")
_NEW_BEFORE = re.compile(r"(?i)\b(?:create|new(?: \w+){0,2}?)(?: at| in| called)?[`*:,\s]+$")
_DOT = re.compile(r"\.")
_NOT_SEARCHED = (".git", ".jj", ".venv", "node_modules")
_MOST_FOLDERS = 20_000


def missing(text: str, root: Path, cwd: Path | None = None) -> list[str]:
    """Leaves out the paths that are marked as new."""
    return missing_in_each([text], root, cwd)[0]


def missing_in_each(texts: Sequence[str], root: Path, cwd: Path | None = None) -> list[list[str]]:
    """With one search of the project for them all."""
    named = [_not_new(text, root) for text in texts]
    distinct = {path for paths in named for path in paths}
    not_at_hand = {path for path in distinct if not _exists(path, root, cwd or root)}
    absent = _found_nowhere(not_at_hand, root)
    return [[path for path in paths if path in absent] for paths in named]


def _exists(path: str, *bases: Path) -> bool:
    return any(os.path.exists(base / os.path.expanduser(path)) for base in bases)


def _found_nowhere(paths: set[str], root: Path) -> set[str]:
    """People and models name a file by the end of its path, and a kind of file by its ending."""
    absent = set(paths)
    wanted_names = {path.rpartition("/")[2] for path in paths}
    for folder, subfolders, names in islice(os.walk(root), _MOST_FOLDERS):
        if not absent:
            break
        subfolders[:] = [name for name in subfolders if name not in _NOT_SEARCHED]
        parts = folder.split("/")
        ends = ["", *("/".join(parts[n:]) + "/" for n in range(1, len(parts)))]
        absent.difference_update(ends)
        for name in wanted_names.intersection(names):
            absent.difference_update(end + name for end in ends)
        endings = (name[dot.start() :] for name in names for dot in _DOT.finditer(name))
        absent.difference_update(endings)
    return absent


def _not_new(text: str, root: Path) -> list[str]:
    named: dict[str, bool] = {}
    for path, is_new in _paths(_URL.sub("", text), root):
        named[path] = named.get(path, False) or is_new
    return [path for path, is_new in named.items() if not is_new]


def _paths(text: str, root: Path) -> Iterator[tuple[str, bool]]:
    """Each with whether it is marked as new."""
    for start, end in _words(text):
        word = _without_marks(text[start:end])
        before = text[max(0, start - 40) : start]
        after = text[end : end + 40]
        is_branch = word.endswith("/") and _OF_A_BRANCH.search(before + after)
        if is_branch or after.startswith("("):
            continue
        if _is_path(word, root, quoted=before.endswith("`")):
            is_announced = _NEW_BEFORE.search(before) or _NEW_BEFORE_UNSPACED.search(before)
            yield word, bool(is_announced or _NEW_AFTER.match(after))


def _words(text: str) -> Iterator[tuple[int, int]]:
    """Outside backticks, a name in an unspaced script cannot be told from the words around it."""
    for word in _WORD.finditer(text):
        start, end = word.span()
        is_quoted = text[start - 1 : start] == text[end : end + 1] == "`"
        if _PIECE.fullmatch(word[0]) or (is_quoted and _ENDING.search(word[0])):
            yield start, end
            continue
        for piece in _PIECE.finditer(text, start, end):
            # Anything less may be the end of a longer name.
            if re.fullmatch(r"[A-Za-z][\w.-]{2,}/.*\w\.\w+\.?", piece[0]):
                yield piece.span()


def _without_marks(written: str) -> str:
    """The stars of emphasis go, and those of a glob stay."""
    word = written.rstrip(".")
    is_glob = word.startswith("*") and word.lstrip("*")[:1] in (".", "/", "_", "-")
    is_emphasised = len(word.lstrip("*")) == len(word.rstrip("*"))
    if is_glob and not is_emphasised:
        return word
    return word.strip("*").lstrip("@").rstrip(".")


def _is_path(word: str, root: Path, *, quoted: bool) -> bool:
    if re.search(r"[*<>{}$@]|(?<!\[)\.\.\.", word) or not re.search(r"[^\W\d]", word):
        return False
    if "/" not in word:
        if re.fullmatch(r"[A-Z]\w+\.js", word) and not quoted:  # a product, such as Node.js
            return False
        return bool(_ENDING.search(word))
    first = word.removeprefix("./").split("/")[0]
    if _ENDING.search(word) or (first and re.search(r"\w\.[a-z]{1,8}$", word)):
        return True
    return quoted and bool(first) and (word.endswith("/") or os.path.isdir(root / first))
