"""Each event's reply is whole, however long git takes."""

import json
import os

import pytest

from tests.corrections.test_propose import SAID, TABS, keep, propose
from tests.harness.checks import NO_NPM, PNPM, Checked, switch_on

AWAY = "Squash before you merge, to keep the history short."


@pytest.fixture
def session(world):
    """Its project has a rule that git could be asked about, for its branch is not merged."""
    hung = world.base / "git-hangs"
    real = (world.bin / "git").resolve()
    world.script("git", f'[ -e {hung} ] && exec sleep 600\nexec {real} "$@"')
    world.install(nudge__policy="every-turn")
    switch_on(world, NO_NPM, PNPM, "--scope", "private")
    world.plant("The cache is cold", "--kind", "learning")
    world.git("checkout", "-b", "side")
    world.run("rule", "add", AWAY)
    world.git("add", "."), world.git("commit", "-m", "A rule"), world.git("checkout", "-")
    session = Checked(world)
    session.prompt(SAID)
    propose(session, TABS)
    world.run("daemon", "start")
    hung.touch()
    # Shorter than git is given, so a reply that waited for git would be lost.
    world.env["REFLECTD_HOOK_SECONDS"] = world.env["REFLECTD_START_SECONDS"] = "4.5"
    return session


def test_a_start_has_its_whole_note_and_the_next_event_does_not_wait_for_it(session):
    note = session.start()["model"]
    assert AWAY in note and PNPM in note and "rule propose" in note and "cache is cold" in note
    assert AWAY in session.hook("SessionStart", source="compact")["model"]


def test_a_turns_end_has_its_nudge_and_its_proposal(session):
    session.start()
    reply = session.turn()
    assert TABS in reply["user"] and "reflect" in reply["model"]


def test_a_tool_call_is_judged(session):
    assert session.runs("npm install") == "deny"


def test_a_subagent_gets_its_rules_and_is_seen_out(session):
    assert AWAY in session.hook("SubagentStart", agent_id="a1", agent_type="Explore")["model"]
    assert session.hook("SubagentStop", agent_id="a1", agent_type="Explore") == {}


def test_keep_writes_the_rule(session):
    session.hook("Stop")
    assert "Added" in keep(session)
    assert TABS in (session.world.project / "CLAUDE.md").read_text()


def test_a_thought_is_planted(session):
    fields = {"command_name": "reflectd:seed", "command_args": "the cart rounds twice"}
    payload = session.payload("UserPromptExpansion", **fields)
    reply = json.loads(session.world.exec(*session.world.hook_command, stdin=payload).stdout)
    assert "planted" in reply["reason"]


def test_a_compaction_is_asked_for_learnings_and_they_are_kept(session):
    payload = session.payload("PreCompact")
    assert "<learnings>" in session.world.exec(*session.world.hook_command, stdin=payload).stdout
    session.hook("PostCompact", compact_summary="<learnings>\n- Prices are in cents\n</learnings>")
    assert "Prices are in cents" in [seed["title"] for seed in session.world.seeds()]


def test_a_changed_file_is_answered(session):
    assert session.hook("FileChanged", file_path=os.devnull) == {}


def test_an_end_passes_its_proposal_on(session):
    session.hook("SessionEnd")
    assert TABS in Checked(session.world).start()["user"]
