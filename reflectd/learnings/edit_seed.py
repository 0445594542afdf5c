"""Changing a seed's words."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from reflectd.learnings import adoption, learning_files
from reflectd.rules import gate
from reflectd.seeds import cards, inbox, plant
from reflectd.seeds.record import Seed
from reflectd.store.projects import Project
from reflectd.system import scratch
from reflectd.system.errors import ReflectdError
from reflectd.text import display
from reflectd.text.secrets import cleared


def change(project: Project, seed: Seed, texts: dict[str, str], ask: cleared.Ask) -> Seed:
    """`texts` are new values for the title, the rationale or the artifact. The id stays."""
    if (file := _file_of(project, seed)) and texts.keys() - {"artifact"}:
        raise ReflectdError(f"this learning follows {file}; edit that file")
    if seed.kind == "proposal" and "title" in texts:
        texts = texts | {"title": cleared.asking(partial(gate.admit, texts["title"]), ask)}
    plant.clear_with_user(texts.values(), ask)
    with inbox.editing(project, seed.id) as stored:
        cleaned = inbox.cleaned(stored.model_copy(update=texts))
        for key in texts:
            if getattr(stored, key) != getattr(seed, key):
                raise ReflectdError(f"the seed's {key} was changed meanwhile; look at it again")
            setattr(stored, key, getattr(cleaned, key))
    cards.read(project)  # which takes the old words out of the index
    return stored


def in_editor(project: Project, seed: Seed, edit: Callable[[str], int], ask: cleared.Ask) -> Seed:
    """As in a commit message, the first line is the title."""
    if file := _file_of(project, seed):
        edit(str(file))
        learning_files.seed_of(project, file, learning_files.text_of(file))  # or says why not
        adoption.sync(project)
        return inbox.get(project, seed.id)
    before = {"title": display.line(seed.title), "rationale": seed.rationale}
    name = f"seed-{project.id}-{seed.id}"
    with scratch.edited(name, "\n\n".join(before.values()), edit) as text:
        title, _, rationale = text.partition("\n")
        after = {"title": title.strip(), "rationale": rationale.strip()}
        changed = {key: value for key, value in after.items() if value != before[key]}
        return change(project, seed, changed, ask) if changed else seed


def _file_of(project: Project, seed: Seed) -> Path | None:
    """A later edit of the file would overwrite an edit of the seed."""
    path = project.root / seed.origin.file
    is_its_own = seed.origin.file and seed.id == learning_files.seed_id(project, path.name)
    return path if is_its_own and path in learning_files.found(project) else None
