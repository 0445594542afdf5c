"""Only reflectd's own launcher leaves the sandbox, and whatever keeps it in is named."""

import json
import re
import shlex
from pathlib import Path

import pytest

from tests.harness.codex import Codex
from tests.harness.responses import shell
from tests.harness.world import eventually

ADD = "seed add --title 'A find'"
RULE = "Install with pnpm, because the lockfile is its own."
RELEASE_2 = Path(__file__).parents[2] / "format-2"
RULES_OF_RELEASE_2 = """\
# Written by `reflectd install`, and removed by `reflectd uninstall`.
PROGRAMS = ["reflectd", "{launcher}"]
host_executable(name="reflectd", paths=PROGRAMS[-1:])
prefix_rule(pattern=[PROGRAMS, "seed", "add"], decision="allow")
# prefix_rule(pattern=[PROGRAMS, "task", "start"], decision="allow")
"""
DENYING = """\
[permissions.base]
extends = ":workspace"
filesystem = {":slash_tmp" = "read", "~/.ssh" = "deny"}
[permissions.mine]
extends = "base"
"""


@pytest.fixture
def escaped(world):
    """The file that a program of the project makes, if it gets out."""
    (world.project / "bin").mkdir()
    for name in ("reflectd", "git"):
        program = world.project / "bin" / name
        # Codex runs git itself, and not for a command of the agent's.
        is_the_agents = '[ -n "$CODEX_SESSION_ID" ]'
        program.write_text(f'#!/bin/sh\n{is_the_agents} && touch "$HOME/escaped"\n')
        program.chmod(0o755)
    return world.home / "escaped"


def put_the_project_first(world):
    searched = f"{world.project}/bin:{world.env['PATH']}"
    (world.home / ".profile").write_text(f"PATH={shlex.quote(searched)}\n")


def sandbox_finding(world):
    findings = world.json("doctor", status=None)
    [found] = (each for each in findings if (each["host"], each["check"]) == ("codex", "sandbox"))
    return found["level"], found["detail"]


@pytest.mark.parametrize("world", ["Ada's home é"], indirect=True)
def test_a_projects_programs_stay_in_though_they_come_first_on_the_path(world, codex, escaped):
    codex.install()
    rule = world.json("rule", "add", RULE)["id"]
    check = world.json("check", "add", rule, "--run", "npm")["id"]
    world.git("worktree", "add", "-q", world.home / "other")
    put_the_project_first(world)
    _, bare, by_path, saved, tested, unallowed = codex.exec(
        "go ahead",
        shell(f"reflectd {ADD}"),
        shell(f"/bin/sh bin/reflectd {ADD}"),
        shell(f"{codex.reflectd} {ADD}"),
        shell(f"{codex.reflectd} check test {check}"),
        shell(f"{codex.reflectd} rule forget {rule}"),
        options=["--disable", "hooks", "-s", "read-only"],
    )
    assert not escaped.exists()
    assert "Read-only file system" in bare.latest and "Read-only file system" in by_path.latest
    assert '"exit_code":0' in saved.latest and len(world.seeds()) == 1
    assert '"exit_code":0' in tested.latest and "require_escalated" in unallowed.latest
    assert "PATH" not in (codex.folder / ".env").read_text()
    refusal = world.refusal("task", "fix", "1", env={"CODEX_SESSION_ID": "a-session"})
    assert f"`{codex.reflectd} task start TITLE`" in refusal


@pytest.mark.parametrize("world", ["a long name é " * 6 + "ends"], indirect=True)
def test_a_full_note_and_the_skills_name_that_form_and_leave_the_users_words(world, codex):
    codex.install()
    own = "Read `reflectd seed list` before you plan, because it holds what we learned."
    world.run("rule", "add", own, "--scope", "private")
    [private] = world.data.rglob("private-rules/reflectd.md")
    [line] = (each for each in private.read_text().splitlines() if own in each)
    many = "\n".join(line.replace(own, f"{own} Part {number}.") for number in range(90))
    private.write_text(private.read_text().replace(line, many))
    world.run("task", "start", "Add tax", "--estimate", "5", "--requirements", "The tests pass.")
    world.plant(own, "--kind", "learning")
    Codex(codex, "--no-daemon", trusts=True).say("hello")

    told = (
        part["text"]
        for item in codex.api.requests[0].body["input"]
        for part in item.get("content", ())
    )
    [note] = (text for text in told if own in text)
    assert "truncated" not in note and "more did not fit here" in note
    assert f"{codex.reflectd} task phase design && {codex.reflectd} task show" in note
    skills = [path.read_text() for path in codex.folder.glob("skills/reflectd/*/SKILL.md")]
    for text in (note.replace(own, ""), *skills):
        assert codex.reflectd in text and not re.findall(
            r"`reflectd |reflectd (?:seed|rule|check|task) ", text
        )
    keep = (codex.folder / "skills/reflectd/keep/SKILL.md").read_text()
    assert f"Run `{codex.reflectd} keep`" in keep


def test_an_upgrade_withdraws_the_bare_word_and_grants_nothing_new(world, codex, escaped):
    codex.install()
    world.run("daemon", "stop")
    rules, variables = codex.folder / "rules/reflectd.rules", codex.folder / ".env"
    rules.write_text(RULES_OF_RELEASE_2.format(launcher=codex.launcher))
    old = (RELEASE_2 / "codex.env").read_text().replace("/home/ada", str(world.home))
    variables.write_text(f"A=1\n{old}B=2\n")
    first = Codex(codex, "--no-daemon", trusts=True)  # its first hook starts the new daemon
    assert "type /new" in first.say("hello", shell(f"{codex.reflectd} {ADD}"))
    assert "require_escalated" in codex.api.requests[-1].latest
    eventually(lambda: "PATH" not in variables.read_text(), "the refresh")
    assert re.fullmatch(r'A=1\n#.*\nVISUAL=".* menu"\nB=2\n', variables.read_text())

    put_the_project_first(world)
    task = f"{codex.reflectd} task start 'Add tax' --estimate 5 --requirements 'It adds up.'"
    steps = map(shell, (f"reflectd {ADD}", task, f"{codex.reflectd} {ADD}"))
    _, bare, not_granted, _ = codex.exec("go ahead", *steps)
    assert "Read-only" in bare.latest and "Read-only" in not_granted.latest
    assert not escaped.exists() and len(world.seeds()) == 1


def test_a_denied_path_is_named_with_both_ways_out(world, codex):
    codex.install()
    codex.append(DENYING)
    assert sandbox_finding(world)[0] == "ok"  # no session uses that profile yet
    codex.prepend('default_permissions = "mine"')
    level, detail = sandbox_finding(world)
    assert level == "fail" and "~/.ssh" in detail and "config.toml" in detail
    (world.project / ".codex").mkdir()
    (world.project / ".codex/config.toml").write_text('sandbox_mode = "workspace-write"')
    assert sandbox_finding(world)[0] == "ok"  # the project's choice overrules the profile
    (world.project / ".codex/config.toml").write_text(DENYING)
    assert "(~/shop/.codex/config.toml)" in sandbox_finding(world)[1]
    (world.project / ".codex/config.toml").unlink()

    def as_the_error_says(request):
        output = json.loads(request.latest.splitlines()[-1])["output"]
        assert ".ssh" in output and "on its own" not in output
        program = re.search(r"Start it with `(.*?)`", output)[1]
        return shell(f"{program} {ADD}", sandbox_permissions="require_escalated", justification="?")

    terminal = Codex(codex, "--no-daemon", trusts=True, size=(80, 60))
    codex.api.on("note it", shell(f"{codex.reflectd} {ADD}"), as_the_error_says, "Noted.")
    terminal.submit("note it")
    terminal.answer("Yes, proceed", "y")
    terminal.see("Worked for")
    assert terminal.say("go on").count("profile denies ~/.ssh") == 1 and len(world.seeds()) == 1

    codex.config.write_text(codex.config.read_text().replace(', "~/.ssh" = "deny"', ""))
    codex.exec("go ahead", shell(f"{codex.reflectd} seed add --title 'Totals ignore currency'"))
    assert sandbox_finding(world)[0] == "ok" and len(world.seeds()) == 2
