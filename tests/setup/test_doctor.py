import json
import os
import shutil
import signal

import pytest

from tests.harness.api import bash

SKILLS_FOLDER = {"source": "skills-dir"}
OUR_PLUGIN_OFF = {"enabledPlugins": {"reflectd@skills-dir": False}}


def failures(findings):
    return [finding["detail"] for finding in findings if finding["level"] == "fail"]


def test_doctor_names_each_remedy(world):
    assert "not installed; run `reflectd install`" in world.run("doctor", status=1)
    world.install()
    assert {finding["level"] for finding in world.json("doctor")} == {"ok"}
    os.kill(world.daemon_pid, signal.SIGSTOP)  # or it could mend the plugin first
    (world.plugin / "hook").write_text("")
    world.script("fzf", "echo 0.29.0")
    hooks = {"Stop": [{"hooks": [{"command": "bun ~/.claude/dice/stop.ts"}]}]}
    plugins = {"sw@specweave": True}
    world.settings_file.write_text(
        json.dumps({"hooks": hooks, "enabledPlugins": plugins, "disableAllHooks": True})
    )
    said = world.run("doctor", status=1, env=world.without("tmux", "claude"))
    for remedy in (
        "get it from https://claude.com",
        "tmux is missing; install it",
        "fzf is older than 0.38",
        "hook missing or out of date",
        "VISUAL does not open the menu",
        "disableAllHooks",
        "the daemon does not answer",
        "no answer came back",
        "cc-dice is still hooked in",
        "SpecWeave is still hooked in",
    ):
        assert remedy in said


@pytest.mark.linux
@pytest.mark.parametrize(
    ("name", "policy", "works"),
    [
        ("managed-settings.json", {"strictKnownMarketplaces": [SKILLS_FOLDER]}, True),
        ("managed-settings.json", {"strictKnownMarketplaces": []}, False),
        ("managed-settings.json", {"blockedMarketplaces": [SKILLS_FOLDER]}, False),
        ("managed-settings.json", {"disableAllHooks": True}, False),
        ("managed-settings.json", {"strictPluginOnlyCustomization": ["hooks"]}, False),
        ("managed-settings.json", {"allowManagedPermissionRulesOnly": True}, False),
        ("managed-settings.json", OUR_PLUGIN_OFF, False),
        ("managed-settings.d/10-hooks.json", {"allowManagedHooksOnly": True}, False),
    ],
    ids=lambda value: next(iter(value)) if isinstance(value, dict) else "",
)
def test_doctor_agrees_with_the_client_about_managed_settings(world, name, policy, works):
    """Both see a scratch folder as /etc."""
    world.install()
    etc = world.base / "etc"
    (etc / "claude-code/managed-settings.d").mkdir(parents=True)
    (etc / "claude-code" / name).write_text(json.dumps(policy))
    shutil.copy("/etc/passwd", etc)
    managed = ("bwrap", "--dev-bind", "/", "/", "--bind", etc, "/etc")
    world.api.on("hello", bash("reflectd seed add --title Saved"), "done")
    (world.plugin / ".written-by-reflectd").write_text("another copy")
    (world.plugin / "hook").write_text(f"#!/bin/sh\ntouch {world.base}/hooked\n")
    world.exec(*managed, "claude", "-p", "--permission-mode", "manual", "hello")
    assert ((world.base / "hooked").exists() and len(world.seeds()) == 1) == works

    world.install()
    doctor = world.exec(*managed, "reflectd", "doctor", "--json", status=0 if works else 1)
    named = f"the managed setting {next(iter(policy))} in /etc/claude-code/{name} "
    assert [line[: len(named)] for line in failures(json.loads(doctor.stdout))] == [named] * (
        not works
    )


def test_doctor_names_a_plugin_that_the_user_switched_off_unless_the_project_switches_it_on(world):
    world.settings_file.write_text(json.dumps(OUR_PLUGIN_OFF))
    world.install()
    [line] = failures(world.json("doctor", status=1))
    assert "enabledPlugins.reflectd@skills-dir" in line
    (world.project / ".claude").mkdir()
    switched_on = json.dumps(OUR_PLUGIN_OFF).replace("false", "true")
    (world.project / ".claude/settings.local.json").write_text(switched_on)
    assert not failures(world.json("doctor", cwd=world.project / "src"))


@pytest.mark.parametrize(("harm", "cause"), [("fill", "is full"), ("make_read_only", "read-only")])
def test_doctor_fails_while_nothing_can_be_saved(world, disk, harm, cause):
    world.install()
    world.run("doctor")
    getattr(disk, harm)()
    [line] = failures(world.json("doctor", status=1))
    assert cause in line and str(world.data) in line
    disk.mend()
    world.run("doctor")


def test_doctor_says_why_a_setup_token_cannot_extract_and_its_remedy_holds(world):
    token = {"CLAUDE_CODE_OAUTH_TOKEN": "a-dummy-token"}
    world.env |= token | {"ANTHROPIC_API_KEY": None}
    world.install()
    world.run("doctor")
    world.configure(rules__auto="propose")
    assert "`claude setup-token`" in world.run("install", "--yes")
    [line] = failures(world.json("doctor", status=1))
    assert "`claude setup-token`" in line and "under env in settings.json" in line
    world.settings_file.write_text(json.dumps({"env": token}))
    world.run("install", "--yes"), world.run("doctor")


def test_a_broken_config_is_named_once(world):
    world.install()
    for text in ("[dice]\nsides = 'many'", "[dice"):
        world.write_config(text)
        broken = [f["check"] for f in world.json("doctor", status=1) if f["level"] != "ok"]
        assert broken == ["config"]


def test_a_client_behind_an_alias_is_found(world):
    (local := world.home / ".claude/local").mkdir()
    (world.bin / "claude").rename(local / "claude")
    assert "is missing" not in world.run("install", "--yes")
    assert str(local / "claude") in world.run("doctor")


def test_in_an_excluded_folder_doctor_says_so_and_stores_nothing_of_it(world):
    world.install(projects__exclude=[str(world.project)])
    assert "because projects.exclude names" in world.run("doctor")
    assert not (world.project / ".git/reflectd.json").exists()
    assert not (world.data / "projects").exists()


@pytest.mark.parametrize("depth", [201, 990, 2000, 100_000])
def test_settings_that_are_nested_too_deep_are_refused_by_name(world, depth):
    deep = '{"hooks": ' + "[" * depth + "]" * depth + "}"
    world.settings_file.write_text(deep)
    for command in ("install", "uninstall"):
        assert f"{world.settings_file} is nested over 200" in world.refusal(command, "--yes")
    assert world.settings_file.read_text() == deep
    world.settings_file.write_text("{}")
    world.install()
    (local := world.project / ".claude/settings.local.json").parent.mkdir()
    local.write_text(deep)
    assert f"{local} is nested over 200" in world.run("doctor", status=1)
    (world.home / ".claude.json").write_text(deep)
    world.run("doctor")


def test_doctor_takes_settings_of_any_shape(world):
    world.install()
    (world.project / ".claude").mkdir()
    for odd in (None, 1, "x", [None], {"a": None}):
        sandbox = {"enabled": True, "filesystem": {"allowWrite": odd}}
        content = {"env": odd, "enabledPlugins": odd, "hooks": odd, "sandbox": sandbox}
        (world.project / ".claude/settings.json").write_text(json.dumps(content))
        assert "saves through the spool" in world.run("doctor")
