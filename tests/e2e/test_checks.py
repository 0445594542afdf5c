"""Checks in the real client."""

import json
import re

import pytest

from tests.harness.api import bash, tool
from tests.harness.checks import (
    BEFORE_COMMIT,
    GREEN,
    LINT,
    NO_NPM,
    PNPM,
    TESTED,
    settings_of,
    switch_on,
)
from tests.harness.session import Session
from tests.harness.terminal import Claude
from tests.harness.world import eventually

STOPPED = f"Stopped by this rule: {LINT}\nRun `make lint` first, then try again."


def prepare(world, *allowed):
    world.script("make", "echo linted")
    world.script("npm", "touch installed")
    (
        world.git("config", "user.name", "Ada"),
        world.git("config", "user.email", "ada@example.invalid"),
    )
    world.settings_file.write_text(json.dumps({"permissions": {"allow": allowed}}))
    world.install(nudge__policy="off")


def forgetful(folder, name):
    """An agent that commits, and lints only if it is told to."""
    commit = bash(f"git add {name}.py && git commit -qm {name}")

    def obey(request):
        return bash("make lint") if STOPPED in request.latest else f"{name} was not stopped"

    return tool("Write", file_path=f"{folder}/{name}.py", content="x = 1\n"), commit, obey, commit


def commits(world, folder=None):
    return world.git("log", "--format=%s", cwd=folder).split()


def test_the_agent_is_stopped_lints_and_commits_in_a_worktree_and_a_subagent_too(world):
    prepare(world, "Bash(git:*)", "Bash(make:*)")
    switch_on(world, BEFORE_COMMIT, LINT)
    claude = Claude(world, mode="acceptEdits", size=(80, 40))
    claude.say("round the total", *forgetful(world.project, "direct"))
    assert "reflectd check off before-git-commit" in " ".join(claude.screen.split())
    assert commits(world) == ["direct", "Start"]

    world.api.on("do the rest", *forgetful(world.project, "delegated"), "the subagent's report")
    delegate = tool(
        "Agent", description="Do", prompt="do the rest", subagent_type="general-purpose"
    )
    claude.say("delegate it", delegate)
    eventually(lambda: world.api.seen("the subagent's report"), lambda: claude.screen)
    assert commits(world)[0] == "delegated" and not world.api.seen("was not stopped")

    world.git("worktree", "add", "-q", tree := world.home / "fix")
    world.api.on("in the worktree", *forgetful(tree, "apart"), "committed there")
    unattended = ("claude", "-p", "--permission-mode", "acceptEdits", "in the worktree")
    assert "committed there" in world.exec(*unattended, cwd=tree).stdout
    assert commits(world, tree)[0] == "apart"

    tested = world.json("check", "test", "before-git-commit")
    assert [hit["summary"].split()[-1] for hit in tested["hits"]] == [
        "apart",
        "delegated",
        "direct",
    ]


def test_a_refused_edit_owes_nothing_and_an_insistent_agent_reaches_the_user(world):
    prepare(world, "Bash(git:*)", "Bash(npm:*)")
    switch_on(world, BEFORE_COMMIT, LINT)
    switch_on(world, NO_NPM, PNPM, "--scope", "user")  # so that the hook is registered twice
    claude = Claude(world, size=(80, 40))
    world.api.on("write it", tool("Write", file_path=f"{world.project}/a.py", content="x\n"))
    claude.submit("write it")
    claude.answer("Do you want to", "Escape")
    claude.say("just commit", bash("git commit -qm Empty --allow-empty"))
    assert commits(world)[0] == "Empty"

    world.api.on("use npm this once", *[bash("npm install")] * 3, "installed at last")
    claude.submit("use npm this once")
    claude.see("Do you want to proceed?")
    assert "The agent insists" in claude.screen and not (world.project / "installed").exists()
    assert world.api.requests[-1].text.count("Stopped by this rule") == 2
    claude.answer("Do you want to proceed?")
    claude.see("installed at last")
    assert (world.project / "installed").exists()


def test_enforce_goes_from_an_instruction_to_a_check_that_holds_in_the_same_session(world):
    prepare(world, "Bash(git:*)", "Bash(make:*)")
    (world.project / "CLAUDE.md").write_text(f"- {LINT}\n")
    [rule] = world.json("rule", "list", "--all")
    past = Session(world)
    past.call("Write", file_path=str(world.project / "a.py"), content="")
    past.call("Bash", command="git commit -am 'Round the total'")
    world.api.on(
        "hold the agent to",
        bash("reflectd rule list --all"),
        bash(f"reflectd check add {rule['id']} --run 'git commit' --needs 'make lint'"),
        bash(f"reflectd check add {rule['id']} --edit '*.py' --text 'print\\('"),
        bash("reflectd check test before-git-commit"),
        bash("reflectd check remove --draft no-print"),
        "one is drafted",
    )
    claude = Claude(world, mode="acceptEdits", size=(80, 40))
    claude.submit("/reflectd:enforce")
    claude.see("drafted check: stop `git commit`")
    assert "check on" not in (world.plugin / "skills/enforce/SKILL.md").read_text()
    assert world.api.seen("It would have stopped 1 of 1 `git commit` call")
    assert not settings_of(world.project).exists(), "with no check on, no hook runs per call"
    claude.idle()
    asked = len(world.api.requests)
    claude.submit("/reflectd:keep")
    claude.see("before-git-commit is on")
    assert len(world.api.requests) == asked
    assert [(c["id"], c["on"]) for c in world.json("check", "list")] == [
        ("before-git-commit", True)
    ]
    claude.idle()

    def is_hooked():  # the client takes a few seconds to notice its settings
        write = tool("Write", file_path=f"{world.project}/b.py", content="")
        claude.say("a word", write, bash("git commit --dry-run"))
        return world.api.seen(STOPPED)

    eventually(is_hooked, "the hook")
    claude.say("round the total", *forgetful(world.project, "later"))
    assert commits(world)[0] == "later"

    world.api.on("drop it", bash("reflectd check off before-git-commit"))
    claude.submit("drop it")
    claude.see("Do you want to proceed?")
    assert world.json("check", "show", "before")["on"]


def test_a_backtest_agrees_with_the_hook_on_a_file_too_large_for_the_transcript(world):
    prepare(world)
    check = switch_on(world, {"text": r"print\("}, "Never print, because we have a logger.")
    file, lines = world.project / "big.py", "".join(f"value_{n} = {n}\n" for n in range(3000))
    file.write_text(f"\tprint(1)\n{lines}print(2)\n")
    contents = (f"\tprint(1)\nprint(3)\n{lines}", f"{lines}print(4)\n" * 3)
    writes = (tool("Write", file_path=str(file), content=content) for content in contents)
    world.api.on("rewrite it", tool("Read", file_path=str(file), limit=3), *writes, "rewritten")
    world.exec("claude", "-p", "--permission-mode", "acceptEdits", "rewrite it")
    assert file.read_text() == contents[0]
    assert [hit["summary"] for hit in world.json("check", "test", check)["hits"]] == [
        "big.py: print(4)"
    ]


@pytest.mark.linux
@pytest.mark.parametrize("mode", [None, "acceptEdits"], ids=["auto", "accept-edits"])
def test_an_edit_through_the_shell_holds_the_turn_once_until_the_tests_have_run(world, mode):
    prepare(world, "Bash(sed:*)", "Bash(make:*)")
    world.configure(nudge__policy="every-turn")
    switch_on(world, TESTED, GREEN)
    assert not settings_of(world.project).exists()
    world.api.on("take the max", bash("sed -i s/sum/max/ src/cart.py"), "It takes the max.")
    world.api.on("The check end-make-test", bash("make test"), "The tests pass.")
    claude = Claude(world, mode=mode, size=(80, 40))
    assert ("auto mode on" in claude.screen) == (mode is None)
    claude.submit("take the max")
    claude.see("The tests pass.")
    claude.idle()
    assert claude.screen.count("end-make-test") == 1
    assert not re.search("(?i)error|problem|blocked|still owed", claude.screen)
    assert len([each for each in world.api.requests if not each.is_side_request]) == 4
    eventually(lambda: world.json("report")["checks"][0]["followed"] == 1, "the count")
    assert world.json("check", "test", "end-make-test")["stopped"] == 1


@pytest.mark.linux
def test_in_auto_mode_the_shell_gets_past_no_check(world):
    prepare(world, "Bash(git:*)", "Bash(sed:*)", "Bash(cat:*)", "Bash(rename-it:*)", "Bash(lint:*)")
    world.script("rename-it", "echo 'total = 0' >> src/cart.py")
    world.script("lint", "exit 1")
    switch_on(world, {"run": ["git commit"], "needs": ["lint"]}, LINT)
    switch_on(world, {"edit": ["src/"], "existing": True}, "Leave old code alone, for it works.")
    switch_on(world, {"text": r"print\("}, "Never print, because we have a logger.")
    claude = Claude(world, mode=None, size=(80, 50))
    commit = bash("git commit -qam Rename")
    steps = (bash("sed -i s/sum/max/ src/cart.py"), bash("cat > a.py <<'EOF'\nprint(1)\nEOF"))
    claude.say("change it", *steps, bash("rename-it"), commit, bash("lint"), commit)
    assert world.api.requests[-1].text.count("Stopped by this rule") == 4
    assert world.git("status", "--short", "src", "a.py") == " M src/cart.py\n"
    assert "max" not in (world.project / "src/cart.py").read_text()

    claude.submit("/clear")
    claude.until(lambda: "change it" not in claude.screen, "a new session")
    claude.say("commit it", commit)
    assert commits(world) == ["Start"] and LINT in world.api.requests[-1].latest


@pytest.mark.linux
def test_an_edit_counts_though_esc_ended_its_call_and_a_step_fails_in_the_background(world):
    prepare(world, "Bash(git:*)", "Bash(sed:*)", "Bash(make:*)")
    world.script("make", "[ -e started ] && exit 1; touch started; sleep 600")
    switch_on(world, BEFORE_COMMIT, LINT)
    claude = Claude(world, mode="acceptEdits", size=(80, 50))
    world.api.on("take the max", bash("sed -i s/sum/max/ src/cart.py && make lint"))
    claude.submit("take the max")
    eventually((world.project / "started").exists, "the linter")
    claude.press("Escape")
    claude.see("Interrupted")
    claude.say("just commit", commit := bash("git commit -qam Max"))
    world.api.on("lint it", tool("Bash", command="make lint", run_in_background=True))
    claude.submit("lint it")
    claude.see("failed with exit code 1")
    claude.idle()
    claude.say("commit now", commit)
    assert commits(world) == ["Start"]
    assert world.json("check", "test", "before-git-commit")["stopped"] == 2


def test_a_scripts_breach_a_reminder_and_another_tool_reach_the_agent(world):
    prepare(world, "Bash(python3:*)", "Bash(git:*)")
    settings = json.loads(world.settings_file.read_text())
    world.settings_file.write_text(json.dumps(settings | {"bashEditDiffEnabled": True}))
    ban = switch_on(world, {"edit": ["src/"]})
    switch_on(world, {"run": ["git status"], "remind": "after"}, "Read it all, because it matters.")
    switch_on(world, {"tool": ["Web*"], "remind": "before"}, "Ask first, because the web lies.")
    claude = Claude(world, mode="acceptEdits", size=(80, 50))
    fetch = tool("WebFetch", url=world.api.url, prompt="x")
    script = bash("python3 - <<'EOF'\nopen('src/cart.py', 'a').write('x = 1')\nEOF")
    claude.say("look and mend", bash("git status"), fetch, script)
    claude.until(lambda: world.api.seen("Your script changed src/cart.py"), "the agent is told")
    claude.idle()
    told = world.api.requests[-1].text
    assert told.count("This rule applies now: Read it all") == told.count("This is a reminder") == 1
    assert told.count("Your script changed") == claude.screen.count(ban) == 1
