"""Which instruction files Claude Code loads.

It reads each folder from the top of the disk down to the working folder. By default, AGENTS.md
files count only while no CLAUDE.md or CLAUDE.local.md with any text in it loads from one of those.
"""

import os
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from reflectd.hosts.claude import excludes, imports, instruction_mode
from reflectd.hosts.instructions import Loaded, Place, Scope, SharedScope, Site, text_of
from reflectd.store import worktrees
from reflectd.text import front_matter
from reflectd.text.jsonread import read_json

_OWN = ("CLAUDE.md", ".claude/CLAUDE.md")
_SHARED = ("AGENTS.md", ".claude/AGENTS.md")
_LOCAL = "CLAUDE.local.md"
_IMPORT_DEPTH = 4
_MOST_FOLDERS = 5000


def loaded(site: Site) -> list[Loaded]:
    globs = _excludes(site)
    found: dict[str, Loaded] = {}
    waiting = [(path, scope, 0) for path, scope in _candidates(site)][::-1]
    while waiting:
        path, scope, depth = waiting.pop()
        real = os.path.realpath(path)
        if real in found or excludes.cover(globs, path):
            continue
        text = text_of(path)
        if not text.strip():
            continue
        found[real] = Loaded(path, scope, text, paths=front_matter.paths(text))
        if depth < _IMPORT_DEPTH:
            others = list(_imported(text, Path(real), scope, site))
            waiting += [(other, scope, depth + 1) for other in reversed(others)]
    return list(found.values())


def _imported(text: str, path: Path, scope: Scope, site: Site) -> Iterator[Path]:
    for other in imports.named_in(text, path):
        is_near = Path(os.path.realpath(other)).is_relative_to(site.folder)
        if is_near or scope == "user" or _may_import_from_outside(site):
            yield other


def _candidates(site: Site) -> Iterator[tuple[Path, Scope]]:
    """The files that the client looks for, in its order."""
    names = _names(site)
    if not names:
        return
    config = _config_folder(site)
    for path in (config / "CLAUDE.md", *_rule_files(config)):
        yield path, "user"
    outer = _outer_checkout(site)
    for folder in _folders(site):
        if folder not in outer:
            for path in (*(folder / name for name in names), *_rule_files(folder / ".claude")):
                yield path, "project" if folder.is_relative_to(site.root) else "user"
        yield folder / _LOCAL, "private"


def places(site: Site, scope: SharedScope) -> list[Place]:
    globs = _excludes(site)
    ours = folder_for_path_rules(site, scope) / "reflectd.md"
    names = _names(site)
    if scope == "user":
        paths = [ours, _config_folder(site) / "CLAUDE.md"]
        return [Place(path, bool(names) and not excludes.cover(globs, path)) for path in paths]
    sent = {os.path.realpath(file.path) for file in loaded(site)}
    shared = [site.root / name for name in _SHARED]
    unread = [site.root / name for name in _SHARED if name not in names]
    hidden = [path for path in unread if os.path.realpath(path) not in sent]
    return [
        Place(path, bool(names) and path not in hidden and not excludes.cover(globs, path))
        for path in (*(site.root / name for name in _OWN), *shared, ours)
        if path.parent.name != ".claude" or os.path.lexists(path)
    ]


def would_hide(site: Site, path: Path) -> bool:
    # What hides them already may be in this checkout alone, as CLAUDE.local.md is.
    if path.name not in ("CLAUDE.md", _LOCAL):
        return False
    if any(os.path.isfile(folder / name) for folder in _folders(site) for name in _SHARED):
        return True
    walk = os.walk(site.root)
    for _, subfolders, names in islice(walk, _MOST_FOLDERS):
        subfolders[:] = set(subfolders) - {".git", ".jj", ".venv", "node_modules"}
        if "AGENTS.md" in names:
            return True
    return next(walk, None) is not None  # too large to be sure


def folder_for_path_rules(site: Site, scope: SharedScope) -> Path:
    return (_config_folder(site) if scope == "user" else site.root / ".claude") / "rules"


def _config_folder(site: Site) -> Path:
    return Path(site.env.get("CLAUDE_CONFIG_DIR") or Path.home() / ".claude")


def _excludes(site: Site) -> list[str]:
    return excludes.globs_in([_config_folder(site) / "settings.json", *_projects_settings(site)])


def _projects_settings(site: Site) -> list[Path]:
    return [
        site.folder / ".claude/settings.json",
        site.folder / ".claude/settings.local.json",
        worktrees.main_root(site.root) / ".claude/settings.local.json",
    ]


def _names(site: Site) -> tuple[str, ...]:
    """The files that load from each folder. Empty where no instructions load at all."""
    users = _config_folder(site) / "settings.json"
    match instruction_mode.in_force(users, _projects_settings(site)):
        case "none":
            return ()
        case "claude-md":
            return _OWN
        case "both":
            return (*_OWN, *_SHARED)
        case "either":
            return _OWN if _own_files(site) else _SHARED


def _folders(site: Site) -> list[Path]:
    return [*reversed(site.folder.parents), site.folder]


def _outer_checkout(site: Site) -> list[Path]:
    """Its folders above a worktree inside it, which has its own copy of the committed files."""
    main = worktrees.main_root(site.root)
    return [folder for folder in site.root.parents if folder.is_relative_to(main)]


def _own_files(site: Site) -> list[Path]:
    """Those that hide every AGENTS.md."""
    globs = _excludes(site)
    users = _config_folder(site) / "CLAUDE.md"
    outer = _outer_checkout(site)
    paths = []
    for folder in _folders(site):
        paths.append(folder / _LOCAL)
        if folder not in outer:
            paths += [folder / name for name in _OWN]
    filled = (path for path in paths if path != users and text_of(path).strip())
    return [path for path in filled if not excludes.cover(globs, path)]


def _rule_files(folder: Path) -> Iterator[Path]:
    for parent, subfolders, names in islice(os.walk(folder / "rules", followlinks=True), 200):
        subfolders.sort()
        yield from (Path(parent, name) for name in sorted(names) if name.endswith(".md"))


def _may_import_from_outside(site: Site) -> bool:
    state = Path(site.env.get("CLAUDE_CONFIG_DIR") or Path.home()) / ".claude.json"
    known = read_json(state).get("projects") or {}
    mine = known.get(str(worktrees.main_root(site.root))) or {}
    return bool(mine.get("hasClaudeMdExternalIncludesApproved"))
