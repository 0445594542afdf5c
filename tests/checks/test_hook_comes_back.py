"""The per-call hook lies in an untracked file, which a session may not find."""

import json
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from reflectd.hook import LINGER
from tests.harness.api import bash
from tests.harness.checks import NO_NPM, PNPM, Checked, settings_of, switch_on
from tests.harness.session import Session
from tests.harness.terminal import Claude
from tests.harness.world import eventually


@pytest.fixture(autouse=True)
def _installed(world):
    world.script("npm", f"touch {world.base}/npm-ran")
    world.settings_file.write_text(json.dumps({"permissions": {"allow": ["Bash(npm:*)"]}}))
    world.install()


def is_first_call_stopped(world, folder):
    world.api.on("add it", bash("npm install"), "Done.")
    world.exec("claude", "-p", "--permission-mode", "manual", "add it", cwd=folder)
    return PNPM in world.api.requests[-1].latest and not (world.base / "npm-ran").exists()


def bare_worktree(world):
    world.git("clone", "-q", "--bare", world.project, bare := world.home / "bare.git")
    world.git("worktree", "add", "-q", tree := world.home / "tree", cwd=bare)
    return tree


def test_after_git_clean_the_next_session_stops_its_very_first_call(world):
    check = switch_on(world, NO_NPM)
    world.git("add", "."), world.git("commit", "-qm", "A check")
    world.git("clean", "-xfd")
    assert not settings_of(world.project).exists()
    assert is_first_call_stopped(world, world.project)
    assert world.git("status", "--short") == "" and world.json("status")["problems"] == []
    world.run("check", "off", check)
    assert not (world.project / ".claude").exists()


def test_so_does_a_session_in_a_subfolder_of_a_bare_repositorys_worktree(world):
    tree = bare_worktree(world)
    exclude = (world.home / "bare.git/info/exclude").read_text
    before = exclude()
    check = switch_on(world, NO_NPM, PNPM, "--scope", "private", cwd=tree)
    assert is_first_call_stopped(world, tree / "src")
    assert world.git("status", "--short", cwd=tree) == ""
    world.run("check", "off", check, cwd=tree)
    assert list(tree.rglob(".claude")) == [] and exclude() == before


def test_a_session_that_is_open_in_such_a_subfolder_gets_a_new_check_at_once(world):
    tree = bare_worktree(world)
    Session(world, tree / "src").start()
    eventually(lambda: world.records("sessions/*.json"))
    switch_on(world, NO_NPM, cwd=tree)
    assert "hook-claude" in settings_of(tree / "src").read_text()


def test_a_clean_in_mid_session_is_mended_as_the_turn_ends(world):
    switch_on(world, NO_NPM)
    session = Checked(world)
    assert "user" not in session.start()
    settings_of(world.project).unlink()
    session.turn()
    eventually(settings_of(world.project).exists)
    assert session.runs("npm install") == "deny"


def test_the_user_is_told_where_it_went(world):
    switch_on(world, NO_NPM)
    settings_of(world.project).unlink()
    Claude(world).see("put the checks' hook into ~/shop/.claude/settings.local.json")


def test_a_file_that_a_pull_has_brought_is_not_written_through(world):
    switch_on(world, NO_NPM)
    (target := world.home / "theirs.json").write_text("{}")
    settings_of(world.project).unlink(), settings_of(world.project).symlink_to(target)
    world.git("add", "--force", ".claude"), world.git("commit", "-qm", "A link")
    session = Session(world)
    assert "hook is missing here" in session.start()["user"]
    session.turn(), world.run("daemon", "stop")
    assert target.read_text() == "{}"


def test_a_hook_that_left_the_users_own_settings_stays_away_and_is_named(world):
    before = world.settings_file.read_text()
    switch_on(world, NO_NPM, PNPM, "--scope", "user")
    world.settings_file.write_text(before)
    assert "hook is missing here" in Session(world).start()["user"]
    assert world.settings_file.read_text() == before


def test_a_session_that_starts_just_after_another_has_put_it_back_waits_too(world):
    switch_on(world, NO_NPM)

    def start():
        return world.exec(*world.hook_command, stdin=Session(world).payload("SessionStart")).stdout

    assert not start().endswith(LINGER.decode())
    settings_of(world.project).unlink()
    with ThreadPoolExecutor() as pool:
        replies = [pool.submit(start)]
        eventually(settings_of(world.project).exists)
        replies.append(pool.submit(start))
    assert all(reply.result().endswith(LINGER.decode()) for reply in replies)


def test_with_a_slow_git_it_comes_back_after_the_reply(world):
    switch_on(world, NO_NPM)
    git = (world.bin / "git").readlink()
    world.script("git", f'sleep 0.5; exec {git} "$@"')
    settings_of(world.project).unlink()
    assert "comes back as soon as git answers" in Session(world).start()["user"]
    eventually(settings_of(world.project).exists)


def test_a_folder_that_is_gone_is_not_made_again_and_no_private_file_shows(world):
    tree = bare_worktree(world)
    check = switch_on(world, NO_NPM, PNPM, "--scope", "private", cwd=tree)
    (tree / "lib").mkdir()
    first, second = Session(world, tree / "src"), Session(world, tree / "lib")
    first.start(), second.start()
    saved = json.loads(settings_of(tree / "lib").read_text()) | {"permissions": {"allow": ["Bash"]}}
    settings_of(tree / "lib").write_text(json.dumps(saved))
    shutil.rmtree(tree / "src")
    first.turn(env={"CLAUDE_PROJECT_DIR": str(tree / "src")}), world.run("daemon", "stop")
    assert not (tree / "src").exists()
    world.run("check", "off", check, cwd=tree)
    assert "??" not in world.git("status", "--short", cwd=tree)
