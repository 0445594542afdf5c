"""What the daemon has the system watch. On macOS every watch takes in all that lies below it."""

from pathlib import Path

import pytest

from tests.harness.session import Session
from tests.harness.world import eventually


@pytest.mark.linux
def test_no_folder_that_holds_the_users_code_is_watched(world):
    (worktrees := world.project / ".claude/worktrees").mkdir(parents=True)
    learnings = world.project / ".claude/learnings"
    world.install()
    Session(world).start()
    descriptors = Path(f"/proc/{world.daemon_pid}/fdinfo")

    def watched():
        listing = world.exec("sh", "-c", f"cat {descriptors}/*", status=None).stdout
        folders = (world.data / "spool", world.project, worktrees.parent, worktrees, learnings)
        return [f.name for f in folders if f.exists() and f" ino:{f.stat().st_ino:x} " in listing]

    assert eventually(watched) == ["spool"]
    learnings.mkdir()
    assert eventually(lambda: len(found := watched()) > 1 and found) == ["spool", "learnings"]
