"""A seed as `--json` gives it. Loads without pydantic, which would double a listing's time."""

from functools import cache, partial
from typing import TYPE_CHECKING, Any

from reflectd.seeds import cards, places
from reflectd.seeds.places import Place
from reflectd.store import formats
from reflectd.store.projects import Project

if TYPE_CHECKING:
    from reflectd.seeds.record import Seed

_OF_ALL = ("id", "kind", "title", "rationale", "lens", "artifact", "created", "outcome")
_OF_A_PROPOSAL = ("scope", "paths", "said")


class Fields:
    """Reads each anchored file once, however many seeds it has."""

    def __init__(self, project: Project) -> None:
        self._folder = cards.folder(project)
        self._prints = cache(partial(places.prints, project))

    def of_seed(self, seed: "Seed", freshness: str) -> dict[str, object]:
        return self._shown(seed.model_dump(mode="json"), freshness)

    def of_listed(self, seed_id: str, freshness: str) -> dict[str, object]:
        """For a seed that `cards.read` has found sound."""
        path = f"{self._folder}/{seed_id}.json"
        try:
            return self._shown((formats.peek("Seed", path) or {}) | {"id": seed_id}, freshness)
        except (KeyError, TypeError):  # it lacks a key, and only the model knows the default
            from reflectd.seeds.record import Seed

            return self.of_seed(Seed.load(self._folder / f"{seed_id}.json"), freshness)

    def _shown(self, seed: dict[str, Any], freshness: str) -> dict[str, object]:
        keys = _OF_ALL + _OF_A_PROPOSAL if seed["kind"] == "proposal" else _OF_ALL
        return {key: seed[key] for key in keys} | {
            "freshness": freshness,
            "origin": {key: seed["origin"][key] for key in ("source", "host", "session", "file")},
            "anchors": [self._place(anchor)._asdict() for anchor in seed["anchors"]],
            "expansions": [
                {key: expansion[key] for key in ("at", "conclusion", "result")}
                for expansion in seed["expansions"]
            ],
        }

    def _place(self, anchor: dict[str, Any]) -> Place:
        was = Place(anchor["path"], anchor["start"], anchor["end"], "same")
        return places.find(was, anchor["prints"], self._prints(was.path))
