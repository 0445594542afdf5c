"""Storing observations and learnings, with or without the daemon."""

from reflectd.seeds import echoes, snapshot
from reflectd.seeds.record import Seed, identity
from reflectd.seeds.shelf import S, Shelf
from reflectd.seeds.snapshot import Snapshot
from reflectd.store.projects import Project
from reflectd.system import limits
from reflectd.system.errors import ReflectdError
from reflectd.text.redact import redact


def seeds_of(project: Project) -> Shelf[Seed]:
    return Shelf(project, Seed)


def learnings(project: Project) -> list[Seed]:
    """The open ones, freshest first."""
    return [seed for seed in seeds_of(project).unarchived() if seed.kind == "learning"]


def plant(
    project: Project, seed: Seed, turns: Snapshot | None = None, *, renew: bool = False
) -> tuple[Seed, bool]:
    """Returns the stored seed and whether it is new.

    A repeat adds what it brings to the first. Only with `renew`, which is for a person's own
    choice, does it bring an archived seed back.
    """
    goes_by_title = renew and not seed.id
    seed = cleaned(seed)
    shelf = seeds_of(project)
    with shelf.changing() as changed:
        if goes_by_title:
            seed.id = id_for_its_title(shelf, seed)
        first = shelf.find(seed.id)
        if first is None:
            keep_turns(project, seed, turns)
            changed[seed.id] = seed
            return seed, True
        merge(first, seed)
        if renew:
            first.restore()
        changed[first.id] = first
        return first, False


def keep_turns(project: Project, seed: Seed, turns: Snapshot | None) -> None:
    if turns and turns.turns:
        turns = echoes.without_deleted(project, seed.origin.session, turns)
        turns.save(snapshot.path_of(project, seed.id))


def cleaned(seed: S) -> S:
    if not seed.title.strip():
        raise ReflectdError("a seed needs a title")
    limits.check("the title", seed.title, limits.TITLE_BYTES)
    limits.check("the artifact", seed.artifact, limits.TITLE_BYTES)
    limits.check("the rationale", seed.rationale, limits.RATIONALE_BYTES)
    texts = {key: redact(getattr(seed, key)).strip() for key in ("title", "rationale", "artifact")}
    return seed.model_copy(update={**texts, "id": seed.id or identity(seed.kind, texts["title"])})


def merge(seed: Seed, repeat: Seed) -> None:
    if repeat.rationale.casefold() not in seed.rationale.casefold():
        seed.rationale = f"{seed.rationale}\n\n{repeat.rationale}".strip()
        limits.check("the seed's whole rationale", seed.rationale, limits.RATIONALE_BYTES)
    if repeat.artifact not in seed.artifact:
        seed.artifact = "; ".join(filter(None, (seed.artifact, repeat.artifact)))
    places = {(anchor.path, anchor.start) for anchor in seed.anchors}
    seed.anchors += [new for new in repeat.anchors if (new.path, new.start) not in places]
    seed.lens = seed.lens or repeat.lens
    seed.lasting |= repeat.lasting
    for expansion in repeat.expansions:
        seed.attach(expansion)


def id_for_its_title(shelf: Shelf[S], seed: S) -> str:
    """A seed that was given another title keeps its id, and is no longer the same thought."""
    seed_id = seed.id
    while (other := shelf.find(seed_id)) and identity(seed.kind, other.title) != seed.id:
        seed_id = identity(seed.kind, seed_id + seed.id)
    return seed_id
