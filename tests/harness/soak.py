"""Many sessions at once against one daemon. The tests run it short, and scripts/soak long."""

import os
import re
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from tests.harness.session import Session
from tests.harness.world import eventually


def vitals(pid):
    status = Path(f"/proc/{pid}/status").read_text()
    number = lambda name: int(re.search(rf"{name}:\s+(\d+)", status)[1])  # noqa: E731
    return {
        "memory_mib": round(number("VmRSS") / 1024, 1),
        "peak_mib": round(number("VmHWM") / 1024, 1),
        "threads": number("Threads"),
        "files": len(os.listdir(f"/proc/{pid}/fd")),
    }


def send(world, payload):
    """What the hook sends, with no process and no deadline."""
    with socket.socket(socket.AF_UNIX) as peer:
        peer.connect(str((world.data / "run").readlink() / "daemon.sock"))
        peer.sendall(b"reflectd/1 hook 0 %d\n%s" % (len(payload), payload.encode()))
        return peer.makefile("rb").read().partition(b"\n")[2]


def soak(world, turns_each, sessions=50):
    """Asserts exact counts and no growth, and returns the daemon's vitals, warm and at the end."""
    world.install(dice__sides=1, dice__loaded=False)
    pid, many = world.daemon_pid, [Session(world) for _ in range(sessions)]
    heard = {session.id: 0 for session in many}

    def work(session, turns):
        for _ in range(turns):
            session.prompt()
            session.call()
            session.answer()
            heard[session.id] += b"Then reflect" in send(world, session.payload("Stop"))

    def run(turns):
        with ThreadPoolExecutor(sessions) as pool:
            list(pool.map(lambda session: work(session, turns), many))
        time.sleep(1)

    run(turns_each // 2)
    eventually(lambda: vitals(pid)["threads"] >= 5, "the timers and the watcher")
    warm = vitals(pid)
    run(turns_each - turns_each // 2)
    counts = {(s["nudges"], s["turns"], heard[s["id"]]) for s in world.json("status")["sessions"]}
    assert counts == {(turns_each // 7, turns_each % 7, turns_each // 7)}
    # The scheduler's two workers start when the minute timer first fires.
    eventually(
        lambda: vitals(pid)["threads"] <= warm["threads"] + 2, lambda: f"{warm} {vitals(pid)}"
    )
    eventually(lambda: vitals(pid)["files"] <= warm["files"], lambda: f"{warm} {vitals(pid)}")
    end = vitals(pid)
    assert end["memory_mib"] <= warm["memory_mib"] + 3 and world.daemon_pid == pid, (warm, end)
    return warm, end
