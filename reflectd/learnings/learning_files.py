"""Which files in .claude/learnings/ are learnings, and the seed that each one holds."""

import os
import re
from pathlib import Path

from reflectd.seeds import storage
from reflectd.seeds.record import Origin, Seed, identity
from reflectd.store import records
from reflectd.store.projects import Project
from reflectd.system import files
from reflectd.system.errors import ReflectdError
from reflectd.text import display, redact
from reflectd.text.file_names import is_about_the_folder

FOLDER = ".claude/learnings"
_LINK_TO_A_PAGE = re.compile(r"[\W\d]{0,8}\[[^\]]*\]\([^:)]*\.md\)")


def folder(project: Project) -> Path | None:
    """If it is there. A symlink could lead anywhere, so none is followed."""
    path = project.root / FOLDER
    return path if os.path.isdir(path) and project.inside(FOLDER) == path else None


def found(project: Project) -> list[Path]:
    there = folder(project)
    if there is None:
        return []
    return sorted(
        there / entry.name
        for entry in os.scandir(there)
        if entry.name.lower().endswith((".md", ".markdown"))
        and entry.name.isprintable()
        and not is_about_the_folder(entry.name)
        and entry.is_file(follow_symlinks=False)
    )


def text_of(path: Path) -> str:
    """Empty for an index by another name: a file with nothing but links to other pages."""
    text = display.printable(files.read(path)).strip()
    lines = [line for line in text.splitlines() if line.strip() and not line.startswith("#")]
    is_index = len(lines) > 1 and all(map(_LINK_TO_A_PAGE.match, lines))
    return "" if is_index else text


def seed_id(project: Project, name: str) -> str:
    return identity("file", records.digest(f"{project.worktree}{FOLDER}/{name}"))


def seed_of(project: Project, path: Path, text: str) -> Seed:
    if heading := re.match(r"(---\n(?s:.*?)\n---\s+)?#[^\S\n]+(.+)", text):
        title = heading[2]
        rationale = (heading[1] or "") + text[heading.end() :].lstrip()
    else:
        title = re.sub(r"^[\dT-]+-(?=\D)", "", path.stem).replace("-", " ")
        rationale = text
    return storage.cleaned(
        Seed(
            id=seed_id(project, path.name),
            kind="learning",
            title=title.strip() or path.name,
            rationale=rationale,
            origin=Origin(source="file", file=f"{FOLDER}/{path.name}"),
        )
    )


def file_of(project: Project, seed: Seed) -> Path | None:
    path = project.root / seed.origin.file
    return path if seed.origin.file and path in found(project) else None


def why_it_stays(project: Project, seed: Seed, path: Path) -> str:
    """Empty if the seed holds all of the file, which can then be deleted."""
    written = files.read(path).strip()
    if redact.has_secret(written):
        return "the seed leaves out what looks like a secret"
    if written != display.printable(written):
        return "the seed leaves out its control characters"
    try:
        fresh = seed_of(project, path, written)
    except ReflectdError:
        return "it is too long for a seed"
    if (fresh.title, fresh.rationale) != (seed.title, seed.rationale):
        return "its text differs from the seed's"
    return ""
