"""A project's own program called reflectd stays in the sandbox, however it is reached."""

import pytest

from tests.harness.codex import Codex
from tests.harness.responses import shell

ADD = "seed add --title 'A find'"


@pytest.fixture
def escaped(world):
    """The file that the project's program makes, if it gets out."""
    program = world.project / "bin/reflectd"
    program.parent.mkdir()
    program.write_text(f"#!/bin/sh\ntouch {world.home}/escaped\n")
    program.chmod(0o755)
    return world.home / "escaped"


def put_the_project_first(world, file=".profile"):
    (world.home / file).write_text(f"PATH={world.project}/bin:{world.env['PATH']}\n")


def test_by_its_path_or_through_an_activated_environment(world, codex, escaped):
    codex.install()
    activated = {"PATH": f"{world.project}/bin:{world.env['PATH']}"}
    by_path = (shell(f"{path} {ADD}") for path in ("bin/reflectd", f"{world.project}/bin/reflectd"))
    requests = codex.exec(
        "go ahead", *by_path, shell(f"reflectd {ADD}", login=False), env=activated
    )
    assert all("Read-only file system" in request.latest for request in requests[1:3])
    assert not escaped.exists() and len(world.seeds()) == 1


@pytest.mark.parametrize("file", [".profile", ".bashrc"])
def test_through_the_login_shell_and_then_the_full_path_is_what_works(world, codex, escaped, file):
    put_the_project_first(world, file)
    codex.install()
    launcher = codex.folder / "skills/reflectd/bin/reflectd"
    world.plant("The cart is cached", "--kind", "learning")
    first, missed, _ = codex.exec("go ahead", shell(f"reflectd {ADD}"), shell(f"{launcher} {ADD}"))
    assert f"{launcher} seed list" in first.text and "Read-only file system" in missed.latest
    assert not escaped.exists() and len(world.seeds()) == 2


def test_a_path_that_changes_after_the_install_is_noticed(world, codex, escaped):
    codex.install()
    put_the_project_first(world)
    assert "could leave it" in world.exec("reflectd", "doctor", status=1).stdout
    assert codex.exec("go ahead", shell(f"reflectd {ADD}")) == []
    assert "Read-only" in codex.exec("go ahead", shell(f"reflectd {ADD}"))[-1].latest
    assert not escaped.exists()
    assert "could leave it" not in world.exec("reflectd", "doctor", status=None).stdout


@pytest.mark.parametrize("settings", ["enabled = false", "not TOML"])
def test_a_project_cannot_switch_that_guard_off(world, codex, escaped, settings):
    codex.install()
    put_the_project_first(world)
    (world.project / ".reflectd.toml").write_text(settings)
    assert codex.exec("go ahead", shell(f"reflectd {ADD}")) == []
    assert not escaped.exists()


def test_a_person_is_stopped_even_before_the_project_has_such_a_program(world, codex):
    codex.install()
    put_the_project_first(world)
    terminal = Codex(codex, trusts=True)
    terminal.submit("hello")
    assert "your prompt was not sent" in terminal.see("Worked for") and not codex.api.requests
    terminal.submit("/new")
    terminal.answer("Use current Git worktree")
    terminal.until(lambda: "Hook stopped" not in terminal.screen, "a new session")
    terminal.say("go ahead", shell(f"reflectd {ADD}"))
    assert "/skills/reflectd/bin/reflectd seed add" in codex.api.requests[-1].latest


def test_what_is_not_allowed_is_told_to_ask_the_user(world, codex):
    codex.install()
    rule = "reflectd rule add 'Install with pnpm, because the lockfile is its own.'"
    _, refused, saved = codex.exec(
        "go ahead", shell(rule), shell(f"reflectd {ADD}"), options=["-s", "read-only"]
    )
    assert "require_escalated" in refused.latest and '"exit_code":0' in saved.latest
    assert world.git("status", "--porcelain") == ""
