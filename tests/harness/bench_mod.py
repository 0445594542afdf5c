"""The rows of scripts/bench that concern the mod, in the real client."""

import statistics
import time
from datetime import datetime
from pathlib import Path

import psutil

from tests.harness.replies import Held
from tests.harness.terminal import Claude

RUNS = 7
IDLE_SECONDS = 125


def to_the_box(world, claude, number):
    """Seconds from Enter to the answer, and from the job's end to the text on the screen."""
    world.api.on("Enhance this draft", held := Held(f"Rewrite number {number}."))
    claude.draft(f"/reflectd:enhance draft {number}")
    time.sleep(0.2)
    began = time.time()
    claude.press("Enter")
    claude.see(f"enhancing “draft {number}”")
    answered = time.time()
    assert held.reached.wait(60)
    time.sleep(number / RUNS)  # so that the end falls anywhere between two readings of the bell
    held.released.set()
    claude.see_in_box("Rewrite")
    landed = time.time()
    claude.clear_box()
    return answered - began, landed - datetime.fromisoformat(world.jobs()[-1]["ended"]).timestamp()


def idle_cost(clients):
    """For each client: its own CPU, and whether it has started and reaped any process."""

    def spent(client):
        # Unlike CPU time, the page faults of reaped children rise with even the briefest.
        fields = Path(f"/proc/{client}/stat").read_text().rpartition(")")[2].split()
        return sum(psutil.Process(client).cpu_times()[:2]), int(fields[8])

    samples = [[spent(client) for client in clients]]
    for _ in range(IDLE_SECONDS * 2):
        time.sleep(0.5)
        samples.append([spent(client) for client in clients])
    for own in zip(*samples, strict=True):
        yield own[-1][0] - own[0][0], len({faults for _, faults in own}) - 1


def rows(world, row):
    claude = Claude(world)
    answers, landings = zip(*(to_the_box(world, claude, n) for n in range(RUNS)), strict=True)
    row("`/reflectd:enhance` answers", f"{statistics.median(answers) * 1000:.0f} ms", "", "")
    worst = f"the slowest of {RUNS}: {max(landings) * 1000:.0f} ms"
    took = f"{statistics.median(landings) * 1000:.0f} ms"
    row("From a job's end to its result in the box", took, "1,000 ms", worst)

    world.break_the_mod()
    Claude(world).say("hello")
    assert "does not run in 1 open session" in world.run("doctor", status=None)
    time.sleep(15)  # for both to settle
    clients = [pid for pid, line in sorted(world.processes().items()) if line.startswith("claude")]
    for name, (cpu, starts) in zip(("with", "without"), idle_cost(clients), strict=True):
        work = f"An idle client {name} the mod, in {IDLE_SECONDS} s"
        row(work, f"{starts} processes", "one a minute", f"{cpu / IDLE_SECONDS:.1%} of a core")
