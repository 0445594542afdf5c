"""Seeds as `--json` gives them."""

from functools import cache, partial
from typing import Any

from reflectd.config.model import Config
from reflectd.seeds import places
from reflectd.seeds.freshness import freshness
from reflectd.seeds.places import Place
from reflectd.seeds.record import Seed
from reflectd.store.projects import Project

_SHOWN: dict[str, Any] = {
    **dict.fromkeys(("id", "kind", "title", "rationale", "lens", "artifact"), True),
    **dict.fromkeys(("created", "outcome"), True),
    "origin": {"source", "host", "session", "file"},
    "expansions": {"__all__": {"at", "conclusion", "result"}},
}
_OF_A_PROPOSAL = ("state", "scope", "paths", "said")


def fields(project: Project, seed: Seed, config: Config) -> dict[str, object]:
    return fields_of_all(project, [seed], config)[0]


def fields_of_all(project: Project, seeds: list[Seed], config: Config) -> list[dict[str, object]]:
    """Reads each anchored file once, however many seeds it has."""
    prints = cache(partial(places.prints, project))
    found = []
    for seed in seeds:
        shown = seed.model_dump(mode="json", include=_SHOWN)
        if terms := seed.terms:
            shown |= {key: getattr(terms, key) for key in _OF_A_PROPOSAL}
        shown["freshness"] = freshness(seed, config.seeds)
        shown["anchors"] = []
        for anchor in seed.anchors:
            was = Place(anchor.path, anchor.start, anchor.end, "same")
            shown["anchors"].append(places.find(was, anchor.prints, prints(anchor.path))._asdict())
        found.append(shown)
    return found
