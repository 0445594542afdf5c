"""Slips in a glob. Where a name could be meant as it stands, the project's files decide."""

import os
import re
from pathlib import Path

from reflectd.checks.slips.slip import Slip, as_permission, expanded, in_quotes, odd_space
from reflectd.store import worktrees

_HERE = re.compile(r"(?:\./)+|\$\{?(?:PWD|CLAUDE_PROJECT_DIR)\}?/")
_HOME = re.compile(r"(?:~|\$\{?HOME\}?)(?=/)")
_OF_A_MACHINE = re.compile(r"/(?:home|Users|root|mnt|Volumes|workspaces?|etc|usr|opt)/.|[A-Z]:/")
_SEPARATOR = re.compile(r"(?<!\\)(?:\s*[,;|]\s*|\s+(?:(?:or|and)\s+)?)(?![^\[]*\])")
_STANDS_ALONE = re.compile(r".*\*.+|.+\*|.*/|.*\.\w{1,10}")
# Such as app/[id]/page.tsx
_ROUTE = re.compile(r"(?<![^/])\[\[?(?:\.\.\.\w+|\w*(?i:id|slug|name|locale|lang))\]\]?(?![^/.])")
_EXTENSION = re.compile(r"\.(?:lock|snap|sql|md|json|ya?ml|toml|css|html|py|go|rs|rb|[jt]sx?)")
_REGEX = re.compile(r"^\^|\$$|\\\.\w|(?:^|/)\.[*+]\\?\.|\([^()]*\|[^()]*\)")


def slip(item: str, root: Path) -> Slip | None:
    if item.startswith("!"):
        found = slip(item.lstrip("!"), root)
        if not found:
            return None
        return Slip(found.cause, [f"!{each.lstrip('!')}" for each in found.meant])
    if _ROUTE.search(item):
        meant = _ROUTE.sub(lambda name: re.sub(r"[\[\]]", r"\\\g<0>", name[0]), item)
        return Slip("has brackets, which stand for any one of the letters in them", [meant])
    if _exists(root, item) and not _HERE.match(item):
        return None
    return (
        odd_space(item)
        or in_quotes(item)
        or as_permission(item)
        or _spelling(item)
        or _several(item, root)
        or _absolute(item, root)
        or _from_above(item, root)
    )


def _spelling(item: str) -> Slip | None:
    if alternatives := expanded(item):
        return Slip("has braces, which .gitignore lacks: list each", alternatives)
    if _REGEX.search(item):
        return Slip("is a regular expression, and no glob", _as_globs(item))
    if re.search(r"[\w:]\\\w|\w\\\*[.*\\]", item):
        return Slip("should be one path, with forward slashes", [item.replace("\\", "/")])
    if _EXTENSION.fullmatch(item):
        return Slip("is the whole name of a file, and not its ending", [f"*{item}"])
    if line := re.fullmatch(r"(.+\.\w+):\d+(?:[-:]\d+)?", item):
        return Slip("ends in a line number, and a check guards whole files", [line[1]])
    if here := _HERE.match(item):
        meant = _anchored(item[here.end() :])
        return Slip("should start from the project's root", [meant])
    return None


def _as_globs(regex: str) -> list[str]:
    glob = re.sub(r"(?<!\\)\.[*+]", "*", regex).replace("\\.", ".").strip("^$")
    glob = re.sub(r"\((?:\?:)?([^()]*)\)", lambda group: f"{{{group[1].replace('|', ',')}}}", glob)
    if regex.startswith("\\."):
        glob = f"*{glob}"
    return [] if re.search(r"[\\?+]", glob) else [glob]


def _absolute(item: str, root: Path) -> Slip | None:
    path = item
    if home := _HOME.match(item):
        path = str(Path.home()) + item[home.end() :]
    path = re.sub("^/+", "/", path)
    if not re.match("/|[A-Z]:/", path):
        return None
    steps = path.strip("/").split("/")
    if _exists(root, "/".join(steps[:2])):
        return None
    cause = "is an absolute path, and a glob starts from the project's root"
    inside = _inside(path, root)
    if inside is not None:
        return Slip(cause, [_anchored(inside)])
    is_on_this_machine = len(steps) > 1 and os.path.lexists("/" + "/".join(steps[:2]))
    if _exists(root, steps[0]) or not (_OF_A_MACHINE.match(path) or is_on_this_machine):
        return None
    # On a teammate's machine the project lies elsewhere, and mostly has the same name.
    _, is_named, rest = path.partition(f"/{root.name}/")
    if is_named:
        return Slip(cause, [_anchored(rest)])
    return Slip(f"{cause}; files outside it are never judged", [])


def _from_above(item: str, root: Path) -> Slip | None:
    """In a container, a project mostly lies in /app."""
    for top in (f"{root.name}/", "/app/"):
        rest = item.removeprefix(top)
        first = rest.partition("/")[0]
        if rest != item and first and _exists(root, first) and not _exists(root, top):
            return Slip("should start from the project's root", [_anchored(rest)])
    return None


def _inside(path: str, root: Path) -> str | None:
    real = Path(os.path.realpath(Path("/", path.replace("\0", ""))))
    for top in (root, *(worktree.root for worktree in worktrees.listed(root))):
        if real.is_relative_to(top):
            inside = "/".join(real.relative_to(top).parts)
            return f"{inside}/" if inside and path.endswith("/") else inside
    return None


def _anchored(path: str) -> str:
    """A name with no slash inside it would match in every folder."""
    if not path:
        return "*"
    return path if "/" in path.rstrip("/") else f"/{path}"


def _several(item: str, root: Path) -> Slip | None:
    """`My Docs/` and `*.py,cover` are one name each."""
    parts = [part for part in _SEPARATOR.split(item) if part]
    if parts == [item]:
        return None
    are_names = [bool(_STANDS_ALONE.fullmatch(part)) or _exists(root, part) for part in parts]
    has_a_mark = bool(re.search(r"(?<!\\)(?:,\s|,$|[;|\n])", item))
    are_bare_words = "," in item and not any(are_names)
    if not (all(are_names) or has_a_mark or are_bare_words):
        return None
    if not all(are_names):  # so a space may be part of a name
        parts = [part.strip() for part in re.split(r"[,;|\n]", item)]
    return Slip("is several globs in one: list each by itself", parts)


def _exists(root: Path, name: str) -> bool:
    return os.path.lexists(f"{root}/{name}")
