"""Markdown files in .claude/learnings/ become learnings, and those follow later edits."""

import re
from pathlib import Path

from pydantic import Field

from reflectd.seeds import inbox
from reflectd.seeds.record import Origin, Seed, identity
from reflectd.store import records
from reflectd.store.projects import Project
from reflectd.store.records import Record
from reflectd.system import files
from reflectd.system.errors import ReflectdError
from reflectd.text import display

FOLDER = ".claude/learnings"


class Adopted(Record):
    """So that a deleted seed stays deleted, and two worktrees' copies of a file are one seed."""

    digests: dict[str, dict[str, str]] = Field(default_factory=dict)
    """By file name, then by worktree."""


def found(project: Project) -> list[Path]:
    """A symlink could lead anywhere, so none is followed."""
    folder = project.root / FOLDER
    if project.inside(FOLDER) != folder or not folder.is_dir():
        return []
    return sorted(
        path
        for path in folder.iterdir()
        if re.fullmatch(r"(?i)(?!readme\.|\.).+\.(md|markdown)", path.name)
        and path.name.isprintable()
        and path.is_file()
        and not path.is_symlink()
    )


def sync(project: Project) -> list[str]:
    """Returns a line for each file that could not be adopted."""
    problems = []
    if paths := found(project):
        with Adopted.editing(project.data / "adopted.json") as adopted:
            for path in paths:
                try:
                    _adopt(project, path, adopted)
                except (ReflectdError, OSError) as error:
                    problems.append(f"{FOLDER}/{path.name} was not adopted: {error}")
    return problems


def _adopt(project: Project, path: Path, adopted: Adopted) -> None:
    text = _text(path)
    digest = records.digest(text)[:16]
    known = adopted.digests.setdefault(path.name, {})
    if text and digest != known.get(project.worktree):
        seed = _seed(project, path, text)
        if inbox.path_of(project, seed.id).exists():
            with inbox.editing(project, seed.id) as stored:
                stored.title, stored.rationale = seed.title, seed.rationale
                inbox.restore(stored)
        elif digest not in known.values():
            inbox.plant(project, seed)
    known[project.worktree] = digest


def _text(path: Path) -> str:
    return display.printable(files.read(path)).strip()


def _seed(project: Project, path: Path, text: str) -> Seed:
    name = f"{FOLDER}/{path.name}"
    if heading := re.match(r"(---\n(?s:.*?)\n---\s+)?#[^\S\n]+(.+)", text):
        title, rationale = heading[2], (heading[1] or "") + text[heading.end() :].lstrip()
    else:
        title, rationale = re.sub(r"^[\dT-]+-(?=\D)", "", path.stem).replace("-", " "), text
    return inbox.cleaned(
        Seed(
            id=identity("file", records.digest(project.worktree + name)),
            kind="learning",
            title=title.strip() or path.name,
            rationale=rationale,
            origin=Origin(source="file", file=name),
        )
    )


def file_held_by(project: Project, seed: Seed) -> Path | None:
    """The seed's file, if it has no word that the seed lacks, and so can be deleted."""
    if (path := project.root / seed.origin.file) not in found(project):
        return None
    fresh = _seed(project, path, _text(path))
    return path if (fresh.title, fresh.rationale) == (seed.title, seed.rationale) else None
