"""A project's folder is rearranged once, whole or not at all."""

import json
import shutil

import pytest

from reflectd.corrections import storage
from reflectd.extraction import bookmarks
from reflectd.learnings import adoption
from reflectd.rules import sameness
from reflectd.store import projects
from reflectd.system import hurry
from reflectd.system.errors import ReflectdError
from tests.corrections.test_propose import corrected, keep, propose, refusal
from tests.harness.checks import Checked
from tests.harness.session import Session
from tests.rules.test_killed import killed_at_each_write
from tests.store.test_format_2 import SAMPLES, stored  # noqa: F401

CARDS = "Never log card numbers, because the logs are shared."
SHOWN_IN = "e3b6719a-5160-420c-a5cc-4f849fb804b1"
LONG_AGO = "2026-01-02T10:00:00Z"
CENTS = sameness.identity("Keep prices in whole cents.")
PURGED = "Wrap lines at eighty columns."


def put(name, format=2, **fields):
    path = projects.find().data / f"{name}.json"
    path.parent.mkdir(exist_ok=True)
    path.write_text(json.dumps({"format": format, **fields}))
    return path


def settled(seed_id, title, outcome):
    put(f"seeds/{seed_id}", kind="proposal", title=title, archived=LONG_AGO, outcome=outcome)


@pytest.fixture
def old(stored):  # noqa: F811
    """The samples of format 2, and what they lack: an archive, and proposals in every state."""
    put("seeds/old", title="Archived", archived=LONG_AGO, outcome="Mended", created=LONG_AGO)
    settled("a1", "Keep prices in cents.", "Accepted as rule " + CENTS)
    settled("a2", "Indent with tabs.", "")
    settled("a3", "Indent with spaces.", "Replaced by a later proposal")
    offers = json.loads((projects.find().data / "proposals.json").read_text())
    offers["offered"][sameness.identity(PURGED)] = {"seed": "a4", "text": PURGED}
    put("proposals", **offers)
    return stored


def inbox(world):
    return {seed["title"]: seed.get("state", seed["outcome"]) for seed in world.seeds()}


WHOLE = {
    "Totals ignore currency": "",
    "Tests use a database stub": "",
    "Archived": "Mended",
    CARDS: "waiting",
    "Round each total once, at the end.": "waiting",
    "Keep prices in cents.": "kept",
    "Indent with tabs.": "rejected",
    "Indent with spaces.": "replaced",
}


def test_each_proposal_gets_the_state_that_it_had(old):
    assert inbox(old) == WHOLE
    for rejected in ("Indent with tabs.", PURGED):
        assert "turned that rule down" in refusal(corrected(old), rejected)
    again = propose(corrected(old), "Never use floats for prices.", "--same-as", "a1")
    assert again["rule"] == CENTS


def test_what_a_session_showed_before_the_upgrade_is_kept_after_it(old):
    old.run("install", "--yes", "--host", "claude")
    session = Session(old)
    session.id = SHOWN_IN
    assert "Added" in keep(session) and CARDS in (old.project / "CLAUDE.md").read_text()


def test_a_kill_at_any_write_loses_nothing(old):
    for _ in killed_at_each_write(old, "seed", "list"):
        assert inbox(old) == WHOLE


def test_on_a_full_disk_nothing_changes_and_checks_still_hold(disk, old):
    old.run("install", "--yes", "--host", "claude")
    old.run("daemon", "stop")
    data = projects.find().data
    shutil.rmtree(data)
    shutil.copytree(SAMPLES / "data/projects" / data.name, data)
    put("seeds/0", title="Archived", archived=LONG_AGO)  # it is moved before the first write fails

    def records():
        return {
            path: path.read_bytes() for path in data.rglob("*.json") if "places" not in path.name
        }

    before = records()
    disk.fill()
    assert "nothing was changed" in (said := old.refusal("seed", "list")) and "No space" in said
    status = old.json("status")
    assert any("could not be upgraded" in line for line in status["problems"])
    assert {*status["seeds"].values(), status["rules"]["proposals"]} == {None}
    assert "Seeds unknown" in " ".join(old.run("status").split())
    assert Checked(old).runs("npm install") == "deny"
    assert records() == before
    disk.mend()
    assert len(old.seeds()) == 5


def test_what_an_old_process_or_a_backup_adds_afterwards_is_taken_in(old):
    assert inbox(old) == WHOLE
    put("seeds/b1", kind="proposal", title="Name tests by behaviour.", said="no, name them well")
    put("seeds/b2", title="Archived too", archived=LONG_AGO)
    assert old.json("rule", "accept", "b1")["said"] == "no, name them well"
    assert inbox(old) == WHOLE | {"Name tests by behaviour.": "kept", "Archived too": ""}


def test_a_seed_that_does_not_parse_is_not_taken_for_a_deleted_one(old):
    path = projects.find().data / "seeds/e13058f305.json"
    whole = path.read_text()
    path.write_text("{")
    assert CARDS not in inbox(old) and str(path) in old.run("status")
    path.write_text(whole)
    assert inbox(old) == WHOLE


def test_format_1s_offsets_become_bookmarks(world):
    put("rules", format=1, sessions={"one": {"offset": 7, "rules": 1}})
    put("scan", format=1, read={"two": 9})
    marks = bookmarks.load(projects.find())
    assert (marks.extracted["one"].offset, marks.scanned["two"].offset) == (7, 9)


def test_a_template_that_format_1_adopted_is_told_no_more(world):
    (folder := world.project / ".claude/learnings").mkdir(parents=True)
    (folder / "_template.md").write_text("# Title\nWhat you learned.")
    origin = {"source": "file", "file": ".claude/learnings/_template.md"}
    put("seeds/t", format=1, kind="learning", title="Title", origin=origin)
    put("adopted", format=1, digests={"_template.md": {"": "0"}})
    assert adoption.learnings(projects.find()) == []
    assert [seed["freshness"] for seed in world.seeds()] == ["archived"]
    assert (folder / "_template.md").exists()


def test_a_purged_proposal_that_was_reworded_as_it_was_kept_stands_for_its_rule(world):
    said = "no, use rye for that"
    rule = {"text": "Use rye.", "session": "s", "said": said}
    put("rules", history={"abc": rule})
    put("proposals", offered={"key": {"seed": "a1", "text": CARDS, "said": said, "session": "s"}})
    assert storage.rule_id(projects.find(), "a1") == "abc"


def test_a_reply_does_not_wait_for_a_large_upgrade_and_install_does_it(world):
    for number in range(200):
        put(f"seeds/{number}", title="Archived", archived=LONG_AGO)
    with hurry.within(0), pytest.raises(ReflectdError, match="being upgraded"):
        storage.waiting(projects.find())
    world.run("install", "--yes")
    with hurry.within(0):
        assert storage.waiting(projects.find()) == []
    assert len(world.seeds()) == 200
