"""Ctrl-Z and Ctrl-\\ either suspend as in an editor, or do nothing. The terminal never freezes."""

import re

import pytest

from tests.harness.replies import Held
from tests.harness.terminal import Claude, Terminal
from tests.harness.world import eventually

SIGNAL_KEYS = ("C-z", "C-\\")


def shell(world):
    terminal = Terminal(world, "bash", "--norc", "-i", env={"PS1": "shell> "}, size=(80, 24))
    terminal.see("shell>")
    return terminal


def start(world, codex, host):
    """The client as a job of an interactive shell, which is what can take a suspended one back."""
    terminal = shell(world)
    if host == "claude":
        terminal.type("claude --permission-mode manual\n")
        terminal.see("❯")
    else:
        terminal.type("codex --no-daemon\n")
        terminal.see("Hooks need review")
        terminal.until(lambda: terminal.press("2") or "› 2. Trust" in terminal.screen, "the choice")
        terminal.press("Enter")
        terminal.until(lambda: re.search(r"(?m)^  GPT-.* · ~", terminal.screen), "the status line")
    return terminal


def see_draft(terminal, text):
    terminal.until(lambda: re.search(rf"(?m)^[❯›]\s{text}\s*$", terminal.screen), "the draft")


@pytest.mark.parametrize("host", ["claude", "codex"])
def test_no_screen_behind_ctrl_g_freezes_and_the_draft_survives(world, codex, host):
    world.env["EDITOR"] = "vim"
    world.run("install", "--host", host, "--yes")
    world.plant("A hunch")
    api = world.api if host == "claude" else codex.api
    api.on("Enhance this draft", "Shall I send it back?")
    terminal = start(world, codex, host)
    terminal.type("fix the cart")
    terminal.see("fix the cart")

    Claude.menu(terminal)
    terminal.press(*SIGNAL_KEYS)
    terminal.choose("A hunch", "C-d")
    terminal.see("n  No")
    terminal.press(*SIGNAL_KEYS, "n")
    terminal.see("ctrl-o other mode")

    terminal.choose("Enhance")
    terminal.see("Shall I send it back?")
    terminal.press(*SIGNAL_KEYS)
    terminal.until(lambda: terminal.press("x") or "xxx" in terminal.screen, "the agent to listen")
    terminal.press("C-q")
    terminal.see("esc cancel")
    terminal.press(*SIGNAL_KEYS)
    terminal.press("Enter")
    terminal.see("ctrl-q steps out")
    terminal.press("C-q")
    terminal.see("esc cancel")
    terminal.press("Escape")
    see_draft(terminal, "fix the cart")

    Claude.menu(terminal)
    terminal.choose("in vim")
    terminal.see("~\n~")
    terminal.press("C-z")
    terminal.see("Stopped")
    terminal.type("fg\n")
    terminal.see("~\n~")
    terminal.type("A today\x1b:wq\n")
    see_draft(terminal, "fix the cart today")


def test_an_editor_that_suspends_only_itself_goes_on(world, prompt):
    world.script("mine", 'kill -TSTP $$; echo " edited" >> "$1"')
    terminal = shell(world)
    terminal.type(f"reflectd menu {prompt}; reflectd menu notes.md; echo status $?\n")
    terminal.see("enter edit")
    terminal.press("Enter")
    terminal.see("status 0")
    assert prompt.read_text() == "draft edited\n"
    assert (world.project / "notes.md").read_text() == " edited\n"


def test_keys_in_a_jobs_window_neither_end_it_nor_freeze_the_attached_terminal(world, prompt):
    world.api.on("Enhance this draft", held := Held("Enhanced."))
    owner = Terminal(world, "reflectd", "enhance", prompt, "--auto", in_tmux=True)
    assert held.reached.wait(60)
    [job] = world.jobs()
    visitor = shell(world)
    visitor.type(f"reflectd job attach {job['id']}\n")
    visitor.see("the agent works alone")
    visitor.press(*SIGNAL_KEYS)
    visitor.press("C-b", "C-z")  # the user's own tmux has a key that suspends its client
    visitor.until(lambda: visitor.press("x") or "xx" in owner.screen, "a key to reach the window")
    held.released.set()
    eventually(lambda: world.jobs()[0]["ended"])
    assert prompt.read_text() == "Enhanced."


def test_keys_pressed_while_a_windowed_editor_is_open_do_not_reach_the_client(world):
    wait = f"until [ -e {world.base}/closed ]; do sleep 0.05; done"
    world.script("code", f'{wait}; printf " today" >> "$2"')
    world.install(menu__editor="code")
    claude = Claude(world)
    claude.draft("fix the cart")
    claude.menu()
    claude.press("Enter")
    claude.see("Waiting for VS Code")
    claude.press("C-z", "C-c", "C-c")
    claude.see("^Z^C^C")
    (world.base / "closed").touch()
    claude.see_in_box("fix the cart today")
    claude.type("!")
    claude.see_in_box("fix the cart today!")
