"""A project's inbox: a file for each seed, changed under a lock, with or without the daemon."""

import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

from reflectd.config.model import Config
from reflectd.seeds import cards, snapshot
from reflectd.seeds.record import Expansion, Seed, identity
from reflectd.seeds.snapshot import Snapshot
from reflectd.store import records
from reflectd.store.projects import Project
from reflectd.system import files, limits
from reflectd.system.errors import ReflectdError
from reflectd.text.redact import redact


def path_of(project: Project, seed_id: str) -> Path:
    return cards.folder(project) / f"{seed_id}.json"


def locked(project: Project) -> AbstractContextManager[None]:
    return files.lock(project.data / "seeds.lock")


def get(project: Project, prefix: str) -> Seed:
    if prefix.isalnum() and len(prefix) < 64 and path_of(project, prefix).exists():
        return Seed.load(path_of(project, prefix))
    ids = (path.stem for path in cards.folder(project).glob("*.json"))
    return Seed.load(path_of(project, records.match_id("seed", prefix, ids)))


def card(seed: Seed) -> cards.Card:
    return cards.of(seed.model_dump(mode="json"))


def freshness(seed: Seed, config: Config) -> str:
    return card(seed).freshness(time.time(), config.seeds.fresh_hours, config.seeds.stale_hours)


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
    seed = cleaned(seed)
    with locked(project):
        path = path_of(project, seed.id)
        if is_new := not path.exists():
            if turns and turns.turns:
                turns.save(snapshot.path_of(project, seed.id))
        else:
            seed = _merge(Seed.load(path), seed)
            if renew:
                restore(seed)
        seed.save(path)
    return seed, is_new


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
    with locked(project):
        seed = get(project, prefix)
        yield seed
        seed.save(path_of(project, seed.id))


def attach(seed: Seed, expansion: Expansion) -> None:
    """Once for each job, so that a delivery cut short by a crash can be repeated."""
    if all(known.job != expansion.job for known in seed.expansions):
        seed.expansions.append(expansion)


def restore(seed: Seed) -> None:
    seed.archived, seed.outcome, seed.renewed = None, "", records.now()


def delete(project: Project, seed_id: str) -> None:
    with locked(project):
        path_of(project, seed_id).unlink(missing_ok=True)
        snapshot.path_of(project, seed_id).unlink(missing_ok=True)
