"""The real client with its Bash sandbox on, after nothing but `install`."""

import json
from pathlib import Path

import pytest

from tests.e2e.test_psp import REVIEW, START
from tests.harness.api import bash, tool
from tests.harness.checks import LINT, PNPM
from tests.harness.terminal import Claude
from tests.harness.world import eventually

pytestmark = pytest.mark.linux

SANDBOX = {"enabled": True, "failIfUnavailable": True, "allowUnsandboxedCommands": False}


def sandboxed(world):
    world.settings_file.write_text(json.dumps({"sandbox": SANDBOX}))
    world.install(nudge__policy="off")


def words(screen):
    return " ".join(screen.split())


def test_in_auto_mode_the_agent_proposes_and_drafts_and_only_the_user_keeps(world):
    sandboxed(world)
    (world.project / "CLAUDE.md").write_text(f"- {LINT}\n")
    [rule] = world.json("rule", "list", "--all")
    hook = (world.data / "hook-claude").read_text()
    claude = Claude(world, mode=None, size=(80, 50))
    claude.say(
        "no, always use pnpm here",
        bash(f"reflectd rule propose '{PNPM.replace(chr(39), '’')}' --said 'always use pnpm here'"),
        bash(f"reflectd check add {rule['id']} --run 'git commit' --needs 'make lint'"),
    )
    screen = words(claude.see("drafted check"))
    assert f"proposed rule: “{PNPM}”" in screen and "failed" not in screen
    assert "stop `git commit` until `make lint` has run; no hit in" in screen
    asked = len(world.api.requests)
    claude.submit("/reflectd:keep")
    assert "to CLAUDE.md" in claude.see("before-git-commit is on")
    assert len(world.api.requests) == asked
    assert world.git("status", "--porcelain") == "?? .reflectd/\n?? CLAUDE.md\n"
    assert "PreToolUse" in (world.project / ".claude/settings.local.json").read_text()
    assert (world.data / "hook-claude").read_text() == hook
    assert "excludedCommands" not in world.settings_file.read_text()


def test_an_unattended_run_and_its_subagent_save_and_read_and_change_nothing_else(world):
    sandboxed(world)
    rule = world.json("rule", "add", LINT)["id"]
    (world.project / ".claude/learnings").mkdir(parents=True)
    (world.project / ".claude/learnings/cache.md").write_text("# The cache is per process\n")
    check = world.json("check", "add", rule, "--run", "git commit")["id"]
    learn = bash("reflectd seed add --kind learning --title 'From a subagent'")
    world.api.on("look around", learn, "the subagent's report")
    reading = ["rule list --all", "seed list", "check list", f"check show {check}"]
    reading += [f"check test {check}", "task show"]
    guarded = [world.data / "hook-claude", world.data / "checks", world.plugin / "hook"]
    world.script("tamper", f"touch {' '.join(map(str, guarded))}")
    world.api.on(
        "Hold the postmortem",
        bash("cd src && reflectd seed add --title Rounding --file cart.py:1 <<'EOF'\nIt’s\n2\nEOF"),
        bash(START),
        bash(
            "reflectd task phase code && reflectd task defect Rate --type data --injected design"
            " && reflectd task fix 1 && reflectd task candidates"
        ),
        bash(REVIEW),
        bash("reflectd task improve 'Check that tax is covered' --as seed"),
        bash(" && ".join(f"reflectd {each}" for each in reading) + " && echo read-$((1+1))"),
        bash(f"tamper; reflectd check on {check} --yes"),
        tool("Agent", description="Look", prompt="look around", subagent_type="general-purpose"),
    )
    allowed = "--allowedTools=Bash(tamper),Bash(reflectd check on:*)"
    world.exec("claude", "-p", "--permission-mode", "manual", allowed, "/reflectd:postmortem")

    eventually(lambda: world.api.seen("the subagent's report"))
    seeds = {seed["title"]: seed for seed in world.seeds()}
    assert {"Rounding", "Check that tax is covered", "From a subagent"} <= seeds.keys()
    rounding = world.json("seed", "show", seeds["Rounding"]["id"])
    assert (rounding["rationale"], rounding["anchors"][0]["path"]) == ("It’s\n2", "src/cart.py")
    report = Path(world.json("task", "list")[0]["report"])
    assert "Tax was forgotten" in report.read_text() and "tests pass" in report.read_text()
    assert world.api.seen("read-2")
    refused = world.api.seen("cannot run in the sandbox")[0].latest
    assert refused.count("Read-only file system") == 3 and "allowWrite" not in refused
    assert not world.json("check", "show", check)["on"]
