"""Changing a seed's words. A learning that follows a file is changed in that file."""

from collections.abc import Callable
from pathlib import Path

from reflectd.learnings import adoption, learning_files
from reflectd.seeds import edit, storage
from reflectd.seeds.record import Seed
from reflectd.store.projects import Project
from reflectd.system.errors import ReflectdError
from reflectd.text.secrets.cleared import Ask


def change(project: Project, seed: Seed, texts: dict[str, str], ask: Ask) -> Seed:
    file = _file_followed(project, seed)
    if file and texts.keys() - {"artifact"}:
        raise ReflectdError(f"this learning follows {file}; edit that file")
    return edit.change(project, seed, texts, ask)


def in_editor(project: Project, seed: Seed, editor: Callable[[str], int], ask: Ask) -> Seed:
    file = _file_followed(project, seed)
    if file is None:
        return edit.in_editor(project, seed, editor, ask)
    editor(str(file))
    learning_files.seed_of(project, file, learning_files.text_of(file))  # or says why not
    adoption.sync(project)
    return storage.seeds_of(project).get(seed.id)


def _file_followed(project: Project, seed: Seed) -> Path | None:
    """A later edit of the file would overwrite an edit of the seed."""
    file = learning_files.file_of(project, seed)
    if file and seed.id == learning_files.seed_id(project, file.name):
        return file
    return None
