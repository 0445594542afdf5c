"""Which file a new rule goes into: one that loads, hides nothing and is not regenerated."""

import os
import re
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Literal

from reflectd import hosts
from reflectd.hosts.instructions import Place
from reflectd.rules import hazards, section
from reflectd.rules.own_file import OWN_NAME
from reflectd.rules.rule import Scope
from reflectd.rules.sources import Source, Sources, real
from reflectd.system import git, hurry, limits
from reflectd.text import front_matter

# A rule brings its date, and perhaps two headings.
_FRAME_BYTES = 120


def choose(sources: Sources, scope: Scope, globs: tuple[str, ...] = (), text: str = "") -> Source:
    name = _file_name(globs)
    if scope == "project" and sources.named and not globs:
        return sources.open(sources.named, scope)
    # Whatever stands in the home folder, or above it, would load in every project.
    is_home = scope == "project" and real(Path.home()).is_relative_to(sources.project.root)
    if scope != "private" and not is_home:
        offered = _for_paths(sources, scope, name) if globs else _ranked(sources, scope, text)
        for path in offered:
            source = sources.open(path, scope)
            if source.scope == scope and _is_for(source, globs) and not (globs and source.error):
                return source
    return sources.open(sources.own_folder(scope) / name, scope)


def find_packages(sources: Sources) -> list[str]:
    """For `Ledger.packages`. It stays as it is where git cannot be asked, or does not answer."""
    offered = _offered(sources, "project")
    names = {place.path.name for place in offered if place.room < limits.FILE_BYTES}
    if not names or hurry.is_on():
        return sources.ledger.packages
    try:
        found = git.files(sources.project.root, *(f":(glob)**/{name}" for name in names))
    except git.Unanswered:
        return sources.ledger.packages
    folders = {os.path.dirname(name) for name in found}
    return sorted(folder for folder in folders if folder and folder.isprintable())


def _offered(sources: Sources, scope: Literal["project", "user"]) -> list[Place]:
    site = sources.site
    offered: list[Place] = []
    for host in sources.hosts:
        for start in dict.fromkeys((site.root, site.folder)):
            offered += host.instructions.places(site._replace(folder=start), scope)
    return offered


def _ranked(sources: Sources, scope: Literal["project", "user"], text: str) -> Iterator[Path]:
    site = sources.site
    size = len(text.encode()) + _FRAME_BYTES
    offered = _offered(sources, scope)

    def rank(path: Path) -> tuple[bool, bool, bool, int]:
        source = sources.open(path, scope)
        loads = sum(place.loads for place in offered if real(place.path) == real(path))
        has_rules = bool(source.items)
        return not loads, not has_rules, scope == "project" and not os.path.lexists(path), -loads

    limited = [*offered, *_from_packages(sources)] if scope == "project" else offered
    full = {real(place.path) for place in limited if place.loads and place.room < size}
    for path in sorted(dict.fromkeys(place.path for place in offered), key=rank):
        is_new = not sources.open(path, scope).text.strip()
        # A teammate may use a host that this user does not.
        hides = is_new and any(host.instructions.would_hide(site, path) for host in hosts.ALL)
        if not hides and real(path) not in full:
            yield path
    yield from _for_paths(sources, scope, _file_name(()))


def _from_packages(sources: Sources) -> Iterator[Place]:
    """A package's own file shares a host's limit with the top one, in sessions that start there."""
    for name in sources.ledger.packages:
        site = sources.site._replace(folder=sources.project.root / name)
        for host in sources.hosts:
            yield from host.instructions.places(site, "project")


def _for_paths(sources: Sources, scope: Literal["project", "user"], name: str) -> list[Path]:
    able = sources.hosts if scope == "user" else hosts.ALL
    folders = (host.instructions.folder_for_path_rules(sources.site, scope) for host in able)
    return [folder / name for folder in folders if folder]


def _is_for(source: Source, globs: tuple[str, ...]) -> bool:
    if hazards.says_it_is_generated(source.text) or section.ends_in_open_block(source.text):
        return False
    return not source.text.strip() or set(front_matter.paths(source.text)) == set(globs)


def _file_name(globs: tuple[str, ...]) -> str:
    if not globs:
        return f"{OWN_NAME}.md"
    words = "-".join(re.findall(r"[a-z0-9]+", globs[0].lower()))[:30].rstrip("-") or "paths"
    return f"{OWN_NAME}-{words}-{zlib.crc32(repr(sorted(globs)).encode()):08x}.md"
