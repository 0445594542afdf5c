"""The hook's verdicts over the course of a session."""

import json
import os
import signal
from datetime import UTC, datetime
from pathlib import Path

import pytest

from reflectd.checks import health
from reflectd.store import activity, projects
from reflectd.system import daemon_client, files
from tests.harness.checks import (
    BEFORE_COMMIT,
    LINT,
    NO_NPM,
    PNPM,
    Checked,
    hook_command,
    long_history,
    switch_on,
)
from tests.harness.session import Session
from tests.harness.world import eventually

COMMIT = "git commit -m x"


@pytest.fixture
def session(world):
    switch_on(world, BEFORE_COMMIT, LINT)
    return Checked(world)


def counted(world):
    logged = activity.since(projects.find(world.project), datetime(2000, 1, 1, tzinfo=UTC))
    return [each.what for each in logged if each.what in ("stopped", "asked")]


def test_a_stop_tells_the_agent_what_to_do_and_the_user_how_to_switch_it_off(session):
    session.edits()
    assert session.runs(COMMIT) == "deny"
    assert session.told == f"Stopped by this rule: {LINT}\nRun `make lint` first, then try again."
    assert "reflectd check off before-git-commit" in session.shown


def test_an_edit_that_failed_or_was_refused_owes_nothing_and_a_step_that_did_is_paid(session):
    for outcome in ("failed", "refused"):
        session.edits(outcome=outcome)
        assert session.runs(COMMIT) == "allow"
    for outcome in ("failed", "refused"):
        session.edits()
        session.runs("make lint", outcome)
        assert session.runs(COMMIT) == "allow"
    session.writes(".git/COMMIT_MESSAGE", "x")
    assert session.runs(COMMIT) == "allow"
    session.edits(outcome=None)
    assert session.runs(COMMIT) == "deny"
    assert Checked(session.world).runs(COMMIT) == "allow"


def test_a_stopped_call_has_done_nothing(world, session):
    switch_on(world, {"edit": ["*.lock"]}, "Never edit a lockfile, because tools write it.")
    assert (session.edits("a.lock"), session.runs(COMMIT)) == ("deny", "allow")
    session.edits()
    assert [session.runs(f"{COMMIT} && make lint") for _ in range(2)] == ["deny", "deny"]


def test_two_checks_make_no_trap(world, session):
    switch_on(world, {"run": ["make"]}, "Never run make, because it is being replaced.")
    session.edits()
    assert (session.runs("make lint"), session.runs(COMMIT)) == ("deny", "allow")


def test_the_second_repeat_goes_to_the_user_and_the_next_is_stopped_again(world):
    switch_on(world, NO_NPM)
    session = Checked(world)
    assert [session.runs(f"npm install {name}") for name in "abc"] == ["deny"] * 3
    assert [session.runs("npm install a", agent_id=name) for name in "xy"] == ["deny"] * 2
    assert session.runs("npm install a") == "deny" and "will be asked" in session.told
    assert session.runs("npm install a") == "ask" and PNPM in session.told
    assert session.runs("npm install a") == "deny"
    eventually(lambda: counted(world) == [*["stopped"] * 6, "asked", "stopped"], "the counts")


def test_with_nobody_to_ask_it_stays_stopped_and_the_agent_is_to_report_that(world):
    switch_on(world, NO_NPM)
    session = Checked(world)
    session.hook_env["CLAUDE_CODE_SESSION_ATTENDED"] = "0"
    assert [session.runs("npm install") for _ in range(4)] == ["deny"] * 4
    assert "report that it was stopped" in session.told


def test_stops_that_were_each_obeyed_never_add_up_to_a_dialog(session):
    for _ in range(3):
        session.edits()
        assert session.runs(COMMIT) == "deny"
        assert session.runs(f"make lint && {COMMIT}") == "allow"


def test_what_is_owed_survives_a_restart_a_compaction_and_a_resume(world, session):
    world.install()
    session.edits()
    session.path.unlink()
    world.run("daemon", "stop")
    session.hook("PreCompact"), session.hook("SessionStart", source="compact")
    session.hook("SessionEnd"), session.hook("SessionStart", source="resume")
    assert session.runs(COMMIT) == "deny"
    session.runs("make lint")
    os.kill(world.daemon_pid, signal.SIGKILL)
    eventually(lambda: not files.is_locked(daemon_client.lock_path()), "its end")
    assert session.runs(COMMIT) == "allow"


def test_calls_that_the_hook_never_saw_count_as_well(world):
    session = Checked(world)
    long_history(session, 4)
    switch_on(world, BEFORE_COMMIT, LINT)
    assert session.runs(COMMIT) == "deny"
    session.call("Bash", command="make lint")
    assert session.runs(COMMIT) == "allow"

    subagent = Session(world)
    subagent.path = session.path.with_suffix("") / "subagents/agent-a1.jsonl"
    subagent.path.parent.mkdir(parents=True)
    subagent.call("Write", file_path=str(world.project / "a.py"), content="")
    assert session.runs(COMMIT) == "deny"


def test_a_step_that_is_written_down_and_has_not_run_yet_pays_nothing(session):
    session.edits()
    later = {"type": "tool_use", "id": "later", "name": "Bash", "input": {"command": "make lint"}}
    session.row("assistant", [later])
    assert session.runs(COMMIT) == "deny"


def test_text_is_counted_in_the_whole_file(world):
    switch_on(world, {"text": r"^print\(|console\.log"})
    session, file = Checked(world), world.project / "a.py"
    file.write_bytes(b"print(1)\r\nconsole.warn(2)\r\nx = show(3)\r\n")
    assert session.writes("a.py", "print(4)\n") == "allow"
    assert session.writes("a.py", "print(4)\nprint(5)\n") == "deny"
    assert session.edits("a.py", "warn", "log") == "deny"
    assert session.edits("a.py", "show(3)", "print(3)") == "allow"
    assert session.edits("a.py", "print(1)\nconsole", "console") == "allow"
    assert session.writes("../outside.py", "print(1)") == "allow"

    cells = [{"id": "c1", "source": ["print(1)\n"]}, {"id": "c2", "source": "x"}]
    (notebook := world.project / "a.ipynb").write_text(json.dumps({"cells": cells}))
    given = {"notebook_path": str(notebook), "new_source": "print(2)"}
    verdicts = [session.tries("NotebookEdit", given | {"cell_id": cell}) for cell in ("c1", "c2")]
    assert verdicts == ["allow", "deny"]


def test_a_file_goes_by_where_it_really_is_and_the_session_by_where_it_began(world):
    switch_on(world, {"edit": ["src/generated/", "*.lock"]})
    session = Checked(world)
    (world.project / "src/generated").mkdir()
    (world.project / "gen").symlink_to("src/generated")
    (world.project / "away").symlink_to(world.home)
    assert (session.edits("gen/a.py"), session.edits("away/a.lock")) == ("deny", "allow")
    session.cwd = world.repository("shop/vendor/lib")
    assert (session.edits("a.lock"), session.edits("src/generated/a.py")) == ("deny", "allow")


def test_no_glob_and_no_regular_expression_can_hang_the_daemon(world):
    switch_on(world, {"edit": ["*a" * 30 + "*b", "*.txt"], "text": "(a+)+$"})
    session = Checked(world)
    assert session.writes("a" * 200, "a") == "allow"
    assert session.writes("a.txt", "a" * 500_000 + "!") == "allow"


def test_a_call_that_cannot_be_judged_goes_through_and_status_says_so(world):
    switch_on(world, NO_NPM)
    session = Checked(world)
    assert session.runs("echo " + "$(" * 500 + "npm install" + ")" * 500) == "allow"
    assert "this call went through unchecked: it was too long" in session.shown
    project = projects.find(world.project)
    [problem] = eventually(lambda: health.problems(project), "the problem")
    assert "a call went through unchecked just now" in problem

    os.kill(world.daemon_pid, signal.SIGSTOP)
    payload = session.call_payload("Bash", {"command": "npm install"})
    hurried = {"REFLECTD_HOOK_SECONDS": "0.2"}
    reply = world.exec(*hook_command(world), stdin=payload, env=hurried).stdout
    assert "went through unchecked" in reply and "permissionDecision" not in reply
    assert "the daemon did not answer" in health.problems(project)[-1]


def test_with_a_full_disk_the_checks_go_on_in_memory(world, disk):
    switch_on(world, BEFORE_COMMIT, LINT)
    session = Checked(world)
    session.runs("ls")
    disk.fill()
    session.edits()
    assert [session.runs(COMMIT) for _ in range(3)] == ["deny", "deny", "ask"]


def test_a_daemon_with_no_check_on_loads_no_parser(world):
    world.install()
    folder = world.project / ".reflectd/checks"
    folder.mkdir(parents=True)
    (folder / "off.toml").write_text('says = "A."\nedit = ["*.ts"]\ntext = "x"\n')
    session = Checked(world)
    assert "new check" in session.start()["user"]
    session.hook("PreToolUse", tool_name="Bash", tool_input={"command": "ls"})
    session.turn()
    loaded = Path(f"/proc/{world.daemon_pid}/maps").read_text()
    assert "pydantic_core" in loaded and "tree_sitter" not in loaded and "_re2" not in loaded
