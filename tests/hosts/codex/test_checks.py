import json
import os
from itertools import groupby

import pytest

from tests.checks.test_cases import CASES
from tests.harness.api import bash
from tests.harness.checks import BEFORE_COMMIT, LINT, NO_NPM, switch_on
from tests.harness.codex import Codex
from tests.harness.responses import function, patch, script, shell
from tests.harness.terminal import Claude

RULE = "Install packages with pnpm, because the lockfile is its own."
EDIT = ("*** Update File: src/cart.py", "@@", "-    return sum(items)", "+    return 0")
COMMIT = "git commit --dry-run"
BLOCKED = "Command blocked by PreToolUse hook"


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
    codex.api.on("The user accepts", accept, "Kept.")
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


def as_javascript(call, world):
    """Each file is put in place first, for Codex applies a patch only to what is there."""
    given = json.loads(json.dumps(call["tool_input"]).replace("/home/ada", str(world.home)))
    if call["tool_name"] == "Bash":
        return shell(given["command"])["input"]
    path, old = os.path.relpath(given["file_path"], world.project), given.get("old_string")
    new = [f"+{line}" for line in given.get("new_string", given.get("content")).splitlines()]
    if old is None:
        return patch(f"*** Add File: {path}", *new)["input"]
    file = world.project / path
    file.resolve().parent.mkdir(parents=True, exist_ok=True)
    file.resolve().write_text(f"{old}\n" * 3)
    gone = (f"-{line}" for line in old.splitlines())
    return patch(f"*** Update File: {path}", "@@", *gone, *new)["input"]


BY_CHECK = [list(cases) for _, cases in groupby(CASES, key=lambda case: case["check"])]


@pytest.mark.parametrize("cases", BY_CHECK, ids=lambda cases: cases[0]["name"])
def test_each_case_has_its_verdict_live_and_in_a_backtest(world, alone, cases):
    for program in ("npm", "pnpm", "sudo", "make"):
        world.script(program, "true")
    alone.install()
    check = switch_on(world, cases[0]["check"])
    # What one session owes would reach the next case, so those with steps get one each.
    sessions = [[case] for case in cases] if "needs" in cases[0]["check"] else [cases]
    live = {}
    for session in sessions:
        steps = [
            lambda _, case=case: script(
                "".join(as_javascript(call, world) for call in [*case["history"], case["call"]])
            )
            for case in session
        ]
        _, *results = alone.exec("go ahead", *steps, options=["--add-dir", world.home])
        for case, result in zip(session, results, strict=True):
            assert "verification failed" not in result.latest
            live[case["name"]] = "deny" if BLOCKED in result.latest else "allow"
    assert live == {case["name"]: case["expect"] for case in cases}

    result = world.json("check", "test", check, *alone.transcripts())
    assert len(result["hits"]) == list(live.values()).count("deny")
    assert result["calls"] == sum(len(case["history"]) + 1 for case in cases)
