"""What users stored with format 2 opens, whole, in this release."""

import json
import pkgutil
from datetime import UTC, datetime
from importlib import import_module
from pathlib import Path

import pytest

import reflectd
from reflectd.corrections.record import Proposal
from reflectd.store import activity, projects
from reflectd.store.records import Record
from reflectd.system import paths
from tests.harness.checks import LINT, Checked
from tests.harness.replies import EXPANSION
from tests.harness.samples import HOME, PLACES
from tests.store.test_format_1 import holds

SAMPLES = Path(__file__).parents[1] / "format-2"
RECORDS = {
    "data/backlog/*.json": "Waiting",
    "data/**/checks/on/*.json": "Approval",
    "data/imported.json": "Imported",
    "data/jobs/*.json": "Job",
    "data/jobs/*/scratch/input.json": "Input",
    "data/jobs/*/scratch/outcome.json": "Outcome",
    "data/projects/*/adopted.json": "Adopted",
    "data/projects/*/bookmarks.json": "Bookmarks",
    "data/projects/*/checks/sessions/*.json": "SessionState",
    "data/projects/*/checks/told.json": "ToldChecks",
    "data/projects/*/notices.json": "Notices",
    "data/projects/*/scan.json": "Progress",
    "data/projects/*/seeds/*.json": "Seed",
    "data/projects/*/snapshots/*.json": "Snapshot",
    "data/projects/*/tasks/*.json": "Task",
    "data/sessions/*.json": "Session",
    "data/spend.json": "Spend",
    "export.json": "Export",
}


def lay_out(world, samples):
    for name, place in PLACES.items():
        for sample in (samples / name, *(samples / name).rglob("*")):
            if sample.is_file():
                text = sample.read_text().replace(HOME, str(world.home))
                target = world.home / place / sample.relative_to(samples / name)
                if sample.parent.name == "installs":  # named after the host's folder
                    target = paths.receipt(Path(json.loads(text)["folder"]))
                target.parent.mkdir(parents=True, exist_ok=True)
                target.write_text(text)
    return world


def kinds_of_record():
    for module in pkgutil.walk_packages(reflectd.__path__, "reflectd."):
        import_module(module.name)
    return {kind.__name__: kind for kind in (*Record.__subclasses__(), Proposal)}


def assert_every_field_is_kept(folder, records):
    kinds = kinds_of_record()
    for pattern, kind in records.items():
        samples = list(folder.glob(pattern))
        assert samples, pattern
        for sample in samples:
            loaded = kinds[kind].load(sample).model_dump(mode="json")
            assert holds(loaded, json.loads(sample.read_text())), sample


@pytest.fixture
def stored(world):
    return lay_out(world, SAMPLES)


def test_every_record_keeps_every_field():
    assert_every_field_is_kept(SAMPLES, RECORDS)


def test_seeds_rules_tasks_and_the_log_open(stored):
    seed = stored.json("seed", "show", stored.plant("Totals ignore currency"))
    assert [expansion["result"] for expansion in seed["expansions"]] == [EXPANSION]
    assert seed["turns"][0]["user"] == "why is the total wrong"
    assert "never log card numbers" in [seed.get("said") for seed in stored.seeds()]
    rules = {rule["text"]: rule for rule in stored.json("rule", "list")}
    assert sorted(rule["scope"] for rule in rules.values()) == ["private", *["project"] * 3, "user"]
    assert rules[LINT]["recurrences"] == 1
    stored.run("rule", "undo")
    assert not list((stored.project / ".claude/rules").glob("*"))
    assert stored.json("task", "show")["defects"][0]["state"] == "fixed"
    logged = activity.since(projects.find(), datetime(2000, 1, 1, tzinfo=UTC))
    assert {one.what for one in logged} >= {"session", "stopped", "correction", "spend"}
    assert [project.root for project in projects.known()] == [stored.project]


def test_approved_checks_hold_and_uninstall_undoes_that_releases_install(stored):
    stored.run("install", "--yes", "--host", "claude")
    on = {check["id"]: check["on"] for check in stored.json("check", "list")}
    assert sorted(on.values()) == [False, False, True, True, True]
    session = Checked(stored)
    assert [session.runs(c) for c in ("npm install", "git push --force")] == ["deny", "allow"]
    stored.run("uninstall", "--yes")
    assert json.loads(stored.settings_file.read_text()) == {"env": {"VISUAL": "nano"}}
    assert not (stored.home / ".codex/hooks.json").exists()


def test_its_export_is_taken_in(world):
    said = world.run("import", SAMPLES / "export.json", "--yes")
    assert said.startswith("Brought 5 rules, 5 checks, 4 seeds, 1 task.")


def test_status_names_every_record_that_is_nested_too_deeply_or_too_new(stored):
    remade = ("jobs/*/scratch/*", "checks/sessions/*")
    records = [p for p in stored.data.rglob("*.json") if not any(map(p.match, remade))]
    for content in ('{"a":' * 200_000 + "1" + "}" * 200_000, '{"format": 99}'):
        for path in records:
            path.write_text(content)
        said = stored.run("status")
        assert [path for path in records if str(path) not in said] == []
        assert all(path.read_text() == content for path in records)


def test_an_exception_for_help_that_release_2_approved_takes_no_check_with_it(stored):
    stored.run("install", "--yes", "--host", "claude")
    path = stored.data / "checks/on/my-no-npm-install.json"
    approval = json.loads(path.read_text())
    approval["keys"]["unless"] = ["npm install --help"]
    path.write_text(json.dumps(approval))
    session = Checked(stored)
    assert "hook is missing" not in session.start().get("user", "")
    assert [session.runs(c) for c in ("npm install", "npm install --help")] == ["deny", "allow"]
