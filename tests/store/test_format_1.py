"""What users stored with format 1 opens, whole, in this release."""

import json
from pathlib import Path

import pytest

from reflectd.extraction.scan import Progress
from reflectd.jobs.budget import Spend
from reflectd.jobs.record import Input, Job, Outcome
from reflectd.learnings.adoption import Adopted
from reflectd.seeds.record import Seed
from reflectd.seeds.snapshot import Snapshot
from reflectd.sessions.record import Session
from reflectd.setup.importers.importer import Imported
from reflectd.store import formats, projects
from reflectd.store.notices import Notices
from reflectd.system import paths
from reflectd.tasks.record import Task
from tests.harness.replies import EXPANSION, PNPM

SAMPLES = Path(__file__).parents[1] / "format-1"
RECORDS = {
    "imported.json": Imported,
    "jobs/*.json": Job,
    "jobs/*/scratch/input.json": Input,
    "jobs/*/scratch/outcome.json": Outcome,
    "projects/*/adopted.json": Adopted,
    "projects/*/notices.json": Notices,
    "projects/*/scan.json": Progress,
    "projects/*/seeds/*.json": Seed,
    "projects/*/snapshots/*.json": Snapshot,
    "projects/*/tasks/*.json": Task,
    "sessions/*.json": Session,
    "spend.json": Spend,
}


@pytest.fixture
def stored(world):
    places = {
        "config.toml": world.config_file,
        "settings.json": world.settings_file,
        "rules.md": world.project / "CLAUDE.md",
        "reflectd.json": world.project / ".git/reflectd.json",
        "stub.md": world.project / ".claude/learnings/stub.md",
        # Its name is made from the home folder's path.
        "data/installs/bda51aad.json": paths.receipt(world.home / ".claude"),
    }
    for sample in (SAMPLES / "data").rglob("*"):
        if sample.is_file():
            name = sample.relative_to(SAMPLES)
            places.setdefault(str(name), world.data.joinpath(*name.parts[1:]))
    for name, place in places.items():
        place.parent.mkdir(parents=True, exist_ok=True)
        place.write_text((SAMPLES / name).read_text().replace("/home/ada", str(world.home)))
    return world


def holds(now, then):
    """Later releases may add fields."""
    if isinstance(then, dict):
        kept = {key: value for key, value in then.items() if key != "format"}
        return all(key in now and holds(now[key], value) for key, value in kept.items())
    if isinstance(then, list):
        return len(now) >= len(then) and all(map(holds, now, then))
    return now == then


@pytest.mark.parametrize("pattern", RECORDS)
def test_every_field_of_every_record_is_kept(pattern):
    samples = list((SAMPLES / "data").glob(pattern))
    assert samples
    for sample in samples:
        loaded = RECORDS[pattern].load(sample).model_dump(mode="json")
        then = json.loads(sample.read_text().replace('"stretch":', '"excerpt":'))
        assert holds(loaded, then | {"format": formats.CURRENT}), sample


def test_names_that_are_made_from_paths_stay_the_same(world):
    assert paths.receipt(Path("/home/ada/.claude")).name == "bda51aad.json"
    assert projects.find("/home/ada/notes").id == "notes-b70af5d4"


def test_seeds_open_and_a_repeat_still_finds_its_seed(stored):
    assert stored.json("status")["problems"] == []
    assert {(s["kind"], s["title"], s["outcome"]) for s in stored.seeds()} == {
        ("observation", "Totals ignore currency", ""),
        ("observation", "Test each sum with two items", ""),
        ("learning", "Tests use a database stub", ""),
        ("learning", "Prices are in cents", "Renamed to price_cents"),
        ("proposal", "Never log card numbers, because the logs are shared.", ""),
    }
    seed = stored.json("seed", "show", stored.plant("Totals ignore currency"))
    assert [expansion["result"] for expansion in seed["expansions"]] == [EXPANSION]
    assert seed["anchors"] == [{"path": "src/cart.py", "start": 1, "end": 2, "state": "same"}]
    assert seed["turns"][0]["user"] == "why is the total wrong"


def test_rules_keep_their_recurrences_and_their_undo(stored):
    first, _ = stored.json("rule", "list")
    assert (first["text"], first["recurrences"]) == (PNPM, 1)
    stored.run("rule", "undo"), stored.run("rule", "undo")
    assert (stored.project / "CLAUDE.md").read_text() == "# Shop\n"


def test_tasks_jobs_and_settings_open(stored):
    task = stored.json("task", "show")
    assert (task["title"], task["estimate_minutes"], task["state"]) == ("Add tax", 10, "finished")
    assert [(d["type"], d["removed"]) for d in task["defects"]] == [(80, "code")]
    assert stored.json("job", "list")[0]["result"] == "Make total() honour currency."
    settings = stored.json("config", "show")
    assert (settings["dice"]["sides"], settings["agents"]["context"]) == (12, 5)
    assert settings["models"]["tiny"] == {"id": "claude-tiny-1", "input": 0.5, "output": 2.0}


def test_uninstall_undoes_that_releases_install(stored):
    stored.run("uninstall", "--yes")
    assert json.loads(stored.settings_file.read_text()) == {"env": {"VISUAL": "nano"}}
