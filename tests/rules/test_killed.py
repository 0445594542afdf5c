"""`kill -9` at each write of a change to several files."""

import shutil
from itertools import count

import pytest

from reflectd.corrections import storage
from reflectd.corrections.record import Proposal
from reflectd.store import projects
from tests.harness.checks import NO_NPM, PNPM, switch_on

OTHER = "Squash before you merge."
NEW = "Keep functions short."


def killed_at_each_write(world, *command):
    """Yields after each kill, and puts the world back for the next."""
    places = {world.data: world.base / "data-was", world.home: world.base / "home-was"}
    shutil.copytree(world.data, places[world.data], symlinks=True)
    shutil.copytree(world.home, places[world.home], symlinks=True, ignore=lambda *_: [".local"])
    for number in count(1):
        env = {"KILL_AT_RENAME": str(number)}
        if world._reflectd(*command, env=env, status=None).returncode == 0:
            assert number > 2
            return
        assert "reflectd-tmp" not in world.git("status", "--porcelain", "--ignored", "-uall")
        yield number
        assert not list(world.project.rglob("*.reflectd-tmp"))
        for folder, copy in places.items():
            for path in folder.iterdir():
                if path.is_symlink() or path.is_file():
                    path.unlink()
                elif path.name != ".local":
                    shutil.rmtree(path)
            shutil.copytree(copy, folder, symlinks=True, dirs_exist_ok=True)


def standing(world):
    return sorted((r["text"], r["scope"], r["paths"]) for r in world.json("rule", "list"))


@pytest.mark.parametrize(
    "command",
    [
        ["move", "ID", "--scope", "project"],
        ["move", "ID", "--path", "web/**"],
        ["add", NEW, "--replace", "ID", "--scope", "project"],
    ],
)
def test_a_kill_loses_no_rule_and_undo_takes_no_other(world, command):
    rule = world.json("rule", "add", PNPM, "--scope", "private")["id"]
    world.run("rule", "add", OTHER, "--scope", "user")
    before = standing(world)
    command = [rule if word == "ID" else word for word in command]
    for number in killed_at_each_write(world, "rule", *command):
        assert {PNPM, NEW} & {text for text, *_ in standing(world)}
        if number > 1:  # before the first write, the command has not begun
            world.run("rule", "undo")
        assert standing(world) == before


def test_a_killed_move_is_finished_by_repeating_it(world):
    rule = world.json("rule", "add", PNPM, "--scope", "private")["id"]
    for _ in killed_at_each_write(world, "rule", "move", rule, "--scope", "project"):
        world.run("rule", "move", rule, "--scope", "project")
        assert standing(world) == [(PNPM, "project", [])]


@pytest.mark.parametrize("command", [["move", "--scope", "user"], ["clear", "--yes"]])
def test_a_killed_undo_is_finished_by_repeating_it(world, command):
    rule = world.json("rule", "add", PNPM)["id"]
    world.run("rule", "add", OTHER, "--path", "web/**")
    before = standing(world)
    world.run("rule", *command, *[rule] if command[0] == "move" else [])
    for _ in killed_at_each_write(world, "rule", "undo"):
        assert command[0] == "clear" or PNPM in {text for text, *_ in standing(world)}
        world.run("rule", "undo")
        assert standing(world) == before


def test_a_killed_accept_leaves_the_rule_or_the_proposal(world):
    project = projects.find()
    seed = storage.put(project, Proposal(title=PNPM))[0]
    for _ in killed_at_each_write(world, "rule", "accept", seed.id):
        assert standing(world) or storage.waiting(project)


def a_check_holds_at_every_kill(world, scope):
    check = switch_on(world, NO_NPM)
    rule = world.json("check", "show", check)["rule"]
    for number in killed_at_each_write(world, "rule", "move", rule, "--scope", scope):
        assert any(one["on"] for one in world.json("check", "list"))
        hooks = [world.settings_file, world.project / ".claude/settings.local.json"]
        assert any("hook-claude" in path.read_text() for path in hooks if path.exists())
        if number > 1:
            world.run("rule", "undo")
        listed = world.json("check", "list")
        assert [(c["id"], c["scope"], c["on"]) for c in listed] == [(check, "project", True)]
        assert standing(world) == [(PNPM, "project", [])]


def test_a_check_holds_at_every_kill_and_undo_brings_it_back(world):
    a_check_holds_at_every_kill(world, "user")


def test_so_it_does_with_the_data_folder_on_another_file_system(world, disk):
    a_check_holds_at_every_kill(world, "private")
