import os
import pty

from reflectd.system import processes
from tests.harness.world import eventually


def test_a_client_is_found_in_a_terminal_that_opened_after_the_first_look(world):
    (world.bin / "codex").symlink_to("/bin/sleep")
    world.spawn("codex", "600")  # as the background server, it has no terminal
    eventually(lambda: "codex 600 " in world.processes().values())
    assert processes.in_terminals("codex", str(world.project)) == []
    outer, inner = pty.openpty()
    try:
        client = world.spawn("sh", "-c", f"exec codex 600 <{os.ttyname(inner)}")
        eventually(lambda: processes.in_terminals("codex", str(world.project)) == [client.pid])
    finally:
        os.close(outer), os.close(inner)
