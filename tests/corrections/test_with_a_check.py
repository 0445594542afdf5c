"""A proposal comes with its check, and one yes takes both."""

import pytest

from reflectd.checks import trying
from reflectd.corrections import draft_check
from reflectd.sessions.context import Context
from reflectd.store import projects
from reflectd.system import files
from tests.corrections.test_propose import corrected, keep, propose, rules
from tests.harness.checks import BEFORE_COMMIT, NO_NPM, PNPM, Checked, flags, switch_on
from tests.harness.world import eventually

LINT = "Run `make lint` before each commit."
SAID = "always run make lint before you commit"
CHECK = "Check: stop `git commit` until `make lint` has run"
LINE = f"reflectd: “{LINT}” {CHECK}; 1 of 1 past commit, this one too. → /reflectd:keep"


def slipped(world, command="git commit -am Tax", said=SAID):
    session = Checked(world)
    session.prompt("add the tax")
    session.edits(), session.runs(command)
    session.prompt(said)
    return session


def add(session, subject, keys=BEFORE_COMMIT):
    return session.world.run("check", "add", subject, *flags(keys), env=session.env)


def offered(world):
    session = slipped(world)
    proposal = propose(session, LINT, said=SAID)["seed"]
    add(session, proposal)
    return session, proposal


def checks(world):
    return [(check["id"], check["on"]) for check in world.json("check", "list")]


def test_the_reply_shows_how_and_the_draft_is_tried_on_the_slip_and_on_history(world):
    world.install()
    past = Checked(world)
    past.prompt("earlier work")
    past.edits(), past.runs("make lint && git commit -m One")
    past.edits(), past.runs("git commit -m Two")
    session = slipped(world)
    told = world.run("rule", "propose", LINT, "--said", SAID, env=session.env)
    [proposal] = (seed["id"] for seed in world.seeds())
    assert f"reflectd check add {proposal} " in told and len(told.splitlines()) < 15

    told = add(session, proposal)
    assert "It would have stopped 2 of 3 `git commit` calls" in told
    assert "It catches the slip that was just corrected: git commit -am Tax" in told
    assert session.hook("Stop") == {
        "user": LINE.replace("1 of 1 past commit", "2 of 3 past commits")
    }
    assert world.git("status", "--porcelain") == "" and "gone" not in world.run("check", "list")

    kept = keep(session)
    assert "to CLAUDE.md, under Tooling" in kept and "before-git-commit is on" in kept
    [check] = world.json("check", "list")
    assert (check["rule"], check["says"]) == (world.json("rule", "list")[0]["id"], LINT)
    assert session.turn() == {} and "git commit -m Two" not in world.stored()
    later = Checked(world)
    assert (later.edits(), later.runs("git commit -m Fee")) == ("allow", "deny")


def test_a_draft_that_misses_the_slip_says_so_and_gives_way_to_the_mended_one(world):
    world.install()
    session = slipped(world, "npm ci", "use pnpm here")
    session.runs("npm i zod")
    session.prompt("no, use pnpm here")
    session.runs("npm install --dry-run")  # after the correction, so it is not the slip
    proposal = propose(session)["seed"]
    assert "It does not catch the slip" in add(session, proposal, NO_NPM)
    assert "but did earlier in this session: npm ci" in add(session, proposal, {"run": "npm ci"})
    mended = world.json("check", "add", proposal, "--run=npm i", env=session.env)
    assert (mended["catches_slip"], mended["proposal"]) == (True, proposal)
    assert session.hook("Stop")["user"] == (
        f"reflectd: “{PNPM}” Check: stop `npm ci`; 1 past call. "
        "Check: stop `npm i`; 1 past call, this one too. → /reflectd:keep"
    )


def test_a_rejected_call_is_the_slip(world):
    session = Checked(world)
    session.prompt("add zod")
    session.reject("no, use pnpm here", command="npm install zod")
    assert "catches the slip" in add(session, propose(session)["seed"], NO_NPM)


def test_keep_rule_leaves_the_check_out_for_good(world):
    world.install()
    session, _ = offered(world)
    assert session.hook("Stop") == {"user": LINE}
    assert "The check is left out" in keep(session, "rule")
    assert "settled" in keep(session) and session.turn() == {}
    assert "Left off, as you decided" in world.run("check", "on", "--all", "--yes")
    assert rules(world) == [(LINT, "project")] and world.git("status", "-s") == "?? CLAUDE.md\n"


@pytest.mark.parametrize("scope", ["private", "user"])
def test_the_check_takes_the_scope_that_the_rule_is_kept_in(world, scope):
    world.install()
    session, _ = offered(world)
    session.hook("Stop")
    assert "my-before-git-commit is on" in keep(session, scope)
    assert [(check["scope"], check["on"]) for check in world.json("check", "list")] == [
        (scope, True)
    ]
    assert world.git("status", "--porcelain") == ""


def test_a_draft_that_changed_after_its_line_is_shown_and_not_switched_on(world):
    world.install()
    session, proposal = offered(world)
    session.hook("Stop")
    add(session, proposal, BEFORE_COMMIT | {"needs": ["true"]})
    told = keep(session)
    assert "Added" in told and "had not seen" in told and "until `true` has run" in told
    assert checks(world) == [("before-git-commit", False)]
    assert "before-git-commit is on" in keep(session)


def test_another_session_is_shown_the_check_before_its_keep_takes_it(world):
    world.install()
    _, proposal = offered(world)
    other = Checked(world)
    assert "had not seen" in keep(other, proposal) and checks(world) == [
        ("before-git-commit", False)
    ]
    assert "before-git-commit is on" in keep(other)


def test_an_offer_that_no_turns_end_showed_comes_whole_in_the_next_session(world):
    world.install()
    session, proposal = offered(world)
    session.hook("SessionEnd")
    later = Checked(world)
    assert later.start()["user"] == f"{LINE} {proposal}"
    assert "before-git-commit is on" in keep(later, proposal)


def test_a_draft_stays_off_until_its_backtest_has_finished_and_been_shown(world, monkeypatch):
    world.install()
    session = slipped(world)
    proposal = propose(session, LINT, said=SAID)["seed"]
    monkeypatch.setattr(trying, "SECONDS", 0)
    monkeypatch.setenv("CLAUDE_CODE_SESSION_ID", session.id)
    with files.lock(trying.lock_path(projects.find())):
        assert draft_check.add(Context.here(), proposal, BEFORE_COMMIT).tried.backtest is None
        assert f"{CHECK}; its backtest has not finished." in session.hook("Stop")["user"]
        assert session.turn() == {}
        assert "its backtest has not finished" in keep(session)
        assert rules(world) == [(LINT, "project")] and "settled" in keep(session)
    eventually(lambda: '"is_finished": true' in world.stored())
    assert checks(world) == [("before-git-commit", False)]
    assert "until `make lint` has run; 1 of 1 past commit." in session.turn()["user"]
    assert "before-git-commit is on" in keep(session)


def test_a_draft_leaves_with_its_rejected_proposal_and_comes_back_with_it(world):
    session, proposal = offered(world)
    assert "git commit -am Tax" in world.run("seed", "show", proposal)
    world.run("seed", "archive", proposal)
    assert checks(world) == [] and "git commit -am Tax" not in world.stored()
    assert "turned" in world.refusal("check", "add", proposal, "--run=x", env=session.env)
    world.run("seed", "restore", proposal)
    assert "reflectd check on before-git-commit" in world.run("rule", "accept", proposal)
    assert checks(world) == [("before-git-commit", False)]


def test_a_check_for_another_rule_does_not_take_a_proposals_draft_over(world):
    _, proposal = offered(world)
    other = world.json("rule", "add", "Run the tests before you commit.")["id"]
    world.run("check", "add", other, "--run=git commit", "--needs=make test")
    assert len(checks(world)) == 2 and CHECK in world.run("seed", "show", proposal)


def test_a_reversal_ends_the_old_rules_check_with_the_same_yes(world):
    world.install()
    switch_on(world, NO_NPM)
    said = "we are back on npm now"
    session = slipped(world, "pnpm add zod", said)
    new = ("Install packages with npm.", "--said", said, "--replace", "install packages with pnpm")
    assert "no-npm-install: --run 'npm install'" in world.run(
        "rule", "propose", *new, env=session.env
    )
    add(session, world.seeds()[0]["id"], {"run": "pnpm"})
    assert "its check goes off: stop `npm install`)" in session.hook("Stop")["user"]
    keep(session)
    assert (session.runs("npm install"), session.runs("pnpm add zod")) == ("allow", "deny")


def test_no_hit_from_a_session_with_excluded_work_is_stored_or_sent(world):
    (secret := world.project / "client").mkdir()
    world.configure(projects__exclude=[str(secret)])
    past = Checked(world)
    past.prompt("the client's work")
    past.runs("npm install --prefix client/zebra")
    rule = world.json("rule", "add", PNPM)["id"]
    agent = corrected(world)
    told = add(agent, rule, NO_NPM) + world.run("check", "test", "no-npm", env=agent.env)
    assert "stopped 1 call" in told and "zebra" not in told + world.stored()


def test_a_second_keep_takes_the_proposal_of_the_turn_before(world):
    world.install()
    session, _ = offered(world)
    session.hook("Stop")
    session.prompt("no, use pnpm here")
    propose(session), session.hook("Stop")
    first = keep(session)
    assert first.endswith(LINE.replace("reflectd:", "\nAnother waits:", 1))
    assert rules(world) == [(PNPM, "project")]
    second = keep(session)
    assert "before-git-commit is on" in second and "Another" not in second
    assert len(rules(world)) == 2 and "settled" in keep(session)


def test_a_draft_for_another_part_of_the_rule_stays_though_it_misses_the_slip(world):
    session = slipped(world, "npm install", "no, use pnpm here")
    proposal = propose(session)["seed"]
    add(session, proposal, {"edit": "package-lock.json"}), add(session, proposal, NO_NPM)
    assert len(checks(world)) == 2


def test_a_proposal_and_its_draft_have_the_scope_that_the_rule_would(world):
    session, proposal = offered(world)
    propose(session, LINT, "--scope", "private", said=SAID)
    assert [check["scope"] for check in world.json("check", "list")] == ["private"]

    old = world.json("rule", "add", PNPM, "--scope", "user")["id"]
    proposal = propose(session, "Install packages with npm.", "--replace", old, said=SAID)["seed"]
    assert world.json("seed", "show", proposal)["scope"] == "user"


def test_a_broken_record_of_backtests_is_named_and_costs_only_the_check(world):
    world.install()
    session, _ = offered(world)
    next(world.data.rglob("trials.json")).write_text("{")
    assert f"{CHECK}; not tried on history." in session.hook("Stop")["user"]
    assert "it has no backtest" in keep(session) and rules(world) == [(LINT, "project")]
    assert "trials.json" in world.json("status")["problems"][0]


def test_what_rule_accept_prints_in_the_agents_shell_shows_the_user_no_check(world):
    world.install()
    session, _ = offered(world)
    assert "Check:" not in world.refusal("rule", "accept", env=session.env)
    assert "had not seen" in keep(session) and checks(world) == [("before-git-commit", False)]
