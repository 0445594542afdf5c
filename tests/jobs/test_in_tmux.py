"""Where an agent opens. A script stands in for the client, for these are about tmux."""

import os
import signal

import pytest

from tests.harness.replies import answers
from tests.harness.terminal import Terminal
from tests.harness.world import eventually

PLACES = "#{window_index} #{pane_width}x#{pane_height}"


def shell_in_tmux(world, size, **settings):
    world.configure(**settings)
    world.script("claude", "echo the agent is here; exec sleep 600")
    terminal = Terminal(world, "PS1=ready>", "/bin/sh", in_tmux=True, size=size)
    terminal.see("ready>")
    return terminal


def variables_of(terminal):
    template = "#{socket_path},#{pid},0 #{pane_id}"
    return dict(
        zip(
            ("TMUX", "TMUX_PANE"),
            terminal.users_tmux("display", "-p", template).split(),
            strict=True,
        )
    )


@pytest.mark.parametrize(
    ("columns", "place", "windows"), [(140, "pane", 1), (139, "pane", 2), (200, "window", 2)]
)
def test_a_pane_needs_140_columns(world, columns, place, windows):
    terminal = shell_in_tmux(world, (columns, 30), agents__place=place)
    terminal.users_tmux("set", "-w", "pane-border-status", "bottom")
    options = terminal.users_tmux("show", "-w")
    terminal.type(f"reflectd seed expand {world.plant('Fix #7; $HOME')}\n")
    assert "─ Fix #7; $HOME · say yes" in terminal.see("the agent is here")
    assert len(terminal.users_tmux("list-windows").splitlines()) == windows
    world.run("job", "cancel", world.jobs()[0]["id"])
    terminal.see("it was cancelled")
    assert len(terminal.users_tmux("list-panes", "-a").splitlines()) == 1
    assert terminal.users_tmux("show", "-w") == options


def test_a_narrow_pane_is_split_across_and_a_zoomed_one_not_at_all(world):
    terminal = shell_in_tmux(world, (200, 50))
    terminal.users_tmux("split-window", "-dh")
    terminal.users_tmux("resize-pane", "-Z")
    expand = f"reflectd seed expand {world.plant('A seed')}\n"
    for places in (["0 200x49", "0 99x49", "1 200x48"], ["0 100x23", "0 100x24", "0 99x48"]):
        terminal.type(expand)
        terminal.see("─ A seed · say yes")
        assert terminal.users_tmux("list-panes", "-aF", PLACES).splitlines() == places
        world.run("job", "cancel", world.jobs()[-1]["id"])
        terminal.see(f"job show {world.jobs()[-1]['id']}")
        terminal.users_tmux("resize-pane", "-Z")


def test_an_inherited_variable_does_not_send_the_agent_to_another_terminal(world):
    other = shell_in_tmux(world, (200, 30))
    seed = world.plant("A seed")
    terminal = Terminal(world, "reflectd", "seed", "expand", seed, env=variables_of(other))
    assert "ctrl-q steps out" in terminal.see("the agent is here")
    assert len(other.users_tmux("list-panes", "-a").splitlines()) == 1


def test_a_stopped_server_hangs_no_job(world):
    terminal = shell_in_tmux(world, (200, 30))
    go, result = world.base / "go", world.base / "result"
    world.script("claude", f"until [ -e {go} ]; do sleep 0.1; done; {answers('Done.')}")
    expand = f"reflectd seed expand {world.plant('A seed')} --auto </dev/null >>{result} 2>&1"
    terminal.type(f"{expand}; {expand}\n")
    eventually(lambda: any(job["claimed"] for job in world.jobs()))
    server = int(terminal.users_tmux("display", "-p", "#{pid}"))
    os.kill(server, signal.SIGSTOP)
    go.touch()
    during, after = world.jobs_over(2)
    assert (during["window"]["private"], after["window"]["private"]) == (False, True)
    eventually(lambda: result.read_text().count("Done.") == 2, result.read_text)
    assert not [line for line in world.processes().values() if "display-message" in line]
