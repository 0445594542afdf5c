"""What users stored with format 3 opens, whole, in this release."""

import json
from collections import Counter
from pathlib import Path

import pytest

from reflectd.store import formats
from tests.corrections.test_propose import corrected, propose, refusal
from tests.harness.checks import LINT, Checked
from tests.harness.replies import EXPANSION
from tests.store import test_format_2 as format_2

SAMPLES = Path(__file__).parents[1] / "format-3"
RECORDS = format_2.RECORDS | {
    "data/**/rules.json": "Ledger",
    "data/call-hooks-*.json": "CallHooks",
    "data/installs/*.json": "Receipt",
    "data/projects/*/**/proposals/*.json": "Proposal",
    "data/projects/*/archive/seeds/*.json": "Seed",
    "data/projects/*/checks/trials.json": "Trials",
    "data/projects/*/checks/worktrees.json": "Worktrees",
    "data/projects/*/erased.json": "Erased",
    "data/projects/*/seen.json": "Seen",
}


@pytest.fixture
def stored(world):
    return format_2.lay_out(world, SAMPLES)


def test_every_kind_of_record_has_a_sample_and_keeps_every_field():
    if formats.CURRENT == 3:
        assert set(format_2.kinds_of_record()) == set(RECORDS.values())
    format_2.assert_every_field_is_kept(SAMPLES, RECORDS)


def test_seeds_and_proposals_open_in_their_states(stored):
    seed = stored.json("seed", "show", stored.plant("Totals ignore currency"))
    assert [expansion["result"] for expansion in seed["expansions"]] == [EXPANSION]
    seeds = stored.seeds()
    assert "It is cached" in [seed["outcome"] for seed in seeds]
    states = Counter(seed["state"] for seed in seeds if seed["kind"] == "proposal")
    assert states == {"waiting": 3, "kept": 1, "rejected": 1, "replaced": 1}
    assert "turned that" in refusal(corrected(stored), "Wrap every line at eighty columns.")
    [kept] = (seed["id"] for seed in seeds if seed.get("state") == "kept")
    assert propose(corrected(stored), "Name the tests well.", "--same-as", kept)["recurrences"] == 1


def test_rules_and_tasks_open(stored):
    rules = {rule["text"]: rule for rule in stored.json("rule", "list")}
    assert Counter(rule["scope"] for rule in rules.values()) == {
        "project": 4,
        "private": 1,
        "user": 1,
    }
    assert rules[LINT]["recurrences"] == 1
    stored.run("rule", "undo")
    assert "Name each test" not in (stored.project / "CLAUDE.md").read_text()
    assert stored.json("task", "show")["defects"][0]["state"] == "fixed"


def test_approved_checks_hold_and_uninstall_undoes_that_releases_install(stored):
    stored.run("install", "--yes", "--host", "claude")
    assert Checked(stored).runs("npm install") == "deny"
    stored.run("uninstall", "--yes")
    assert json.loads(stored.settings_file.read_text()) == {"env": {"VISUAL": "nano"}}
    assert not (stored.home / ".codex/hooks.json").exists()


def test_its_export_is_taken_in(world):
    said = world.run("import", SAMPLES / "export.json", "--yes")
    assert said.startswith("Brought 6 rules, 5 checks, 9 seeds, 1 task.")
    assert sorted(seed.get("state", "") for seed in world.seeds("archived")) == [
        "",
        "kept",
        "rejected",
        "replaced",
    ]
