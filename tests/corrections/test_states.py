"""What a proposal's id stands for, in each of its states."""

import pytest

from reflectd.corrections import storage
from reflectd.store import projects
from tests.corrections.test_propose import SAID, corrected, keep, propose, refusal, rules
from tests.harness.replies import PNPM

YARN = "Install packages with yarn, because the team has moved to it."
NOW_YARN = "no, use yarn from now on"


def states(world):
    return {seed["title"]: seed["state"] for seed in world.seeds()}


@pytest.fixture
def kept(world):
    world.install()
    session = corrected(world)
    proposal = propose(session)["seed"]
    session.hook("Stop")
    keep(session)
    return proposal


@pytest.mark.parametrize("then", [("list",), ("purge", "--yes")])
def test_replacing_a_kept_proposal_replaces_its_rule(world, kept, then):
    world.run("seed", *then)
    session = corrected(world, NOW_YARN)
    propose(session, YARN, "--replace", kept, said=NOW_YARN)
    assert f"replaces “{PNPM}”" in session.hook("Stop")["user"]
    keep(session)
    page = (world.project / "CLAUDE.md").read_text()
    assert YARN in page and PNPM not in page


def test_the_same_as_a_kept_proposal_is_a_recurrence_of_its_rule(world, kept):
    [rule] = world.json("rule", "list")
    world.run("rule", "edit", rule["id"], "Never install with npm.")
    done = propose(corrected(world), "Prefer pnpm to npm, always.", "--same-as", kept)
    assert (done["rule"], done["recurrences"]) == (rule["id"], 1)


def test_the_rule_commands_take_a_kept_proposals_id(world, kept):
    assert world.json("rule", "add", "pnpm, I said", "--same-as", kept)["recurrences"] == 1
    world.run("rule", "edit", kept, "Never install with npm.")
    world.run("rule", "move", kept, "--scope", "private")
    world.run("check", "add", kept, "--run", "npm install")
    assert rules(world) == [("Never install with npm.", "private")]
    world.run("rule", "add", YARN, "--replace", kept)
    assert rules(world) == [(YARN, "private")]


def test_a_kept_proposal_whose_rule_is_gone_was_not_turned_down(world, kept):
    world.run("rule", "forget", kept)
    session = corrected(world, NOW_YARN)
    options = ("--said", NOW_YARN, "--replace", kept)
    assert "nothing is replaced" in world.run("rule", "propose", YARN, *options, env=session.env)
    again = propose(corrected(world), "Prefer pnpm to npm, always.", "--same-as", kept)["seed"]
    assert world.json("seed", "show", again)["state"] == "waiting"


@pytest.mark.parametrize("outcome", ["Accepted that we need none", "Replaced by a later proposal"])
def test_the_words_of_an_outcome_do_not_decide_the_state(world, outcome):
    world.run("seed", "archive", propose(corrected(world))["seed"], "--outcome", outcome)
    assert states(world) == {PNPM: "rejected"}
    assert "turned that rule down" in refusal(corrected(world))


def test_a_note_on_a_kept_proposal_does_not_reject_it(world, kept):
    world.run("seed", "archive", kept, "--outcome", "In CLAUDE.md now")
    world.run("rule", "undo")
    assert states(world) == {PNPM: "kept"}
    assert propose(corrected(world))["seed"] == kept and states(world) == {PNPM: "waiting"}


def test_a_rejected_proposal_waits_again_once_it_is_restored(world):
    proposal = propose(corrected(world))["seed"]
    world.run("seed", "archive", proposal), world.run("seed", "restore", proposal)
    assert propose(corrected(world))["seed"] == proposal and states(world) == {PNPM: "waiting"}


def test_the_id_of_a_proposal_that_gave_way_stands_for_the_later_one(world):
    world.install()
    session = corrected(world)
    shown = propose(session)["seed"]
    session.hook("Stop"), session.prompt(SAID)
    unseen = propose(session, "Install everything with pnpm.", "--replace", shown)["seed"]
    last = propose(session, YARN, "--replace", shown)["seed"]
    assert states(world) == {PNPM: "replaced", YARN: "waiting"}
    assert storage.proposals_of(projects.find()).find(unseen).state == "withdrawn"
    assert "Install everything" not in world.stored()
    for earlier in (shown, unseen):
        assert propose(session, "Take yarn for all.", "--same-as", earlier)["seed"] == last


def test_a_proposal_that_was_reworded_is_known_by_both_wordings(world):
    proposal = propose(corrected(world))["seed"]
    world.run("seed", "edit", proposal, "--title", YARN)
    assert [propose(corrected(world), text)["seed"] for text in (PNPM, YARN)] == [proposal] * 2


def test_a_kept_proposals_id_outlasts_a_restore_and_an_archive(world, kept):
    world.run("seed", "restore", kept), world.run("seed", "archive", kept)
    done = propose(corrected(world), "Prefer pnpm to npm, always.", "--same-as", kept)
    assert done["recurrences"] == 1


def test_a_rule_that_is_proposed_again_as_a_bullet_is_a_recurrence(world, kept):
    assert propose(corrected(world), f"- {PNPM}")["recurrences"] == 1


def test_your_own_proposal_does_not_join_one_that_only_once_had_its_words(world):
    first = world.plant(PNPM, "--kind", "proposal")
    world.run("seed", "edit", first, "--title", YARN)
    assert world.plant(PNPM, "--kind", "proposal") != first
    assert states(world) == {PNPM: "waiting", YARN: "waiting"}
