"""Checks at the end of a turn."""

import os
import signal
import threading

import pytest

from reflectd.system import daemon_client, files
from tests.harness.checks import GREEN, TESTED, Checked, call_hooks, long_history, switch_on
from tests.harness.session import Session
from tests.harness.world import eventually

CHECK = "end-make-test"
SERVER = [{"id": "b1", "type": "shell", "status": "running"}]


@pytest.fixture
def session(world):
    world.install(nudge__policy="off")
    switch_on(world, TESTED, GREEN)
    session = Checked(world)
    session.start()
    session.prompt()
    return session


def kill_the_daemon(world):
    os.kill(world.daemon_pid, signal.SIGKILL)
    eventually(lambda: not files.is_locked(daemon_client.lock_path()), "its end")


def test_all_that_is_owed_comes_in_one_line_and_no_hook_runs_per_call(world, session):
    keys = {"at": "end", "needs_edit": ["tests/"], "needs": ["ruff check | make lint"]}
    other = switch_on(world, keys, "Add a test with each change, because it lasts.")
    assert call_hooks(world) == []
    session.runs("sed -i s/a/b/ src/cart.py")
    [(whom, told)] = session.ends().items()
    assert whom == "model" and "\n" not in told
    for part in (CHECK, GREEN, "`make test`", other, "`ruff check` or `make lint`", "`tests/`"):
        assert part in told


def test_it_is_held_once_though_the_daemon_dies_and_the_user_hears_the_rest_once(world, session):
    session.edits()
    assert CHECK in session.ends()["model"]
    kill_the_daemon(world)
    for path in world.data.glob("projects/*/checks/sessions/*.json"):
        path.unlink()  # as if it had died before it saved anything
    session.edits()
    assert session.ends() == {"user": f"reflectd: still owed: `make test` ({CHECK})"}
    assert session.ends(stop_hook_active=True) == {}
    assert session.turn() == {}
    session.prompt(), session.edits()
    assert CHECK in session.ends()["model"]


def test_a_nudge_waits_for_the_next_turn(world, session):
    world.configure(nudge__policy="every-turn")
    session.edits()
    assert "reflect " not in session.ends()["model"].replace("reflectd", "")
    session.runs("make test")
    assert session.ends(stop_hook_active=True) == {} and session.status["nudges"] == 0
    assert "model" in session.turn() and session.status["nudges"] == 1


def test_it_is_never_held_after_an_interrupt_for_a_subagent_or_with_nobody_there(session):
    session.edits()
    assert session.ends(agent_id="a1") == {}
    assert session.hook("Stop", {"CLAUDE_CODE_SESSION_ATTENDED": "0"}) == {}
    session.row("user", "[Request interrupted by user]")
    assert session.ends() == {}


def test_it_waits_for_background_work_and_a_subagents_edit_counts(world, session):
    session.hook("SubagentStart", agent_id="a1", agent_type="general-purpose")  # and never stops
    subagent = Session(world)
    subagent.path = session.path.with_suffix("") / "subagents/agent-a1.jsonl"
    subagent.path.parent.mkdir(parents=True)
    subagent.call("Write", file_path=str(world.project / "a.py"), content="")
    for _ in range(2):
        assert session.ends(background_tasks=[{"type": "subagent", "status": "running"}]) == {}
        session.prompt("how is it going")
    assert "no turn is held while background" in session.ends(background_tasks=SERVER)["user"]
    assert session.ends(background_tasks=SERVER) == {}
    assert CHECK in session.ends()["model"]


def test_it_waits_for_the_rows_that_the_client_has_yet_to_write(session):
    session.edits()

    def catch_up():
        session.call("Bash", command="make test")
        session.answer("All green.")

    payload = session.payload("Stop", last_assistant_message="All green.")
    hook = session.world.spawn(*session.world.hook_command, stdin=-1, env=session.hook_env)
    threading.Timer(0.03, catch_up).start()
    assert hook.communicate(payload.encode())[0] == b""


def test_a_long_past_owes_nothing_and_hides_nothing(world, session):
    long_history(session, 30)
    assert session.turn() == {}
    session.prompt(), session.edits()
    assert CHECK in session.ends()["model"]


def test_it_holds_only_on_its_branches_and_while_recording_is_paused(world, session):
    world.run("check", "off", CHECK)
    check = switch_on(world, {"at": "end", "branch": ["release/*"]}, "Bump the version, always.")
    session.edits()
    assert session.ends() == {}
    world.git("switch", "-c", "release/2")
    world.git("worktree", "add", "-q", tree := world.home / "fix")
    session.prompt(), session.edits(tree / "a.py")
    assert session.ends() == {}
    (world.project / ".reflectd.toml").write_text("enabled = false\n")
    session.prompt(), session.edits()
    assert check in session.ends()["model"]


def test_an_end_that_no_daemon_judged_is_told_of(world, session):
    eventually(lambda: list(world.data.glob("told-of-outage/*.ends")), "the mark")
    os.kill(world.daemon_pid, signal.SIGSTOP)
    hurried = {"REFLECTD_HOOK_SECONDS": "0.2", "REFLECTD_START_SECONDS": "0.2"}
    replies = [
        world.exec(*world.hook_command, stdin=one.payload("Stop"), env=hurried).stdout
        for one in (session, session, Session(world))
    ]
    assert "this turn's end went unchecked" in replies[0] and replies[1:] == ["", ""]


def test_report_says_what_came_of_each_check(world, session):
    lint = switch_on(world, {"run": ["git commit"], "needs": ["make lint"]})
    ban = switch_on(world, {"run": ["npm"]}, "Never run npm, because we use pnpm.")
    session.edits()
    for command in ("git commit", "git commit", "make lint", "git commit", "npm ci"):
        session.runs(command)
    session.ends(), session.runs("make test"), session.ends(stop_hook_active=True)
    session.prompt(), session.edits()
    for command in ("npm ci -a", "npm ci -a", "npm ci -a", "git commit -a"):
        session.runs(command)
    session.ends(), session.ends(stop_hook_active=True)

    def counts():
        keys = ("followed", "ignored", "asked")
        return {c["id"]: [c[key] for key in keys] for c in world.json("report")["checks"]}

    expected = {CHECK: [1, 1, 0], lint: [1, 1, 0], ban: [1, 0, 1]}
    eventually(lambda: counts() == expected, counts)
    screen = world.run("report")
    assert f"2  {CHECK}, 1 followed, 1 not followed\n" in screen and "2 turns held" in screen
    assert f"{ban}, 1 followed, 1 put to you\n" in screen
