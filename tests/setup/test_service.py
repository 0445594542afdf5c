import re
import shlex

import pytest

from tests.harness.replies import write_result
from tests.harness.session import Session
from tests.harness.terminal import Terminal
from tests.harness.world import eventually

pytestmark = pytest.mark.linux


def install_units(world):
    """No systemd manager runs here, so `systemctl` only takes notes."""
    world.script("systemctl", f'echo "$*" >> {world.base}/systemctl.log')
    world.configure(nudge__policy="every-turn")
    world.run("install", "--yes", "--service")
    return world.home / ".config/systemd/user"


def test_the_units_verify_and_uninstall_removes_them(world):
    folder = install_units(world)
    verified = world.exec("systemd-analyze", "--user", "verify", *folder.iterdir())
    assert "reflectd" not in verified.stdout + verified.stderr
    assert "KillMode=process" in (folder / "reflectd.service").read_text()
    world.run("uninstall", "--yes")
    assert list(folder.iterdir()) == []
    calls = (world.base / "systemctl.log").read_text()
    assert "--user enable reflectd.socket" in calls and "--user disable --now" in calls


def test_a_hook_activates_the_socket_and_a_restart_kills_no_interactive_agent(world):
    folder = install_units(world)
    path = re.search("ListenStream=(.*)", (folder / "reflectd.socket").read_text())[1]
    command = shlex.split(re.search("ExecStart=(.*)", (folder / "reflectd.service").read_text())[1])

    def activate():
        world.run("daemon", "stop")
        manager = world.spawn("systemd-socket-activate", "--listen", path, *command)
        assert b"Listening on" in manager.stderr.readline()
        assert "model" in Session(world).turn()
        assert world.daemon_pid == manager.pid

    activate()
    world.api.on("Enhance", "Shall I send it back?")
    world.api.on("yes please", write_result("Better."))
    (draft := world.home / "draft.md").write_text("a draft")
    job = world.run("enhance", draft, "--no-wait").strip()
    terminal = Terminal(world, "reflectd", "job", "attach", job)
    terminal.see("Shall I send it back?")
    activate()
    terminal.type("yes please")
    terminal.see("yes please")
    terminal.press("Enter")
    eventually(lambda: draft.read_text() == "Better.")
    terminal.see("[exit 0]")
