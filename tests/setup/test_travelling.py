"""A client's settings on another machine, and its whole folder in a container."""

import json
import re
import shlex
import shutil

import pytest

from reflectd.hosts import portable
from tests.harness.api import bash
from tests.harness.checks import NO_NPM, PNPM, Checked, switch_on
from tests.harness.codex import Codex, CodexHome
from tests.harness.session import Session
from tests.harness.terminal import Claude

APPENDS = 'printf " +%s" "$(basename "$0")" >>"$1"'
FAILURE = re.compile(r"(?i)hook (failed|error)|reported a problem|ENOENT|not found")


def install_with_a_check(world, settings=None):
    world.settings_file.write_text(json.dumps(settings or {}))
    world.install()
    switch_on(world, NO_NPM, PNPM, "--scope", "user")


def texts_in(folder):
    return {path: path.read_text() for path in folder.rglob("*") if path.is_file()}


def test_nothing_that_is_installed_in_claude_code_names_the_home_folder(world):
    install_with_a_check(world)
    switch_on(world, {"run": ["yarn add"]}, "Add packages with pnpm, and never with yarn.")
    written = texts_in(world.home / ".claude") | texts_in(world.project / ".claude")
    assert len(written) > 10
    assert [path for path, text in written.items() if str(world.home) in text] == []


@pytest.mark.parametrize(("theirs", "opened"), [({}, "nano"), ({"VISUAL": "'my ed'"}, "my ed")])
def test_without_reflectd_ctrl_g_opens_the_editor_and_no_hook_fails(world, other, theirs, opened):
    install_with_a_check(world, {"env": theirs, "permissions": {"allow": ["Bash(echo:*)"]}})
    shutil.copy(world.settings_file, other.settings_file)
    other.script("nano", APPENDS), other.script("my ed", APPENDS)
    claude = Claude(other, env={"EDITOR": "nano"})
    claude.say("hello", bash("echo hello"))
    assert not FAILURE.search(claude.screen) and "reflectd" not in claude.screen
    claude.draft("a draft")
    claude.press("C-g")
    claude.see_in_box(f"a draft +{opened}")


def test_an_install_on_the_second_machine_changes_nothing_for_the_first(world, other):
    install_with_a_check(world, {"env": {"VISUAL": "nano"}})
    synced = texts_in(world.home / ".claude")
    shutil.rmtree(other.home / ".claude")
    (other.home / ".claude").symlink_to(world.home / ".claude")
    other.script("nano", APPENDS)
    other.install(nudge__policy="every-turn")
    assert texts_in(world.home / ".claude") == synced
    for machine in (world, other):
        machine.run("doctor")
    assert Checked(world).runs("npm install") == "deny"
    assert "model" in Session(other).turn()
    other.exec("reflectd", "menu", "notes.md")
    assert (other.project / "notes.md").read_text() == " +nano"


def test_an_uninstall_on_the_second_machine_gives_back_the_editor_of_the_first(world, other):
    install_with_a_check(world, {"env": {"VISUAL": "code --wait"}})
    shutil.copy(world.settings_file, other.settings_file)
    other.install(), other.run("uninstall", "--yes")
    left = json.loads(other.settings_file.read_text())
    assert left["env"] == {"VISUAL": "code --wait"}
    assert left["permissions"]["allow"] == left["sandbox"]["filesystem"]["allowWrite"] == []


@pytest.mark.parametrize(
    ("theirs", "editor", "command"),
    [
        ("", "code", "code --wait"),
        ("", "nano -l", "nano -l"),
        ("code", "nano", "code --wait"),
        ("code -w", "nano", "code -w"),
    ],
)
def test_without_reflectd_an_editor_with_a_window_is_waited_for(world, theirs, editor, command):
    for name in ("code", "nano"):
        world.script(name, 'echo "$(basename "$0")" "$@"')
    visual = portable.visual(theirs)
    assert portable.visual(portable.editor_in(visual)) == visual
    done = world.exec(*shlex.split(visual), "a file", env={"EDITOR": editor})
    assert done.stdout == f"{command} a file\n"


def test_a_container_without_reflectd_gets_one_line_and_no_failure(world, other):
    world.settings_file.write_text(json.dumps({"permissions": {"allow": ["Bash(echo:*)"]}}))
    world.install(nudge__policy="every-turn")
    switch_on(world, NO_NPM)
    for folder in (".claude", "shop/.claude"):
        shutil.copytree(world.home / folder, other.home / folder, dirs_exist_ok=True)
    (other.bin / "reflectd").unlink()
    claude = Claude(other, size=(120, 60))
    claude.say("hello", bash("echo hello"))
    claude.say("again")
    assert not FAILURE.search(claude.screen)
    assert claude.screen.count("reflectd") == claude.screen.count("is not installed here") == 1
    assert not other.data.exists()
    for source in ("clear", "compact"):
        assert Session(other).hook("SessionStart", source=source) == {}


def test_codex_without_reflectd_gets_one_line_and_its_editor(world, codex, other):
    (codex.folder / ".env").write_text("VISUAL=nano\n")
    codex.install()
    switch_on(world, NO_NPM)
    there = CodexHome(other)
    try:
        for name in ("hooks.json", ".env"):
            assert str(world.home) not in (codex.folder / name).read_text()
            shutil.copy(codex.folder / name, there.folder)
        other.script("nano", APPENDS)
        terminal = Codex(there, "--no-daemon", trusts=True)
        screen = terminal.say("hello")
        assert not FAILURE.search(screen) and screen.count("is not installed here") == 1
        terminal.draft("a draft")
        terminal.press("C-g")
        terminal.see_in_box("a draft +nano")
    finally:
        there.close()


@pytest.mark.parametrize("folder", ["{home}/my data", "~/.local/share", "relative", ""])
def test_the_shell_lines_find_the_data_folder_where_reflectd_does(world, folder):
    world.env["XDG_DATA_HOME"] = folder.format(home=world.home)
    world.install(nudge__policy="every-turn")
    assert "model" in Session(world).turn()
    assert "reflectd" in world.exec(world.plugin / "bin/reflectd", "--version").stdout
