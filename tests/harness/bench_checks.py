"""The rows of scripts/bench that concern checks. They have a world and a daemon of their own."""

import json
import os
import subprocess
import time
from itertools import count

from tests.harness.checks import BEFORE_COMMIT, LINT, Checked, hook_command, long_history, switch_on
from tests.harness.soak import vitals
from tests.harness.world import World, eventually


def fifty_checks(world):
    """Of every kind. The commit's check is among them."""
    switch_on(world, BEFORE_COMMIT, LINT)
    folder = world.project / ".reflectd/checks"
    kinds = (
        'run = ["tool{n} deploy --force", "git tag v{n}.*"]',
        'run = ["git commit"]\nneeds = ["make step{n}"]\nsince = ["part{n}/"]',
        'edit = ["generated{n}/", "*.lock{n}"]',
        "edit = ['*.py']\ntext = 'debug{n}\\('",
    )
    for n in range(49):
        text = f'says = "Rule {n}."\n{kinds[n % 4].format(n=n)}\n'
        (folder / f"check-{n}.toml").write_text(text)
        world.run("check", "on", f"check-{n}", "--yes")


def judged(session, command, tool, given):
    """`given` makes each call's input from its number, so that none is a repeat."""
    world, numbers = session.world, count()

    def measure():
        payload = session.call_payload(tool, call := given(next(numbers))).encode()
        began = time.perf_counter()
        subprocess.run(
            command, input=payload, env=world.env | session.hook_env, capture_output=True
        )
        took = time.perf_counter() - began
        session.call(tool, **call)
        return took

    return measure


def backtest_row(world, megabytes):
    long_history(session := Checked(world), megabytes)
    began = time.process_time()
    with session.path.open("rb") as file:
        for line in file:
            json.loads(line)
    base = time.process_time() - began
    child = world.spawn("reflectd", "check", "test", "before-git-commit", session.path)
    usage = os.wait4(child.pid, 0)[2]
    took = usage.ru_utime + usage.ru_stime
    row = f"{took / base:.1f}× `json.loads` | 5× | {took:.1f} s against {base:.1f} s of CPU"
    print(f"| A backtest of {megabytes} MB | {row} |")
    print(f"| Its peak memory | {usage.ru_maxrss // 1024} MiB | flat | |", flush=True)
    session.path.unlink()


def rows(report, megabytes=(50, 500)):
    world = World()
    try:
        world.install()
        fifty_checks(world)
        session, command = Checked(world), hook_command(world)
        (source := world.project / "src/cart.py").write_text("total = sum(items)\n" * 500)
        long_history(session, 50)
        session.edits(), session.runs("ls")
        eventually(lambda: any(r["offsets"] for r in world.records("checks/sessions/*.json")))
        edit = {"file_path": str(source), "old_string": "sum"}
        calls = {
            "an edit": ("Edit", lambda n: edit | {"new_string": f"max{n}"}),
            "a command": ("Bash", lambda n: {"command": f"cd src && pytest -k t{n} | tail"}),
            "a stopped commit": ("Bash", lambda n: {"command": f"git add . && git commit -m {n}"}),
        }
        for name, call in calls.items():
            work = f"A judged call, 50 checks, 50 MB transcript: {name}"
            report(work, "1.3×", judged(session, command, *call))
        peak = vitals(world.daemon_pid)["peak_mib"]
        print(f"| The daemon's peak memory with 50 checks | {peak} MiB | 60 MiB | |")
        world.run("daemon", "stop")
        cold = judged(session, command, *calls["a stopped commit"])()
        print(f"| A judged call that starts the daemon | {cold * 1000:.0f} ms | 850 ms | |")
        for size in megabytes:
            backtest_row(world, size)
    finally:
        world.close()
