"""Changing a seed's words."""

from collections.abc import Callable
from functools import partial

from reflectd.seeds import plant, shelf, storage
from reflectd.seeds.record import Seed
from reflectd.store.projects import Project
from reflectd.system import scratch
from reflectd.system.errors import ReflectdError
from reflectd.text import display
from reflectd.text.secrets import cleared


def change(project: Project, seed: Seed, texts: dict[str, str], ask: cleared.Ask) -> Seed:
    """`texts` are new values for the title, the rationale or the artifact. The id stays."""
    if "title" in texts:
        texts = texts | {"title": cleared.asking(partial(seed.admit_title, texts["title"]), ask)}
    plant.clear_with_user(texts.values(), ask)
    with shelf.holding(project, seed).editing(seed.id) as stored:
        cleaned = storage.cleaned(stored.model_copy(update=texts))
        for key in texts:
            if getattr(stored, key) != getattr(seed, key):
                raise ReflectdError(f"the seed's {key} was changed meanwhile; look at it again")
            setattr(stored, key, getattr(cleaned, key))
    return stored


def in_editor(project: Project, seed: Seed, edit: Callable[[str], int], ask: cleared.Ask) -> Seed:
    """As in a commit message, the first line is the title."""
    before = {"title": display.line(seed.title), "rationale": seed.rationale}
    name = f"seed-{project.id}-{seed.id}"
    with scratch.edited(name, "\n\n".join(before.values()), edit) as text:
        title, _, rationale = text.partition("\n")
        after = {"title": title.strip(), "rationale": rationale.strip()}
        changed = {key: value for key, value in after.items() if value != before[key]}
        return change(project, seed, changed, ask) if changed else seed
