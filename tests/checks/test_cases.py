"""The same calls get the same verdicts from the hooks and from a backtest."""

import json
import shutil
from itertools import groupby
from pathlib import Path

import pytest

from tests.harness.checks import Checked, changed, switch_on
from tests.harness.session import Session

FILES = (Path(__file__).with_name(name) for name in ("cases.json", "more-cases.json"))
CASES = [case for file in FILES for case in json.loads(file.read_text())]
BY_CHECK = [list(cases) for _, cases in groupby(CASES, key=lambda case: case["check"])]


def in_a_worktree(world, case):
    """What is owed belongs to the worktree, so each case gets its own. Returns it, moved there."""
    number = CASES.index(case)
    top = world.home / f"tree{number}"
    branch = case.get("branch", f"topic-{number}")
    exists = world.git("branch", "--list", branch)
    world.git("worktree", "add", "-qf", top, *([branch] if exists else ["-b", branch]))
    text = json.dumps(case).replace("/tmp/", f"{world.base}/tmp/")
    text = text.replace("/home/ada/shop", str(top))
    return top, json.loads(text.replace("/home/ada", str(world.home))) | {"branch": branch}


def commit_a_migration(world):
    (world.project / "migrations").mkdir()
    (world.project / "migrations/001.sql").write_text("a = 1\n")
    world.git("add", "migrations")
    world.git("commit", "-m", "Migrate")


def details_of(step):
    if step.get("creates"):
        return {"type": "create"}
    return changed(*step["changed"]) if "changed" in step else None


def play(session, step):
    if step.get("compaction"):
        return session.compacts()
    if step.get("end"):
        verdict = "deny" if "model" in session.ends() else "allow"
        session.prompt()
        return verdict
    outcome = next((key for key in ("failed", "refused") if step.get(key)), "ok")
    return session.tries(step["tool_name"], step["tool_input"], outcome, details_of(step))


def write_down(session, step, branch):
    """As a session went in which no check was on, unless the case says that one was."""
    if step.get("compaction"):
        return session.row("system", "", subtype="compact_boundary")
    if step.get("end"):
        session.answer()
        return session.prompt()
    call_id = f"call-{session.path.stat().st_size}"
    block = {"type": "tool_use", "id": call_id, "name": step["tool_name"]}
    session.row("assistant", [block | {"input": step["tool_input"]}], gitBranch=branch)
    denials = {"refused": "user-rejected", "stopped": "permission-rule"}
    denial = next((kind for key, kind in denials.items() if step.get(key)), None)
    result = {"type": "tool_result", "tool_use_id": call_id, "content": ""}
    result["is_error"] = bool(denial or step.get("failed"))
    session.row("user", [result], toolDenialKind=denial, toolUseResult=details_of(step))
    return call_id


def last_in_question(case, call_ids):
    """The call that a hit would name. At a turn's end, that is the turn's last edit."""
    if not case["call"].get("end"):
        return call_ids[-1]
    found = None
    for step, call_id in zip(case["history"], call_ids, strict=False):
        if step.get("end") or step.get("tool_name") == "Edit":
            found = None if step.get("end") else call_id
    return found


@pytest.mark.parametrize("share", range(3))
def test_each_case_has_its_verdict_live_and_in_a_backtest(world, share):
    world.install(nudge__policy="off")
    commit_a_migration(world)
    for cases in BY_CHECK[share::3]:
        check = switch_on(world, cases[0]["check"])
        try_cases(world, check, cases)
        world.run("check", "remove", check)
        shutil.rmtree(world.home / ".claude/projects")


def try_cases(world, check, cases):
    expected = {case["name"]: case["expect"] for case in cases}
    live, played, written = {}, {}, {}
    for case in cases:
        top, moved = in_a_worktree(world, case)
        session, call_ids = Checked(world, top), []
        session.branch = moved["branch"]
        session.prompt()
        for step in [*moved["history"], moved["call"]]:
            live[case["name"]] = play(session, step)
            call_ids.append(session.last_call)
        played[case["name"]] = str(session.path), last_in_question(case, call_ids)

        # This session ran in a folder that is gone, on another machine.
        old = Session(world, cwd=Path("/home/ada/shop"))
        old.prompt()
        call_ids = [write_down(old, s, moved["branch"]) for s in [*case["history"], case["call"]]]
        written[case["name"]] = str(old.path), last_in_question(case, call_ids)
    assert live == expected

    calls = sum("tool_name" in step for case in cases for step in [*case["history"], case["call"]])
    for asked_about, named in ((played, []), (written, [path for path, _ in written.values()])):
        result = world.json("check", "test", check, *named)
        hits = [(hit["transcript"], hit["call_id"]) for hit in result["hits"]]
        found = {name: "deny" if one in hits else "allow" for name, one in asked_about.items()}
        assert found == expected
        assert result["calls"] == calls
        if not any(case["history"] for case in cases):
            assert len(hits) == list(expected.values()).count("deny")
