"""A correction that an instruction already covers."""

import pytest

from tests.corrections.test_propose import corrected, keep, propose
from tests.corrections.test_with_a_check import add, checks, slipped
from tests.harness.checks import NO_NPM, PNPM, switch_on

STAGE = "Stage files by name, so that nothing stray is committed."
PAGE = f"""# Shop

- Money is always an integer of cents.
- **Never** edit `src/generated/`. It comes from `make gen`.
- {STAGE}
- Log through `src/log.py`.
- Dates are stored in UTC.
- Dates are shown in the user's zone.
- コミットメッセージは英語で書く。
"""
SAID = "And never git add -A"
AGAIN = "Never run `git add -A`; stage only the files that you changed."


@pytest.fixture
def ids(world):
    (world.project / "CLAUDE.md").write_text(PAGE)
    return {rule["text"]: rule["id"] for rule in world.json("rule", "list", "--all")}


def test_same_as_takes_an_instructions_words_as_an_agent_gives_them(world, ids):
    session = corrected(world, SAID)
    for words, line in {
        STAGE: 2,
        "- stage files by name": 2,
        "Never edit src/generated/": 1,
        "it comes from make gen": 1,
        "Money is an integer in cents, always": 0,
        "英語で書く": 6,
    }.items():
        done = propose(session, AGAIN, "--same-as", words, said="never git add -A")
        assert done["rule"] == list(ids.values())[line], words
    assert world.json("rule", "list", "--all")[2]["evidence"][0]["evidence"] == SAID


@pytest.mark.parametrize("words", ["Dates are", "Keep the kitchen clean", "!!"])
def test_words_that_fit_no_one_instruction_lose_nothing(world, ids, words):
    session = corrected(world, SAID)
    told = world.run("rule", "propose", AGAIN, "--said", SAID, "--same-as", words, env=session.env)
    assert "No one instruction has the words" in told and f"{ids[STAGE]}: {STAGE}" in told
    assert [seed["title"] for seed in world.seeds()] == [AGAIN]
    assert not any(rule["recurrences"] for rule in world.json("rule", "list", "--all"))


def test_the_nearest_three_lead_to_the_instruction_and_the_first_repeat_to_its_check(world, ids):
    world.install()
    session = slipped(world, "git add -A && git commit -m Tax", SAID)
    near = propose(session, AGAIN, said=SAID)["near"]
    assert len(near) == 3 and near[0] == {"id": ids[STAGE], "text": STAGE}

    reworded = ("Stage only the files that you changed.", "--said", SAID, "--same-as", ids[STAGE])
    told = world.run("rule", "propose", *reworded, env=session.env)
    assert f"reflectd check add {ids[STAGE]} " in told and world.seeds() == []
    assert "catches the slip" in add(session, ids[STAGE], {"run": "git add -A"})
    assert session.hook("Stop")["user"] == (
        f"reflectd: “{STAGE}” (said again) Check: stop `git add -A`; 1 past call, this one too. "
        "→ /reflectd:keep"
    )
    keep(session)
    assert (
        session.runs("git add -A") == "deny" and (world.project / "CLAUDE.md").read_text() == PAGE
    )
    assert world.json("report")["corrections"]["count"] == 1


def test_a_repeat_does_not_withdraw_another_correction_from_the_same_sentence(world, ids):
    session = corrected(world, said := "stage the lockfile too, and never git add -A")
    propose(session, lockfile := "Stage the lockfile with the files.", said="stage the lockfile")
    propose(session, AGAIN, "--same-as", ids[STAGE], said="never git add -A")
    propose(session, PNPM, said=said), propose(session, AGAIN, "--same-as", STAGE, said=said)
    assert {seed["title"] for seed in world.seeds()} == {PNPM, lockfile}


def test_a_withdrawn_proposal_takes_its_draft_along(world, ids):
    session = corrected(world, SAID)
    add(session, propose(session, AGAIN, said=SAID)["seed"], {"run": "git add -A"})
    propose(session, AGAIN, "--same-as", STAGE, said=SAID)
    assert checks(world) == []


def test_the_agent_is_asked_why_a_check_missed_and_the_user_sees_what_the_mended_one_drops(world):
    world.install()
    slipped(world, "npm ci", "thanks")
    check = switch_on(world, {"run": ["npm install", "npm ci"]})
    rule = world.json("check", "show", check)["rule"]
    session = slipped(world, "npm i zod", said := "no, use pnpm here")
    told = world.run("rule", "propose", PNPM, "--said", said, env=session.env)
    assert f"{check}: --run 'npm install' --run 'npm ci'\n  It does not catch the slip" in told
    assert "why it missed" in told

    lost = "It replaces the one that is on, and would no longer catch `npm ci` (1 past hit)."
    assert lost in add(session, rule, {"run": ["npm install", "npm i"]})
    assert session.hook("Stop")["user"].endswith(f"this one too. {lost} → /reflectd:keep")
    assert keep(session, "rule").endswith("stays as it is.") and "settled" in keep(session)
    assert session.runs("npm i zod") == "allow"
    add(session, rule, {"run": ["npm install", "npm i"]}), session.hook("Stop")
    keep(session)
    assert session.runs("npm i zod") == "deny" and checks(world) == [(check, True)]


def test_a_second_repeat_with_a_draft_is_one_line_and_its_yes_ends_the_seed(world):
    world.install()
    rule = world.json("rule", "add", PNPM)["id"]
    propose(corrected(world))
    session = corrected(world)
    assert propose(session)["recurrences"] == 2
    add(session, rule, NO_NPM)
    [line] = session.hook("Stop")["user"].splitlines()
    assert "(said again) Check: stop `npm install`" in line
    keep(session)
    assert world.seeds("active") == []
