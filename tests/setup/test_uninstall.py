import json
import os

import pytest

from tests.harness.checks import NO_NPM, Checked, switch_on
from tests.harness.session import Session
from tests.harness.world import eventually


def tree(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def enhancing(world, name, env=None):
    (draft := world.home / name).write_text("a draft")
    return world.run("enhance", draft, "--auto", "--no-wait", env=env).strip()


def test_uninstalling_from_one_config_folder_leaves_the_other_at_work(world):
    work = {"CLAUDE_CONFIG_DIR": str(world.home / "work")}
    world.script("systemctl", "true")
    world.script("claude", "exec sleep 600")
    world.install(nudge__policy="every-turn")
    world.run("install", "--yes", "--service", env=work)
    jobs = enhancing(world, "own.md"), enhancing(world, "work.md", work)
    daemon = world.daemon_pid

    done = world.exec("reflectd", "uninstall", "--yes", env=work)
    assert [job in done.stderr for job in jobs] == [False, True]
    assert "It stays in Claude Code at ~/.claude" in done.stdout
    assert [job["state"] for job in world.jobs()] == ["running", "cancelled"]
    assert world.daemon_pid == daemon and "model" in Session(world).turn()
    assert not (world.home / "work").exists()
    assert len(os.listdir(units := world.home / ".config/systemd/user")) == 2

    world.run("uninstall", "--yes")
    assert [job["state"] for job in world.jobs()] == ["cancelled"] * 2
    assert world.daemon_pid is None and not os.listdir(units)


def test_another_folder_that_the_first_release_installed_in_keeps_the_daemon(world):
    world.run("install", "--yes", env={"CLAUDE_CONFIG_DIR": str(world.home / "work")})
    [receipt] = (world.data / "installs").glob("*.json")
    receipt.write_text(json.dumps({"format": 1, "added_rules": []}))
    world.install()
    assert "The daemon goes on" in world.run("uninstall", "--yes")
    assert world.daemon_pid


def test_a_folder_that_was_deleted_by_hand_keeps_nothing_alive(world):
    world.run("install", "--yes", env={"CLAUDE_CONFIG_DIR": str(world.home / "work")})
    world.install()
    world.exec("rm", "-r", world.home / "work")
    world.run("uninstall", "--yes")
    assert world.daemon_pid is None


def test_a_second_name_for_the_same_folder_is_no_other_install(world):
    (world.home / "work").symlink_to(".claude")
    world.settings_file.write_text(theirs := '{"env": {"VISUAL": "nano"}}')
    world.install()
    world.run("uninstall", "--yes", env={"CLAUDE_CONFIG_DIR": "../work"})
    assert world.settings_file.read_text() == theirs and world.daemon_pid is None


def test_the_checks_hook_goes_with_the_last_install_and_comes_back_with_the_next(world):
    work = {"CLAUDE_CONFIG_DIR": str(world.home / "work")}
    world.install(), world.run("install", "--yes", env=work)
    switch_on(world, NO_NPM, env=work)
    world.run("uninstall", "--yes", env=work)
    assert Checked(world).runs("npm install") == "deny"
    world.run("uninstall", "--yes")
    assert not (world.project / ".claude").exists()
    assert "Where a check is on" in world.run("install", "--yes")
    assert Checked(world).runs("npm install") == "deny"


def test_a_prompt_override_reaches_every_config_folder(world):
    world.run("install", "--yes", env={"CLAUDE_CONFIG_DIR": str(world.home / "work")})
    world.install()
    world.config_file.with_name("reflect.md").write_text("Mine.")
    skill = world.home / "work/skills/reflectd/skills/reflect/SKILL.md"
    eventually(lambda: skill.read_text() == "Mine.\n", lambda: world.log)


@pytest.mark.parametrize("blocked", [".config/reflectd", ".config/systemd"])
def test_an_install_that_fails_at_its_last_file_changes_nothing(world, blocked):
    world.script("systemctl", "true")
    world.settings_file.write_text('{"env": {"VISUAL": "nano"}}')
    (world.home / ".config").mkdir()
    (world.home / blocked).symlink_to("/dev/fd/nothing-can-be-made-here")
    before = tree(world.home / ".claude"), tree(world.home / ".config")
    assert "could not write" in world.refusal("install", "--yes", "--service")
    assert (tree(world.home / ".claude"), tree(world.home / ".config")) == before
    assert not world.records("installs/*.json")


def test_an_uninstall_that_fails_changes_nothing(world, disk):
    world.install()
    before, daemon = tree(world.home / ".claude"), world.daemon_pid
    disk.make_read_only()
    assert "Read-only file system" in world.refusal("uninstall", "--yes")
    assert tree(world.home / ".claude") == before and world.daemon_pid == daemon
    disk.mend(), disk.fill()
    world.run("uninstall", "--yes")
    assert not tree(world.home / ".claude")
    disk.fill()
    assert "No space left" in world.refusal("install", "--yes")
    assert not tree(world.home / ".claude")
