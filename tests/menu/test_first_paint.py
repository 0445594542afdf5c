"""The daemon builds the first page, and the editor opens where it cannot."""

import json
import os
import signal
import socket
import sys
import threading

import pytest

from reflectd.system import daemon_client, files, paths
from tests.harness.menu import EDITOR, menu
from tests.harness.terminal import Terminal
from tests.harness.world import CHECKOUT, eventually

# Each import is paid for at every Ctrl-G, so look at scripts/bench before adding one.
LIBRARIES = "_socket, gc, os, select, termios"
# So that a busy machine's daemon still counts as warm.
PATIENT = """
from reflectd import __main__
from reflectd.menu import first_paint
first_paint._WARM_SECONDS = 30
__main__.main()
"""
AS_FZF_STARTS = """
import os, sys
sys.path.append(sys.argv.pop(1))
def report(*_, **__):
    open("loaded", "w").write(" ".join(sys.modules))
    os._exit(0)
os.posix_spawnp = report
"""
WIDE = {"size": (250, 20)}
IMPATIENT = {"REFLECTD_HOOK_SECONDS": "0.2"}


@pytest.fixture
def stuck_daemon(world):
    os.kill(world.json("daemon", "start")["pid"], signal.SIGSTOP)


def test_the_first_paint_imports_only_what_is_listed(world, prompt):
    world.plant("Alpha")
    world.run("daemon", "start")
    command = (sys.executable, "-IS", "-c", AS_FZF_STARTS + PATIENT, CHECKOUT, "menu", prompt)
    Terminal(world, *command).see("[exit 0]")
    loaded = set((world.project / "loaded").read_text().split())
    listing = f"import sys, {LIBRARIES}; print(*sys.modules)"
    allowed = set(world.exec(sys.executable, "-IS", "-c", listing).stdout.split())
    assert {name for name in loaded - allowed if not name.startswith("reflectd")} == set()


def test_the_daemon_needs_no_large_library_for_a_page(world):
    listing = "import sys, reflectd.daemon.app; print(*sys.modules)"
    loaded = world.exec(sys.executable, "-c", listing).stdout.split()
    assert "reflectd.menu.first_page" in loaded
    assert not {"rich", "click", "anthropic", "libtmux"} & set(loaded)


def test_a_daemon_that_is_down_is_started(world, prompt):
    menu(world, prompt).see("Edit the prompt in mine")
    assert daemon_client.pid()


def test_the_page_goes_by_the_clients_environment_folder_and_parent(world, prompt):
    world.plant("Of the shop")
    other = world.repository("other")
    world.plant("Of the other", cwd=other)
    world.run("daemon", "start")
    (world.project / "tools").mkdir()
    world.script("../home/shop/tools/theirs", EDITOR)
    (world.home / "second/sessions").mkdir(parents=True)
    env = {
        "PATH": "tools:" + world.without("tmux")["PATH"],
        "VISUAL": "theirs",
        "CLAUDE_CONFIG_DIR": world.home / "second",
    }
    screen = menu(world, prompt, env=env).see("Clean up…")
    assert "prompt in theirs" in screen and "tmux is missing" in screen and "Of the shop" in screen

    known = json.dumps({"sessionId": "s1", "cwd": str(other)})
    as_client = f"""echo '{known}' > ~/second/sessions/$$.json; reflectd menu "$0"; :"""
    screen = Terminal(world, "sh", "-c", as_client, prompt, env=env).see("Clean up…")
    assert "Of the other" in screen and "which session" not in screen


@pytest.mark.parametrize("by", ["XDG_CONFIG_HOME", "CLIENT"])
def test_an_exclusion_that_only_the_client_can_see_holds(world, prompt, by):
    world.configure(projects__exclude=["~/$CLIENT"] if by == "CLIENT" else [])
    world.run("daemon", "start")
    files.write(world.project / "shop/reflectd/config.toml", 'projects.exclude = ["~/shop"]')
    value = "shop" if by == "CLIENT" else world.project / "shop"
    menu(world, prompt, env={by: value}).see("[exit 0]")
    assert "+mine" in prompt.read_text()
    assert not (world.project / ".git/reflectd.json").exists()


@pytest.mark.parametrize("shown", ["active", "all"])
def test_the_archive_is_read_only_if_the_filter_shows_it(world, prompt, shown):
    world.configure(menu__filter=shown)
    seed = world.plant("Alpha")
    world.run("seed", "archive", seed)
    [file] = (path for path in world.data.rglob(f"{seed}.json") if "Alpha" in path.read_text())
    file.write_text("{")
    screen = menu(world, prompt, size=(500, 20)).see("No open seeds")
    assert ("does not parse" in screen) == (shown == "all")


def assert_edited_after(world, prompt, said, env=IMPATIENT):
    host = 'printf "The words of a host."; reflectd menu "$0"'
    lines = Terminal(world, "sh", "-c", host, prompt, env=env, **WIDE).see("[exit 0]").splitlines()
    assert lines[0].startswith("reflectd: ") and said in lines[0] and lines[1] == "[exit 0]"
    assert prompt.read_text() == f"draft +mine {prompt}"


def test_with_the_daemon_stuck_the_editor_opens(world, prompt, stuck_daemon):
    assert_edited_after(world, prompt, "the daemon does not answer")


def test_with_a_daemon_that_does_not_start_the_editor_opens(world, prompt):
    with files.lock(world.data / "start.lock"):
        assert_edited_after(world, prompt, "the daemon did not start")


def test_with_a_daemon_that_does_not_know_the_request_the_editor_opens(world, prompt):
    refusal = b'{"error": "the daemon does not know that request"}'

    def refuse():
        for _ in range(2):
            with listener.accept()[0] as peer:
                peer.recv(65536)
                peer.send(b"reflectd/1 2.0.0 %d\n%s" % (len(refusal), refusal))

    with socket.create_server(str(paths.socket()), family=socket.AF_UNIX) as listener:
        threading.Thread(target=refuse, daemon=True).start()
        assert_edited_after(world, prompt, "of another version", env={})


@pytest.mark.parametrize("case", ["no prompt", "excluded", "an agent's window"])
def test_where_no_menu_is_wanted_a_stuck_daemon_is_not_missed(world, prompt, stuck_daemon, case):
    world.configure(projects__exclude=["~/shop"] if case == "excluded" else [])
    file = prompt.with_name("COMMIT_EDITMSG") if case == "no prompt" else prompt
    env = {"REFLECTD_JOB": "1"} if case == "an agent's window" else {}
    assert menu(world, file, env=env).see("[exit 0]").strip() == "[exit 0]"
    assert "+mine" in file.read_text()


@pytest.mark.parametrize(("key", "added"), [("Enter", " +mine"), ("Escape", "")])
def test_the_editor_and_esc_do_not_wait_for_the_rest_to_load(world, prompt, key, added):
    terminal = slowly_loading(world, prompt)
    terminal.see("Clean up…")
    terminal.press(key)
    terminal.see("[exit 0]")
    assert prompt.read_text().removesuffix(f" {prompt}") == f"draft{added}"
    assert not list(paths.runtime().glob("menu-*"))


def test_a_library_that_does_not_load_leaves_the_editor(world, prompt):
    world.run("daemon", "start")
    files.write(world.base / "broken/pydantic.py", "raise ImportError('a broken library')")
    screen = menu(world, prompt, env={"PYTHONPATH": world.base / "broken"}).see("[exit 0]")
    assert "a broken library" in screen and "+mine" in prompt.read_text()


def slowly_loading(world, file):
    world.run("daemon", "start")
    files.write(world.base / "slow/pydantic.py", "import time; time.sleep(600)")
    command = (sys.executable, "-c", PATIENT, "menu", file)
    return Terminal(world, *command, env={"PYTHONPATH": world.base / "slow"})


def test_a_search_does_not_wait_for_the_rest_to_load(world, prompt):
    world.run("seed", "archive", world.plant("Alpha", rationale="of zebras"))
    terminal = slowly_loading(world, prompt)
    terminal.see("Clean up…")
    terminal.type("zebras")
    assert "Edit the prompt" not in terminal.see("Alpha")


@pytest.mark.parametrize("case", ["no prompt", "excluded"])
def test_where_no_menu_is_wanted_the_editor_does_not_wait_for_the_rest(world, prompt, case):
    world.configure(projects__exclude=["~/shop"] if case == "excluded" else [])
    file = prompt.with_name("COMMIT_EDITMSG") if case == "no prompt" else prompt
    slowly_loading(world, file).see("[exit 0]")
    assert "+mine" in file.read_text()


def typed_while_waiting(world, terminal, key):
    eventually(lambda: "-icanon" in world.exec("sh", "-c", f"stty -a <{terminal.tty}").stdout)
    terminal.press(key)


def test_an_enter_that_is_typed_while_the_daemon_starts_opens_the_editor(world, prompt):
    with files.lock(world.data / "start.lock"):
        terminal = menu(world, prompt)
        typed_while_waiting(world, terminal, "Enter")
    terminal.see("[exit 0]")
    assert "+mine" in prompt.read_text()


def test_a_ctrl_c_during_the_wait_does_not_reach_the_host(world, prompt, stuck_daemon):
    host = 'stty raw; reflectd menu "$0"; timeout --foreground 1 head -c1 | wc -c > keys'
    terminal = Terminal(world, "sh", "-c", host, prompt, env={"REFLECTD_HOOK_SECONDS": "2"})
    typed_while_waiting(world, terminal, "C-c")
    terminal.see("[exit 0]")
    assert (world.project / "keys").read_text().strip() == "0"
