"""The user's words leave the disk with what they led to."""

import json
import re
from datetime import UTC, datetime, timedelta

import pytest

from reflectd.config.loading import load_config
from reflectd.daemon import pruning
from reflectd.rules import changes
from reflectd.store import projects
from tests.corrections.test_propose import TABS, corrected, propose, refusal
from tests.harness.replies import PNPM, findings, found

SAID = "no, the zebra team uses pnpm"


def holding(world, word="zebra"):
    return [path.name for path, content in world.files().items() if word.encode() in content]


def days_pass(world, days):
    """Sets back every time that the ledgers hold."""

    def earlier(moment):
        return (datetime.fromisoformat(moment[0]) - timedelta(days)).astimezone(UTC).isoformat()

    for path in world.data.rglob("rules.json"):
        ledger = json.loads(re.sub(r"\d{4}-\d\d-\d\dT[^\"]+", earlier, path.read_text()))
        for step in ledger["changes"]:
            step["at"] -= days * 86400
        path.write_text(json.dumps(ledger))


def kept(world, text=PNPM, said=SAID, *options):
    propose(corrected(world, said), text, said=said)
    [seed] = (seed for seed in world.seeds() if seed["title"] == text)
    return world.json("rule", "accept", seed["id"], *options)["id"]


def quotes(world):
    return [rule["said"] for rule in world.json("rule", "list")]


def test_a_deleted_proposal_takes_its_quote_along_and_does_not_come_back(world):
    world.install(rules__backend="api")
    session = corrected(world, SAID)
    propose(session, said=SAID)
    session.answer()
    assert "proposed rule" in session.hook("Stop")["user"]
    world.run("seed", "delete", world.seeds()[0]["id"], "--yes")
    assert holding(world) == []
    for wording in (PNPM, "Take pnpm for every package, as the team does."):
        assert "turned that rule down" in refusal(session, wording, SAID)

    world.api.on("<digest>", findings(found(TABS), found("Prefer pnpm to npm, for the team.")))
    other = corrected(world, "no, the zebra team indents with tabs")
    other.answer()
    session.path.unlink()
    assert len(world.json("rule", "scan", "--yes")["offers"]) == 2
    world.run("seed", "archive", "--all", "--yes")
    world.run("seed", "purge", "--yes")
    world.jobs_over()
    assert holding(world) == []
    assert world.json("rule", "scan", "--yes")["offers"] == []


def turns_of(world, seed):
    return [turn["user"] for turn in world.json("seed", "show", seed)["turns"]]


@pytest.mark.parametrize(
    "said",
    [
        SAID,
        "no,  the zebra\nteam uses pnpm",
        "いいえ、zebra は pnpm です",
        "no, cafe\u0301 zebra uses pnpm",
    ],
)
def test_a_deleted_quote_leaves_the_turns_of_earlier_and_later_seeds(world, said):
    session = corrected(world, f"Stop. {said}. Then fix the cart")
    session.answer(f"You said: {said}.")
    propose(session, said=said)
    earlier = world.plant("The cart rounds twice", env=session.env)
    [proposal] = (seed["id"] for seed in world.seeds() if seed["kind"] == "proposal")
    world.run("seed", "delete", proposal, "--yes")
    later = world.plant("The tax is cached for ever", env=session.env)
    assert holding(world) == []
    assert (
        turns_of(world, earlier) == turns_of(world, later) == ["Stop. [deleted]. Then fix the cart"]
    )


def test_other_turns_keep_the_words_of_a_living_rule_and_a_very_short_quote(world):
    session = corrected(world, SAID)
    propose(session, said=SAID)
    world.run("rule", "accept", world.seeds()[0]["id"])
    earlier = world.plant("The cart rounds twice", env=session.env)
    session.answer()
    session.prompt("use tabs")
    propose(session, TABS, said="use tabs")
    proposals = [seed["id"] for seed in world.seeds() if seed["kind"] == "proposal"]
    assert len(world.json("seed", "delete", *proposals, "--yes")) == 2
    later = world.plant("The tax is cached for ever", env=session.env)
    assert (turns_of(world, earlier), turns_of(world, later)) == ([SAID], [SAID, "use tabs"])


def test_a_long_message_that_was_extracted_leaves_other_turns_and_the_jobs_files(world):
    world.api.on("<digest>", findings(found(PNPM)))
    session = corrected(world, "no, a zebra uses pnpm. " + "It is so. " * 60 + "Ask any zebra.")
    session.answer()
    world.plant("The cart rounds twice", env=session.env)
    world.run("rule", "extract", "--propose")
    [proposal] = (seed["id"] for seed in world.seeds() if seed["kind"] == "proposal")
    world.run("seed", "delete", proposal, "--yes")
    world.jobs_over()
    assert holding(world) == []


def test_a_forgotten_user_rule_leaves_the_turns_of_another_project_and_no_other_sessions(world):
    session = corrected(world, SAID)
    propose(session, said=SAID)
    rule = world.json("rule", "accept", world.seeds()[0]["id"], "--scope", "user")["id"]
    beside = world.plant("The cart rounds twice", env=session.env)
    apart = world.plant("The tax is cached for ever", env=corrected(world, SAID).env)
    other = world.repository("blog")
    world.run("rule", "forget", rule, cwd=other)
    assert turns_of(world, beside) == [SAID]
    days_pass(world, 31)
    world.run("rule", "list", cwd=other)
    assert (turns_of(world, beside), turns_of(world, apart)) == (["[deleted]"], [SAID])


def test_a_removed_rule_keeps_its_quotes_for_thirty_days_and_no_longer(world):
    world.install()
    rule = kept(world, PNPM, SAID, "--scope", "private")
    for number in range(2):
        said = f"again, zebra number {number} says pnpm"
        propose(corrected(world, said), PNPM, "--same-as", rule, said=said)
    world.run("rule", "move", rule, "--scope", "user")
    days_pass(world, 40)
    world.run("rule", "list")
    world.run("rule", "undo")
    assert quotes(world) == [SAID]
    world.run("rule", "move", rule, "--scope", "user")
    world.run("rule", "forget", rule)
    days_pass(world, 29)
    world.run("rule", "list")
    world.run("rule", "undo")
    assert quotes(world) == [SAID]

    world.run("rule", "clear", "--scope", "user", "--yes")
    replaced = kept(world, TABS, "no, a zebra indents with tabs")
    world.run("rule", "add", "Indent with spaces, always.", "--replace", replaced)
    days_pass(world, 31)
    world.run("rule", "list")
    assert holding(world) == []
    world.run("rule", "undo")
    assert [rule["text"] for rule in world.json("rule", "list")] == [TABS]


def test_they_go_at_once_when_undo_no_longer_reaches_the_rule(world):
    world.run("rule", "forget", kept(world))
    for number in range(50):
        with changes.editing(projects.find(), load_config()) as rules:
            rules.add(f"Keep habit {number} going.", "", datetime.now().date())
    world.run("rule", "list")
    assert holding(world) == []


def test_a_line_deleted_by_hand_has_its_quote_when_git_brings_it_back_in_time(world):
    page = world.project / "CLAUDE.md"
    page.write_text("Never push to main.\n")
    [line] = world.json("rule", "list", "--all")
    world.run("rule", "add", "no, a zebra never pushes there", "--same-as", line["id"])
    kept(world)
    world.git("add", "."), world.git("commit", "-m", "Rules")
    page.write_text("")
    assert quotes(world) == []
    days_pass(world, 29)
    assert quotes(world) == []
    world.git("stash")
    days_pass(world, 2)
    assert quotes(world) == [SAID] and "never pushes" in world.stored()
    world.git("stash", "pop")
    assert quotes(world) == []
    days_pass(world, 31)
    pruning.leftovers()
    assert holding(world) == []


def test_the_quotes_that_release_two_left_go_too(world):
    session = corrected(world, SAID)
    offer = {"seed": "0123456789", "text": PNPM, "said": SAID, "session": session.id}
    seen = {"date": "2026-01-02", "session": session.id, "evidence": SAID}
    theme = {"text": PNPM, "category": "", "is_correction": True, "sightings": [seen]}
    was = {"text": TABS, "said": SAID, "gone": True, "accepted": False, "file": "CLAUDE.md"}
    step = {"summary": "removed 1 rule", "at": 1.7e9, "before": {"aa": was | {"gone": False}}}
    left = {
        "proposals": {"offered": {"f283d1e2": offer}},
        "scan": {"themes": {"f283d1e2": theme}},
        "rules": {"history": {"aa": was | {"recurrences": [seen]}}, "changes": [step]},
    }
    for name, content in left.items():
        (projects.find().data / f"{name}.json").write_text(json.dumps(content | {"format": 2}))
    world.run("rule", "list")
    assert holding(world) == []
    assert "turned that rule down" in refusal(session, "Take pnpm for every package here.", SAID)
