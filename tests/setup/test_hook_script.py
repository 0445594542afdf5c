"""The hook as a program: its interpreter, its command, and the commands that came before it."""

import json
import shutil
import sys
import sysconfig
from pathlib import Path

import pytest

from tests.harness.session import Session
from tests.harness.terminal import Claude
from tests.harness.world import CHECKOUT, eventually


def own_python(folder):
    """A copy of this interpreter at `folder`/bin."""
    (folder / "bin").mkdir(parents=True)
    python = shutil.copy(sys._base_executable, folder / "bin/python3.11")
    (folder / "lib").symlink_to(Path(sys.base_prefix, "lib"))
    return python


def environment_of(world, python):
    root = world.base / "env"
    world.exec(python, "-m", "venv", "--clear", "--without-pip", root)
    [packages] = root.glob("lib/*/site-packages")
    (packages / "borrowed.pth").write_text(f"{CHECKOUT}\n{sysconfig.get_path('purelib')}\n")
    return [root / "bin/python", "-m", "reflectd"]


@pytest.mark.parametrize("prefix", ["brew", "it's a brew"])
def test_the_hook_outlives_an_upgrade_of_a_homebrew_python(world, prefix):
    cellar, link = world.base / prefix / "Cellar/python", world.base / prefix / "opt/python"
    own_python(cellar / "3.11.2")
    link.parent.mkdir(), link.symlink_to(cellar / "3.11.2")
    world.configure(nudge__policy="every-turn")
    world.exec(*environment_of(world, cellar / "3.11.2/bin/python3.11"), "install", "--yes")
    world.run("daemon", "stop"), world.run("daemon", "start")  # one that runs on another Python
    (cellar / "3.11.2").rename(cellar / "3.11.3")
    link.unlink(), link.symlink_to(cellar / "3.11.3")
    assert "model" in Session(world).turn()


@pytest.mark.parametrize("name", ["3.11.2", "it's 3.11.2"])
def test_doctor_names_an_interpreter_that_is_gone(world, name):
    python = own_python(world.base / "versions" / name)
    reflectd = environment_of(world, python)
    world.exec(*reflectd, "install", "--yes"), world.exec(*reflectd, "daemon", "stop")
    shutil.rmtree(world.base / "versions")
    said = world.run("doctor", status=1)
    assert f"the hooks' Python, {python}, is gone; run `reflectd install`" in said
    start = Session(world).payload("SessionStart", source="startup")
    told = world.exec(*world.hook_command, stdin=start, status=None)
    assert "not installed here" in told.stdout if name == "3.11.2" else str(python) in told.stderr
    world.install()
    world.run("doctor")


def test_install_mends_files_of_its_own_that_a_crash_has_garbled(world):
    world.install()
    world.run("daemon", "stop")
    for path in (world.plugin / "hook", world.data / "hook-claude", world.data / "launcher"):
        path.write_bytes(b"\0\xff" * 100)
    said = world.run("doctor", status=1)
    assert "hook missing or out of date" in said and "hook-claude is missing or cannot run" in said
    world.install()
    world.run("doctor")


def test_a_session_that_was_open_during_the_upgrade_keeps_its_hooks(world):
    world.install(nudge__policy="every-turn")
    (world.plugin / "hook").chmod(0o644)
    shutil.copy(world.data / "hook-claude", world.plugin / "hook.py")  # as earlier releases had it
    world.run("daemon", "stop"), world.run("daemon", "start")
    eventually(lambda: (world.plugin / "hook").stat().st_mode & 0o100)
    session = Session(world)
    session.prompt(), session.answer()
    start = [sys.executable, "-EP", "-m", "reflectd", "daemon", "run"]
    command = [sys._base_executable, "-I", "-S", world.plugin / "hook.py", *start]
    reply = world.exec(*command, stdin=session.payload("Stop")).stdout
    assert json.loads(reply)["hookSpecificOutput"]["additionalContext"]


@pytest.mark.parametrize("world", ["a home 😀"], indirect=True)
def test_in_the_client_the_hooks_take_few_rows_and_a_path_may_hold_an_emoji(world):
    world.install()
    world.config_file.with_name("compaction.md").write_text("Ours.")
    claude = Claude(world, size=(80, 40))
    claude.say("one"), claude.say("two")
    world.api.on("create a detailed summary", "<summary>Short.</summary>")
    claude.submit("/compact")
    rows = claude.see("PostCompact [").partition("Compacted")[2].splitlines()[1:4]
    assert [row.split()[:1] + row.split()[-1:] for row in rows] == [
        ["PreCompact", "Ours."],
        ["PostCompact", "successfully"],
        [],
    ]
    assert world.json("task", "postmortem")["title"] == "one"
