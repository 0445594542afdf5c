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
    changed,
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


def test_an_edit_that_failed_or_was_refused_owes_nothing_and_a_step_that_did_pays_nothing(session):
    for outcome in ("failed", "refused"):
        session.edits(outcome=outcome)
        session.runs("sed -i s/a/b/ src/cart.py", outcome)
        assert session.runs(COMMIT) == "allow"
    session.writes(".git/COMMIT_MESSAGE", "x")
    assert session.runs(COMMIT) == "allow"
    for outcome in ("failed", "refused"):
        session.edits()
        session.runs("make lint", outcome)
        assert session.runs(f"{COMMIT} # {outcome}") == "deny" and "did not pass" in session.told
    session.runs("make lint")
    session.runs("sed -i s/a/b/ src/cart.py && make lint", "failed")
    assert session.runs(COMMIT) == "deny"


def test_a_call_with_no_result_yet_counts_as_a_success(session):
    session.edits(outcome=None)
    assert session.runs(COMMIT) == "deny"
    session.runs("make lint", outcome=None)
    assert session.runs(COMMIT) == "allow"


def test_what_is_owed_belongs_to_the_worktree_and_outlives_the_session(world, session):
    world.git("worktree", "add", "-q", tree := world.home / "fix")
    session.edits()
    session.runs("make lint", "failed")  # no hook comes after it in this session
    assert Checked(world, tree).runs(f"make lint && {COMMIT}") == "allow"
    assert Checked(world).runs(COMMIT) == "deny"
    world.run("daemon", "stop")
    assert Checked(world, tree).runs(COMMIT) == "allow"
    assert Checked(world, tree).runs(f"git -C {world.project} commit -m x") == "deny"
    Checked(world).runs("make lint")
    assert session.runs(COMMIT) == "allow"


def test_nothing_is_owed_for_a_file_that_git_ignores(world, session):
    (world.project / ".gitignore").write_text("*.log\nbuild/\n!keep.log\n")
    (world.project / "src/.gitignore").write_text("/gen.py\n")
    (world.project / ".git/info/exclude").write_text("notes.md\n")
    (world.home / ".gitconfig").write_text("[core]\n\texcludesFile = ~/ignored\n")
    (world.home / "ignored").write_text("*.swp\n")
    (world.project / "forced.log").touch()
    world.git("add", "--force", "forced.log")
    names = ("a.log", "build/keep.log", "src/gen.py", "notes.md", "a.swp")
    for name in (*names, "keep.log", "gen.py", "forced.log"):
        session.runs(f"make lint && echo x > {name}")
        is_ignored = world.exec("git", "check-ignore", name, status=None).returncode == 0
        assert is_ignored == (name in names)
        assert session.runs(COMMIT + name) == ("allow" if is_ignored else "deny"), name


def test_tidying_up_owes_nothing_and_removing_a_folder_of_code_does(world):
    (world.project / ".gitignore").write_text("build/\ndist/\n*.egg-info/\n__pycache__/\n")
    keys = {"run": ["git commit"], "needs": ["make lint"], "needs_edit": ["tests/"]}
    switch_on(world, keys | {"since": ["*", "!tests/"]})
    session = Checked(world)
    tidy = ("rm -rf {build,dist} *.egg-info a.log", "mv build /tmp", "make lint > out; rm out")
    for command in tidy:
        assert session.runs(f"{command}; {COMMIT}") == "allow", command
    assert session.runs(f"rm -r src tests/__pycache__; make lint; {COMMIT}") == "deny"

    switch_on(world, {"run": ["git push"], "needs": ["tox"], "since": ["*.py"]}, LINT)
    assert session.runs("rm -r src; git push") == "deny"


def test_a_step_pays_nothing_at_another_sessions_dialog_or_once_it_fails_in_the_background(session):
    world = session.world
    session.edits()
    session.runs("make lint", outcome=None)
    other = Checked(world)
    assert other.runs(COMMIT) == "deny"
    other.runs("make lint", details={"backgroundTaskId": "b1"})
    news = f"<task-notification><tool-use-id>{other.last_call}</tool-use-id><status>failed</status>"
    assert other.runs(COMMIT) == "allow"
    queued = {"type": "queue-operation", "operation": "enqueue", "content": news}
    other.path.write_text(f"{other.path.read_text()}{json.dumps(queued)}\n")
    assert other.runs(COMMIT) == "deny"
    assert world.json("check", "test", "before-git-commit", session.path)["unseen"] == 1


def test_a_pattern_of_sed_is_stopped_only_if_it_surely_adds_a_match(world):
    switch_on(world, {"text": r"print\("})
    session, rewrite = Checked(world), "sed -i '2s/.*/print(1)/' src/cart.py"
    assert session.runs(rewrite) == "deny"
    (world.project / "src/cart.py").write_text("a = 1\nprint(a)\n")
    assert session.runs(rewrite) == "allow"
    assert session.runs("sed -i 's/a = 1/print(1)/' src/cart.py") == "deny"


def test_a_new_worktree_is_not_on_the_branch_of_the_old(world):
    switch_on(world, {"run": ["git commit"], "branch": ["master"]})
    session, add = Checked(world), "git worktree add -b fix .trees/fix"
    assert session.runs(f"{add} && cd .trees/fix && {COMMIT}") == "allow"
    assert session.runs(f"{add} && {COMMIT}") == "deny"


def test_with_no_dialog_a_third_try_passes_once_the_step_was_tried(world, session):
    world.install()
    session.hook_env["CLAUDE_CODE_SESSION_ATTENDED"] = "0"
    session.edits()
    assert [session.runs(f"{COMMIT} # a") for _ in range(3)] == ["deny"] * 3
    session.runs("make lint", "failed")
    assert [session.runs(COMMIT) for _ in range(3)] == ["deny", "deny", "allow"]
    eventually(lambda: "not watching" in world.stored(), "the notice")
    assert "though `make lint` has not passed" in Checked(world).start()["user"]


def test_a_command_elsewhere_is_judged_only_by_the_users_own_checks(world):
    switch_on(world, NO_NPM)
    switch_on(
        world, {"run": ["pip install"]}, "Install with uv, for it is fast.", "--scope", "user"
    )
    session = Checked(world)
    for place in ("cd /srv &&", "cd .. &&", "env -C /srv", 'cd "$(mktemp -d)";', "d=/srv; cd $d;"):
        assert session.runs(f"{place} npm install") == "allow", place
        assert session.runs(f"{place} pip install x") == "deny", place
    for place in ("(cd /srv);", "cd /srv; cd -;", 'cd "$(git rev-parse --show-toplevel)"/src;'):
        assert session.runs(f"{place} npm install") == "deny", place


def test_existing_goes_by_what_is_committed_and_without_git_by_the_session(world):
    switch_on(world, {"edit": ["src/"], "existing": True})
    session = Checked(world)
    (world.project / "src/new.py").write_text("a\n")
    world.git("add", "src")
    assert (session.edits("src/new.py"), session.edits("src/cart.py")) == ("allow", "deny")
    assert session.runs("sed -i s/a/b/ src/*.py") == "deny"
    assert session.runs("cp /srv/new/*.py src/") == "allow"
    world.git("commit", "-m", "New")
    assert session.edits("src/new.py") == "deny"

    world.run("daemon", "stop")
    world.script("git", "exec sleep 600")
    assert session.writes("src/own.py", "a\n") == "allow"
    (world.project / "src/own.py").write_text("a\n")
    assert (session.edits("src/own.py"), session.edits("src/cart.py", "b")) == ("allow", "deny")


def test_a_reminder_after_a_call_stops_nothing_and_starts_afresh(world):
    world.install()
    switch_on(world, {"run": ["git push"], "remind": "after"})
    session = Checked(world)
    session.runs("git push", "refused")
    assert session.runs("git push") == "allow" and PNPM in session.told and not session.shown
    world.run("daemon", "stop")
    assert session.runs("git push") == "allow" and not session.told
    session.hook("SessionStart", source="compact")
    for reminded in (session, Checked(world)):
        assert reminded.runs("git push") == "allow" and PNPM in reminded.told


def test_a_ban_that_an_inline_script_broke_is_told_once_to_the_agent_and_the_user(world):
    world.install(nudge__policy="off")
    files = switch_on(world, {"edit": ["gen/"]})
    text = switch_on(world, {"text": r"print\("}, "Never print, because we have a logger.")
    session, api = Checked(world), world.project / "gen/api.py"
    session.prompt()
    for command in ("make generate", "python3 tools/gen.py", "sed -i s/a/b/ src/api.proto"):
        session.runs(command, details=changed(api, new="print(1)"))
    for command in (
        "python3 -c 'import schema' && make generate",
        "sed -i s/a/b/ src/api.py && make generate",
        "make generate && python3 -c 'open(\"gen/api.py\").read()'",
        "node -r dotenv/config gen.js",
    ):
        session.runs(command, details=changed(api))
    assert session.ends() == {}

    session.prompt()
    session.runs("uv run python - <<'EOF'\nrewrite()\nEOF\npytest", details=changed(api))
    assert session.runs("ls") == "allow"
    assert "gen/api.py" in session.told and PNPM in session.told and files in session.shown
    assert session.ends() == {}

    session.prompt()
    cart = world.project / "src/cart.py"
    session.runs("node -e 'rewrite()'", details=changed(cart, "print(1)", "print(2)"))
    session.runs("node -e 'rewrite()'", details=changed(cart, new="print(2)"))
    assert text in session.ends()["model"]
    assert session.ends(stop_hook_active=True) == {} and session.runs("ls") and not session.told
    tested = world.json("check", "test", text)
    assert (tested["stopped"], tested["told_afterwards"]) == (1, 1)

    session.hook_env["CLAUDE_CODE_SESSION_ATTENDED"] = "0"
    session.runs("ruby -e rewrite", details=changed(api))
    session.hook("SessionEnd", session.hook_env)
    eventually(lambda: "in an earlier session" in world.stored(), "the notice")
    assert f"changed gen/api.py against the check {files}" in Checked(world).start()["user"]


def test_a_stopped_call_has_done_nothing(world, session):
    switch_on(world, {"edit": ["*.lock"]}, "Never edit a lockfile, because tools write it.")
    assert (session.edits("a.lock"), session.runs(COMMIT)) == ("deny", "allow")
    session.edits()
    assert [session.runs(f"{COMMIT} && make lint") for _ in range(2)] == ["deny", "deny"]


def test_two_checks_make_no_trap(world, session):
    switch_on(world, {"run": ["make"]}, "Never run make, because it is being replaced.")
    session.edits()
    session.hook_env["CLAUDE_CODE_SESSION_ATTENDED"] = "0"
    assert session.runs("make lint") == "deny"
    assert [session.runs(COMMIT) for _ in range(3)] == ["deny", "deny", "allow"]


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
    switch_on(world, BEFORE_COMMIT, LINT)
    assert (
        session.runs(f"echo > {'a/' * 1900}b; echo > {'a/' * 20_000}b; git checkout -=") == "allow"
    )
    assert not session.shown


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


@pytest.mark.linux
@pytest.mark.cold_daemon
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
