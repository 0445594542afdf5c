"""A project's inbox: a file for each seed, changed under a lock, with or without the daemon."""

import re
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from reflectd.config.model import Config
from reflectd.corrections import leftovers
from reflectd.seeds import cards, echoes, snapshot
from reflectd.seeds.record import ID, Expansion, Seed, identity
from reflectd.seeds.snapshot import Snapshot
from reflectd.store import records
from reflectd.store.projects import Project
from reflectd.system import files, limits
from reflectd.system.errors import ReflectdError
from reflectd.text.redact import redact


def path_of(project: Project, seed_id: str) -> Path:
    return cards.folder(project) / f"{seed_id}.json"


@contextmanager
def _changing(project: Project) -> Iterator[dict[str, Seed | None]]:
    """Stores the seeds that the block enters, deletes those entered as None, or does neither."""
    with cards.lock(project), cards.keeping_up(project) as changed, files.all_or_nothing():
        yield changed
        for seed_id, seed in changed.items():
            if seed:
                seed.save(path_of(project, seed_id))
            else:
                files.delete(path_of(project, seed_id))
                files.delete(snapshot.path_of(project, seed_id))


def get(project: Project, prefix: str) -> Seed:
    if re.fullmatch(ID, prefix) and path_of(project, prefix).exists():
        return Seed.load(path_of(project, prefix))
    ids = (path.stem for path in cards.folder(project).glob("*.json"))
    return Seed.load(path_of(project, records.match_id("seed", prefix, ids)))


def freshness(seed: Seed, config: Config) -> str:
    return seed.card.freshness(time.time(), config.seeds.fresh_hours, config.seeds.stale_hours)


def listed(project: Project, problems: list[str] | None = None) -> list[Seed]:
    """Freshest first, the archived last."""
    seeds = Seed.load_all(cards.folder(project), problems)
    return sorted(seeds, key=lambda s: (not s.archived, s.renewed or s.created), reverse=True)


def plant(
    project: Project, seed: Seed, turns: Snapshot | None = None, *, renew: bool = False
) -> tuple[Seed, bool]:
    """Returns the stored seed and whether it is new.

    A repeat adds what it brings to the first. Only with `renew`, which is for a person's own
    choice, does it bring an archived seed back.
    """
    goes_by_title, seed = not seed.id, cleaned(seed)
    with _changing(project) as changed:
        if renew and goes_by_title:
            seed.id = _id_for_its_title(project, seed)
        path = path_of(project, seed.id)
        if is_new := not path.exists():
            if turns and turns.turns:
                turns = echoes.without_deleted(project, seed.origin.session, turns)
                turns.save(snapshot.path_of(project, seed.id))
        else:
            seed = _merge(Seed.load(path), seed)
            if renew:
                restore(seed)
        changed[seed.id] = seed
    return seed, is_new


def _id_for_its_title(project: Project, seed: Seed) -> str:
    """A seed that was given another title keeps its id, and is no longer the same thought."""
    seed_id = seed.id
    while (path := path_of(project, seed_id)).exists():
        if identity(seed.kind, Seed.load(path).title) == seed.id:
            break
        seed_id = identity(seed.kind, seed_id + seed.id)
    return seed_id


def cleaned(seed: Seed) -> Seed:
    if not seed.title.strip():
        raise ReflectdError("a seed needs a title")
    limits.check("the title", seed.title, limits.TITLE_BYTES)
    limits.check("the artifact", seed.artifact, limits.TITLE_BYTES)
    limits.check("the rationale", seed.rationale, limits.RATIONALE_BYTES)
    limits.check("the quote", seed.said, limits.RATIONALE_BYTES)
    keys = ("title", "rationale", "artifact", "said")
    texts = {key: redact(getattr(seed, key)).strip() for key in keys}
    return seed.model_copy(update={**texts, "id": seed.id or identity(seed.kind, texts["title"])})


def _merge(seed: Seed, repeat: Seed) -> Seed:
    if repeat.rationale.casefold() not in seed.rationale.casefold():
        seed.rationale = f"{seed.rationale}\n\n{repeat.rationale}".strip()
        limits.check("the seed's whole rationale", seed.rationale, limits.RATIONALE_BYTES)
    if repeat.artifact not in seed.artifact:
        seed.artifact = "; ".join(filter(None, (seed.artifact, repeat.artifact)))
    places = {(anchor.path, anchor.start) for anchor in seed.anchors}
    seed.anchors += [new for new in repeat.anchors if (new.path, new.start) not in places]
    seed.lens, seed.said = seed.lens or repeat.lens, seed.said or repeat.said
    seed.lasting |= repeat.lasting
    for expansion in repeat.expansions:
        attach(seed, expansion)
    return seed


@contextmanager
def editing(project: Project, prefix: str) -> Iterator[Seed]:
    with editing_many(project, [prefix]) as [seed]:
        yield seed


@contextmanager
def editing_many(project: Project, prefixes: Iterable[str]) -> Iterator[list[Seed]]:
    """If one cannot be saved, all stay as they were, and so do the files that the block changed."""
    with _changing(project) as changed:
        seeds = {seed.id: seed for seed in (get(project, prefix) for prefix in prefixes)}
        yield list(seeds.values())
        changed.update(seeds)


def attach(seed: Seed, expansion: Expansion) -> None:
    """Once for each job, so that a delivery cut short by a crash can be repeated."""
    if all(known.job != expansion.job for known in seed.expansions):
        seed.expansions.append(expansion)


def archive(seed: Seed, outcome: str = "") -> None:
    seed.archived = seed.archived or records.now()
    seed.outcome = redact(outcome).strip() or seed.outcome


def restore(seed: Seed) -> None:
    seed.archived, seed.outcome, seed.renewed = None, "", records.now()


def delete(project: Project, *ids: str) -> None:
    with _changing(project) as changed:
        changed.update(dict.fromkeys(ids))
    cards.read(project)  # which takes their text out of the index
    with suppress(ReflectdError, OSError):  # the seeds are gone, and the next sweep tries again
        leftovers.drop(project)
