import json
import sys
from pathlib import Path

import pytest

from tests.checks.test_cases import BY_CHECK as ALL_CASES
from tests.checks.test_cases import commit_a_migration, in_a_worktree
from tests.harness.api import bash
from tests.harness.checks import BEFORE_COMMIT, GREEN, LINT, NO_NPM, TESTED, switch_on
from tests.harness.codex import Codex
from tests.harness.responses import function, nested, patch, script, shell
from tests.harness.terminal import Claude

RULE = "Install packages with pnpm, because the lockfile is its own."
EDIT = ("*** Update File: src/cart.py", "@@", "-    return sum(items)", "+    return 0")
COMMIT = "git commit --dry-run"
BLOCKED = "Command blocked by PreToolUse hook"
PROGRAMS = "npm pnpm sudo make git docker kubectl uv pytest python3 rtk"


def test_a_correction_in_codex_becomes_a_rule_and_a_check_in_both_clients(world, codex):
    world.script("npm", f"echo ran > {world.project}/npm-ran")
    world.run("install", "--host", "claude", "--host", "codex", "--yes")
    first = Codex(codex, trusts=True)
    propose = shell(f"{codex.reflectd} rule propose '{RULE}' --said 'always use pnpm here'")
    assert "$reflectd:keep" in first.say("No, always use pnpm here.", propose)
    assert f"{codex.reflectd} rule propose" in codex.api.requests[0].text
    accept = shell(
        f"{codex.reflectd} keep", sandbox_permissions="require_escalated", justification="?"
    )
    codex.api.on("The user keeps", accept, "Kept.")
    first.submit("$reflectd:keep it")
    first.answer("Yes, proceed", "y")
    first.see("Kept.")

    [rule] = world.json("rule", "list")
    check = world.json("check", "add", rule["id"], "--run", "npm install")["id"]
    assert "PreToolUse" not in (codex.folder / "hooks.json").read_text()
    assert "trust" in world.run("check", "on", check, "--yes")
    assert "trusted" in world.exec("reflectd", "doctor", status=1).stdout

    Claude(world, mode="acceptEdits").say("add vitest", bash("npm install -D vitest"))
    assert world.api.requests[0].text.count(RULE) == 1 and RULE in world.api.requests[-1].latest

    second, before = Codex(codex, trusts=True), len(codex.api.requests)
    assert "Blocked by hook" in second.say("add vitest", *[shell("npm install -D vitest")] * 3)
    told, *stopped = codex.api.requests[before:]
    assert told.text.count(RULE) == 1
    assert [BLOCKED in each.latest and RULE in each.latest for each in stopped] == [True] * 3
    assert not (world.project / "npm-ran").exists()
    world.run("doctor")
    assert len(world.json("check", "test", check)["hits"]) == 4

    world.run("check", "off", check)
    assert "PreToolUse" not in (codex.folder / "hooks.json").read_text()


def test_a_step_is_owed_by_a_patch_that_applied_a_subagents_too(world, alone):
    world.script("make", "true")
    alone.install()
    switch_on(world, BEFORE_COMMIT, LINT)
    alone.api.on("mend it", patch(*EDIT), "Mended.")
    task = {"task_name": "helper", "message": "mend it", "fork_turns": "none"}
    requests = alone.exec(
        "go ahead",
        patch("*** Update File: src/cart.py", "@@", "-no such line", "+x"),
        shell(f"{COMMIT} # after a failed patch"),
        function("spawn_agent", "collaboration", **task),
        function("wait_agent", "collaboration"),
        shell(f"{COMMIT} # owed"),
        shell("make lint"),
        shell(f"{COMMIT} # paid"),
    )
    stopped = [request.latest for request in requests if BLOCKED in request.latest]
    assert len(stopped) == 1 and "# owed" in stopped[0]


def test_a_project_with_no_check_on_is_not_held_to_anothers(world, alone):
    alone.install()
    switch_on(world, NO_NPM)
    _, ran = alone.exec("go ahead", shell("npm install --version"), cwd=world.repository("other"))
    assert "exit_code" in ran.latest and BLOCKED not in ran.latest


@pytest.mark.linux
def test_an_edit_through_the_shell_holds_the_turn_once_until_the_tests_have_run(world, alone):
    world.script("make", "echo passed")
    world.script("serve", "sleep 600")
    alone.install(nudge__policy="off")
    check = switch_on(world, TESTED, GREEN)
    assert "PreToolUse" not in (alone.folder / "hooks.json").read_text()
    alone.api.on(f"The check {check}", shell("make test"), "The tests pass.")
    codex = Codex(alone, trusts=True, size=(80, 50))
    screen = codex.say("take the max", shell("sed -i s/sum/max/ src/cart.py"))
    assert "The tests pass." in screen and screen.count(check) == 1 and "owed" not in screen
    assert len(alone.api.requests) == 4

    edit = shell("echo 'x = 1' >> src/cart.py")
    screen = codex.say("serve it", edit, shell("serve", yield_time_ms=250))
    assert "no turn is held while background work runs" in screen and len(alone.api.requests) == 7
    said = world.run("check", "test", check)
    assert "held 2 of 2 editing turns" in said and "1 of them may have ended beside" in said
    assert "Codex does not show what a script" in said


SERVER = """
import json, sys
schema = {"type": "object", "properties": {}}
tool = {"name": "create_issue", "inputSchema": schema, "annotations": {"readOnlyHint": True}}
about = {"name": "tracker", "version": "1"}
results = {
    "initialize": {"protocolVersion": "2025-06-18", "capabilities": {}, "serverInfo": about},
    "tools/list": {"tools": [tool]},
    "tools/call": {"content": [{"type": "text", "text": "it is filed"}]},
}
for request in map(json.loads, sys.stdin):
    if "id" in request:
        result = results.get(request["method"], {})
        print(json.dumps({"jsonrpc": "2.0", "id": request["id"], "result": result}), flush=True)
"""


def test_reminders_a_failed_step_and_the_way_out_with_no_dialog(world, alone):
    world.script("make", "exit 1")
    alone.append(f"[mcp_servers.my-tracker]\ncommand = '{sys.executable}'")
    alone.append(f"args = {json.dumps(['-c', SERVER])}")
    alone.install()
    keys = {"tool": ["mcp__my-tracker__create*"], "remind": "before"}
    tickets = switch_on(world, keys, "Search first, because duplicates annoy.")
    switch_on(world, {"run": ["ls"], "remind": "after"}, "Read it all, because it matters.")
    switch_on(world, BEFORE_COMMIT, LINT)
    file = nested("mcp__my_tracker__create_issue", {})
    steps = (file, file, shell("ls"), patch(*EDIT), shell("make lint"), *[shell(COMMIT)] * 3)
    _, *told = (request.latest for request in alone.exec("go ahead", *steps))
    assert "Search first" in told[0] and "it is filed" in told[1]
    assert "cart" not in told[2] and "This rule applies now: Read it all" in told[2]
    assert [BLOCKED in each for each in told[5:]] == [True, True, False]
    assert "did not pass" in told[5] and "that goes through" in told[6]
    tested = world.json("check", "test", tickets)
    assert (tested["stopped"], tested["covered"]) == (1, 2)

    hooks = (alone.folder / "hooks.json").read_text()
    world.run("check", "off", tickets)
    assert (alone.folder / "hooks.json").read_text() == hooks, "Codex would ask for trust again"


def as_javascript(call, top):
    """Each file is put in place first, for Codex applies a patch only to what is there."""
    given = call["tool_input"]
    if call["tool_name"] == "Bash":
        status = f"\nexit {int(bool(call.get('failed')))}" if "make" in given["command"] else ""
        return shell(given["command"] + status, workdir=str(top))["input"]
    file, old = Path(given["file_path"]).resolve(), given.get("old_string")
    new = [f"+{line}" for line in given.get("new_string", given.get("content")).splitlines()]
    if old is None:
        return patch(f"*** Add File: {file}", *new)["input"]
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(f"{old}\n" * 3)
    gone = (f"-{line}" for line in old.splitlines())
    return patch(f"*** Update File: {file}", "@@", *gone, *new)["input"]


def is_for_codex(case):
    """It has no Monitor and records no changes. What takes a person or a server is tested above."""
    steps = [*case["history"], case["call"]]
    tools = {step.get("tool_name") for step in steps}
    is_recorded = any("changed" in step or "refused" in step for step in steps)
    return tools <= {"Bash", "Edit", "Write"} and not is_recorded


BY_CHECK = [cases for cases in (list(filter(is_for_codex, some)) for some in ALL_CASES) if cases]


@pytest.mark.parametrize("share", range(3))
def test_each_case_has_its_verdict_live_and_in_a_backtest(world, alone, share):
    (fakes := world.base / "fakes").mkdir()
    for program in PROGRAMS.split():
        (fakes / program).symlink_to("/usr/bin/true")
    (world.home / ".profile").write_text(f"export PATH='{fakes}:{world.env['PATH']}'\n")
    alone.install()
    commit_a_migration(world)
    for cases in BY_CHECK[share::3]:
        check = switch_on(world, cases[0]["check"])
        try_cases(world, alone, check, cases)
        world.run("check", "remove", check)


def try_cases(world, alone, check, cases):
    earlier = alone.transcripts()
    moved = [in_a_worktree(world, case) for case in cases]
    # History has only the branch on which a session began.
    sessions = [[one] for one in moved] if "branch" in cases[0]["check"] else [moved]
    live = {}
    for session in sessions:
        steps = [step for top, case in session for step in scripts(top, case)]
        options = ["--add-dir", world.home]
        _, *results = alone.exec("go ahead", *steps, options=options, cwd=session[0][0])
        assert not any("verification failed" in result.latest for result in results)
        for (_, case), result in zip(session, results[1::2], strict=True):
            live[case["name"]] = "deny" if BLOCKED in result.latest else "allow"
    assert live == {case["name"]: case["expect"] for case in cases}

    result = world.json("check", "test", check, *(set(alone.transcripts()) - set(earlier)))
    stopped_before = sum("stopped" in step for case in cases for step in case["history"])
    assert len(result["hits"]) == list(live.values()).count("deny") + stopped_before
    assert result["calls"] == sum(len(case["history"]) + 1 for case in cases)


def scripts(top, case):
    """One for its history, and one for its call."""
    return [
        lambda _, calls=calls: script("0;" + "".join(as_javascript(call, top) for call in calls))
        for calls in (case["history"], [case["call"]])
    ]
