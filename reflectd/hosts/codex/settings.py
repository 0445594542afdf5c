"""Codex's config.toml, which reflectd reads and never writes."""

import tomllib
from pathlib import Path
from typing import Any

from reflectd.hosts.instructions import text_of
from reflectd.store import worktrees
from reflectd.text.jsonread import lookup

_SYSTEM = Path("/etc/codex")


def path(folder: Path) -> Path:
    return folder / "config.toml"


def own(folder: Path) -> dict[str, Any]:
    """A broken file is empty here, for Codex itself refuses to start with it."""
    try:
        return tomllib.loads(text_of(path(folder)).removeprefix("\ufeff"))
    except (ValueError, RecursionError):
        return {}


def folders_down(root: Path, cwd: Path) -> list[Path]:
    return [each for each in (*reversed(cwd.parents), cwd) if each.is_relative_to(root)] or [cwd]


def trust(folder: Path, root: Path, cwd: Path) -> str:
    """ "trusted", "untrusted", or nothing where the user has not been asked."""
    known = own(folder)
    places = (cwd, root, worktrees.main_root(root))
    levels = (lookup(known, ["projects", str(place), "trust_level"]) for place in places)
    return str(next(filter(None, levels), ""))


def layers(folder: Path, root: Path, cwd: Path) -> list[Path]:
    """The folders whose settings and allow rules bind a session, weakest first."""
    of_the_project = folders_down(root, cwd) if trust(folder, root, cwd) == "trusted" else []
    return [_SYSTEM, folder, *(each / ".codex" for each in of_the_project)]


def in_force(folder: Path, root: Path, cwd: Path) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for layer in layers(folder, root, cwd):
        found = merged(found, own(layer))
    return found


def merged(weak: dict[str, Any], strong: dict[str, Any]) -> dict[str, Any]:
    tables = (k for k in strong if isinstance(strong[k], dict) and isinstance(weak.get(k), dict))
    return weak | strong | {key: merged(weak[key], strong[key]) for key in tables}
