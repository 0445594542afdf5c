"""The rows of scripts/bench that concern a correction and the scan."""

import statistics
import time

from tests.harness.checks import BEFORE_COMMIT, Checked, flags, long_history
from tests.harness.session import Session

RUNS = 5


def seconds(world, *command, **options):
    began = time.perf_counter()
    world.exec(*command, **options)
    return time.perf_counter() - began


def write_rules(world, number):
    lines = (f"- **2026-01-01**: Keep habit number {n}, for reason {n}.\n" for n in range(number))
    (world.project / "CLAUDE.md").write_text("## Skill Memories\n\n### General\n" + "".join(lines))


def correction(world, number):
    """Returns how long each step took."""
    session = Checked(world)
    session.prompt("add the tax")
    session.edits(), session.call("Bash", command=f"ship{number}")
    session.prompt(said := "always lint first")
    rule = f"Run `make lint` before `ship{number}`."
    propose = ("reflectd", "rule", "propose", rule, "--said", said)
    took = [seconds(world, *propose, env=session.env)]
    keys = flags(BEFORE_COMMIT | {"run": f"ship{number}"})
    add = ("reflectd", "check", "add", world.seeds("active")[0]["id"], *keys)
    took.append(seconds(world, *add, env=session.env))
    keep = session.payload("UserPromptExpansion", command_name="reflectd:keep", command_args="")
    for payload in (session.payload("Stop"), keep):
        took.append(seconds(world, *world.hook_command, stdin=payload))
    assert sum(check["on"] for check in world.json("check", "list")) == number + 1
    return took


def correction_rows(world, row):
    write_rules(world, 50)
    long_history(Checked(world), 50)
    steps = ("`rule propose`", "`check add`", "The Stop that shows both", "`/reflectd:keep`")
    targets = ("", "10,000 ms", "1,000 ms", "1,000 ms")
    runs = [correction(world, number) for number in range(RUNS)]
    for step, target, times in zip(steps, targets, zip(*runs, strict=True), strict=True):
        took = f"{statistics.median(times) * 1000:.0f} ms"
        row(f"{step}, with 50 rules and 50 MB of history", took, target, "")


def scan_rows(world, row):
    for sessions in (125, 500):
        project = world.project = world.repository(f"of-{sessions}-sessions")
        write_rules(world, 2 * sessions)
        for _ in range(sessions):
            session = Session(world, cwd=project)
            for turn in range(10):
                session.prompt(f"go on with part {turn} of the cart"), session.call()
        took = seconds(world, "reflectd", "rule", "scan")
        work = f"`rule scan` states its cost, {sessions} sessions and {2 * sessions:,} rules"
        row(work, f"{took:.1f} s", "linear", "")
