"""Brings over cc-reflection's seeds and settings, and cc-dice's reflection slot."""

import hashlib
import os
import re
from collections.abc import Iterable
from datetime import UTC, datetime
from functools import cache, partial
from pathlib import Path

from pydantic import Field, TypeAdapter

from reflectd import hosts
from reflectd.seeds import anchors, storage
from reflectd.seeds.record import Anchor, Expansion, Origin, Seed
from reflectd.sessions.context import Context
from reflectd.setup.importers.importer import Importer
from reflectd.store import projects
from reflectd.store.records import Model
from reflectd.system import files
from reflectd.text.redact import redact

_HOST = hosts.DEFAULT  # both tools live in its config folder


class _Anchor(Model):
    path: str = ""
    context_start_text: str = ""
    context_end_text: str = ""


class _Expansion(Model):
    timestamp: datetime
    conclusion: str = ""
    result_path: str = ""


class _Seed(Model):
    id: str
    title: str
    rationale: str = ""
    anchors: list[_Anchor] = Field(default_factory=list)
    created_at: datetime
    status: str | None = None
    session_id: str | None = None
    project_hash: str | None = None
    expansions: list[_Expansion] = Field(default_factory=list)


class _Config(Model):
    enabled: bool = True
    ttl_hours: float | None = None
    expansion_mode: str | None = None
    skip_permissions: bool = False
    model: str | None = None
    menu_filter: str | None = None
    context_turns: int | None = None


class _Slot(Model):
    die: int | None = None
    rate: int | None = Field(None, alias="accumulationRate")


def bring(context: Context, importer: Importer, *, all_projects: bool) -> None:
    config = _HOST.setup.folder(os.environ)
    base = config / "reflections"
    _settings(base / "config.json", importer)
    _dice(config / "dice" / "slots.json", importer)
    seeds: list[tuple[Path, _Seed]] = []
    for path in sorted(base.glob("seeds/*/seed-*.json")):
        with importer.reading(path):
            seeds.append((path, _Seed.model_validate_json(files.read(path))))
    # It stores only a hash of the working folder, so we try every folder that we know of.
    known = {
        str(context.project.root),
        context.cwd,
        os.environ.get("PWD", ""),
        *_HOST.setup.known_folders(config),
    }
    folders = {_hash(folder): folder for folder in known if os.path.isdir(folder)}
    sessions = cache(partial(_folders_by_session, folders.values()))
    by_session = {path.parent: seed.project_hash for path, seed in seeds if seed.project_hash}
    for path, seed in seeds:
        digest = seed.project_hash or by_session.get(path.parent) or path.parent.name
        folder = folders.get(digest) or sessions().get(path.parent.name)
        plant = partial(_plant, context, base, seed, folder, all_projects)
        importer.once(f"seed {seed.id}", f"seed “{seed.title}”", plant)


def _hash(folder: str) -> str:
    return hashlib.md5(os.fsencode(folder), usedforsecurity=False).hexdigest()[:12]


def _folders_by_session(folders: Iterable[str]) -> dict[str, str]:
    """The innermost of `folders` that each session began in."""
    found = ((f, _HOST.transcripts.under(Path(f))) for f in sorted(folders, key=len))
    return {_HOST.transcripts.session_of(path): f for f, paths in found for path in paths}


def _plant(
    context: Context, base: Path, old: _Seed, folder: str | None, anyway: bool
) -> str | None:
    is_ours = folder is not None and projects.find(folder).id == context.project.id
    if not is_ours and not anyway:
        owner = folder or "another project"
        return f"it belongs to {owner}; run `reflectd import` there, or --all here"
    start = Path(folder) if is_ours and folder else context.project.root
    created = old.created_at.astimezone(UTC)
    artifact = re.search(r"Artifact: *(.{1,500})", old.rationale)
    seed = Seed(
        title=old.title,
        rationale=old.rationale,
        artifact=artifact[1] if artifact else "",
        anchors=[_anchor(context, start, a) for a in old.anchors if a.path],
        origin=Origin(source="cc-reflection", session=old.session_id or ""),
        created=created,
        archived=created if old.status == "archived" else None,
        expansions=[_expansion(base, old, n, each) for n, each in enumerate(old.expansions)],
    )
    storage.plant(context.project, seed)
    return None


def _anchor(context: Context, folder: Path, old: _Anchor) -> Anchor:
    path = context.project.relative(folder / old.path)
    file = context.project.inside(path)
    text = file.read_text("utf-8", "replace") if file and file.is_file() else ""
    start = text.find(old.context_start_text) if old.context_start_text else -1
    if start < 0:
        return anchors.pin(context.project, path)
    end = max(start, text.find(old.context_end_text, start))
    return anchors.pin(
        context.project, path, text.count("\n", 0, start) + 1, text.count("\n", 0, end) + 1
    )


def _expansion(base: Path, seed: _Seed, number: int, old: _Expansion) -> Expansion:
    result = base / "results" / Path(old.result_path).name
    return Expansion(
        job=f"{seed.id}-{number}",
        at=old.timestamp.astimezone(UTC),
        conclusion=redact(old.conclusion),
        result=redact(files.read(result) if result.is_file() else old.conclusion),
    )


def _settings(path: Path, importer: Importer) -> None:
    with importer.reading(path):
        old = _Config.model_validate_json(files.read(path) or "{}")
        importer.setting("seeds.stale_hours", old.ttl_hours)
        importer.setting("agents.mode", old.expansion_mode)
        importer.setting("agents.model", old.model)
        importer.setting("agents.context", old.context_turns)
        importer.setting(
            "menu.filter", "stale" if old.menu_filter == "outdated" else old.menu_filter
        )
        if old.skip_permissions:
            importer.leave(
                "setting skip_permissions", "it is on by default there; agents here only read"
            )
        if not old.enabled:
            importer.leave(
                "setting enabled = false", "that switched off cc-reflection, not reflectd"
            )


def _dice(path: Path, importer: Importer) -> None:
    with importer.reading(path):
        slots = TypeAdapter(dict[str, _Slot]).validate_json(files.read(path) or "{}")
        for name, slot in slots.items():
            if name == "reflection":
                importer.setting("dice.sides", slot.die)
                importer.setting("dice.turns_per_die", slot.rate)
            else:
                importer.leave(f"cc-dice slot {name}", "reflectd rolls only for reflection")
