"""To a process, a laptop's sleep is a wall clock that jumps while the monotonic one does not."""

import sys
from pathlib import Path

import pytest

from tests.harness.replies import answers
from tests.harness.world import eventually

FAKETIME = next(Path("/usr/lib").glob("*/faketime/libfaketimeMT.so.1"), None)

pytestmark = pytest.mark.skipif(not FAKETIME, reason="needs Debian's libfaketime")


def sleep(world, hours):
    """Moves the daemon's wall clock to that many hours ahead."""
    (world.home / "clock").write_text(f"+{hours}h\n")
    (world.home / "clock").replace(world.home / ".faketimerc")


def start_daemon(world):
    faked = {"LD_PRELOAD": str(FAKETIME), "FAKETIME_NO_CACHE": "1", "DONT_FAKE_MONOTONIC": "1"}
    faked["NO_FAKE_STAT"] = "1"  # or the package's files would look new, as after an upgrade
    daemon = world.spawn("reflectd", "daemon", "run", env=faked)
    eventually(lambda: f"started, pid {daemon.pid}" in world.log)


def until(world, name):
    return f"until [ -e {world.base / name} ]; do sleep 0.05; done"


def test_sleep_counts_neither_against_starting_nor_against_the_deadline(world):
    sleep(world, 0)
    start_daemon(world)
    world.script("claude", f"touch asked; {until(world, 'answer')}; {answers('Better.')}")
    # The job's window is slow to get as far as Python.
    tmux = (world.bin / "tmux").readlink()
    world.script("slow", f'{until(world, "start")}; exec "$@"')
    world.script(
        "tmux",
        f'for word; do shift; [ "$word" != {sys.executable} ] || set -- "$@" {world.bin}/slow; '
        f'set -- "$@" "$word"; done; exec {tmux} "$@"',
    )
    (draft := world.home / "draft.md").write_text("a draft")
    world.run("enhance", draft, "--auto", "--no-wait")

    sleep(world, 8)
    assert [job["state"] for job in world.json("job", "list")] == ["running"]
    (world.base / "start").touch()
    eventually(lambda: (world.project / "asked").exists() or world.jobs()[0]["ended"])
    assert world.jobs()[0]["error"] == ""

    world.run("daemon", "stop")
    sleep(world, 16)
    start_daemon(world)
    # A second job's whole life gives the new daemon ample cause to look at the first.
    world.script("claude", answers("Other."))
    (other := world.home / "other.md").write_text("another")
    world.run("enhance", other, "--auto")
    (world.base / "answer").touch()
    assert [(job["state"], job["error"]) for job in world.jobs_over(2)] == [("done", "")] * 2
    assert draft.read_text() == "Better."
