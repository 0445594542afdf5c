"""The ledgers of formats 1 and 2 open whole, in the present shape."""

import json
from pathlib import Path

import pytest

from reflectd.rules.ledger import Ledger
from reflectd.store import projects, records
from tests.harness.replies import PNPM
from tests.store.test_format_1 import holds

SAMPLES = sorted(Path(__file__).parents[1].glob("format-[12]/data/**/rules.json"))


def in_old_words(ledger):
    """What the present fields say, under the names that they replaced."""
    fields = ledger.model_dump(mode="json")
    histories = [*fields["history"].values()]
    for change in fields["changes"]:
        histories += [*change["before"].values(), *change["user_before"].values()]
        is_of_format_1 = not change["at"]
        blank = {"path": "", "digest": "", "start": 0, "end": 0, "was": "", "created": False}
        change |= change["splices"][0] if is_of_format_1 else blank
    for history in histories:
        history["gone"] = history["state"] in ("deleted", "forgotten", "undone")
        history["worktrees"] = list(history["seen"])
        history["branch"] = ""
    return fields


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda path: path.parent.name)
def test_every_field_is_kept_and_no_old_name_is_left(sample):
    ledger = Ledger.load(sample)
    assert holds(in_old_words(ledger), json.loads(sample.read_text()))
    assert not any(each.model_extra for each in (*ledger.history.values(), *ledger.changes))


@pytest.mark.parametrize(
    ("fields", "state"),
    [
        ({"accepted": True, "file": "CLAUDE.md"}, "unmerged"),
        ({"session": "a", "branch": "ref: refs/heads/side"}, "unmerged"),
        ({"accepted": None, "file": "CLAUDE.md"}, "filed"),
        ({"accepted": True, "file": "/home/ada/rules.md"}, "filed"),
        ({"accepted": True, "file": "CLAUDE.md", "gone": True}, "deleted"),
        ({"accepted": None, "file": "CLAUDE.md", "gone": True}, "deleted"),
        ({"accepted": False, "file": "CLAUDE.md", "gone": True}, "forgotten"),
        ({"accepted": False, "gone": True}, "undone"),
    ],
)
def test_an_old_entry_gets_its_state(tmp_path, fields, state):
    path = tmp_path / "rules.json"
    path.write_text(json.dumps({"format": 2, "history": {"aa": {"text": PNPM, **fields}}}))
    assert Ledger.load(path).history["aa"].state == state


@pytest.mark.parametrize("has_moved", [True, False])
def test_undo_of_format_1_passes_over_other_worktrees_and_follows_a_move(world, has_moved):
    text = f"## Skill Memories\n- **2026-01-02**: {PNPM}\n"
    (world.project / "CLAUDE.md").write_text(text)
    folders = [world.home / "before-the-move"]
    if not has_moved:
        world.git("worktree", "add", "-q", side := world.home / "side")
        folders = [world.project, side, world.home / "removed"]
    splice = {"digest": records.digest(text), "end": len(text), "created": True}
    changes = [{"summary": "", "path": str(each / "CLAUDE.md"), **splice} for each in folders]
    (projects.find().data / "rules.json").write_text(json.dumps({"format": 1, "changes": changes}))
    assert "reworded 1 rule" in world.run("rule", "undo")
    assert not (world.project / "CLAUDE.md").exists()
    assert "no change to undo" in world.refusal("rule", "undo")
