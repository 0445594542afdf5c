"""Which instruction files Codex loads.

It takes the user's file, and then one from each folder from the top of the worktree down to the
working folder. The project's files share one limit, and what is over it is cut from the end.
"""

import os
from pathlib import Path
from typing import NamedTuple

from reflectd.hosts.codex import home, settings
from reflectd.hosts.instructions import Loaded, Place, SharedScope, Site, text_of

_NAMES = ("AGENTS.override.md", "AGENTS.md")
_PROJECT_BYTES = 32_768


class _Reading(NamedTuple):
    names: tuple[str, ...]
    """In each folder, the first of these that exists hides the others, even if it is empty."""
    limit: int


def loaded(site: Site) -> list[Loaded]:
    users = (home.folder(site.env) / name for name in _NAMES)
    found = [Loaded(path, "user", text) for path in users if (text := text_of(path)).strip()][:1]
    names, room = _reading(site)
    for folder in settings.folders_down(site.root, site.folder):
        if (path := _first(folder, names)) and (text := text_of(path)).strip():
            sent = text.encode()[:room]
            found.append(
                Loaded(path, "project", sent.decode(errors="ignore"), sent != text.encode())
            )
            room -= len(sent)
    return found


def places(site: Site, scope: SharedScope) -> list[Place]:
    if scope == "user":
        override, usual = (home.folder(site.env) / name for name in _NAMES)
        if text_of(override).strip():
            return [Place(override, loads=True), Place(usual, loads=False)]
        return [Place(usual, loads=True)]
    names, limit = _reading(site)
    room = limit - sum(len(each.text.encode()) for each in loaded(site) if each.scope == "project")
    usual = site.root / "AGENTS.md"
    chosen = _first(site.root, names) or usual
    paths = dict.fromkeys((chosen, usual))
    return [Place(path, path == chosen and limit > 0, max(0, room)) for path in paths]


def would_hide(site: Site, path: Path) -> bool:
    names = _reading(site).names
    if path.name not in names or os.path.isfile(path):
        return False
    return _first(path.parent, names[names.index(path.name) :]) is not None


def _reading(site: Site) -> _Reading:
    where = home.folder(site.env), site.root, site.folder
    known = settings.in_force(*where)
    others = known.get("project_doc_fallback_filenames")
    limit = known.get("project_doc_max_bytes")
    if settings.trust(*where) == "untrusted":
        limit = 0
    if not isinstance(limit, int):
        limit = _PROJECT_BYTES
    if not isinstance(others, list):
        others = []
    return _Reading((*_NAMES, *map(str, others)), limit)


def _first(folder: Path, names: tuple[str, ...]) -> Path | None:
    return next((folder / name for name in names if os.path.isfile(folder / name)), None)
