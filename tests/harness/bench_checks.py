"""The rows of scripts/bench that concern checks. They have a world and a daemon of their own."""

import json
import os
import subprocess
import time
from itertools import count

from tests.harness.checks import (
    BEFORE_COMMIT,
    GREEN,
    LINT,
    TESTED,
    Checked,
    hook_command,
    long_history,
    switch_on,
)
from tests.harness.soak import vitals
from tests.harness.world import World, eventually

OF_CALLS = (
    'run = ["tool{n} deploy --force", "git tag v{n}.*"]',
    'run = ["git commit"]\nneeds = ["make step{n}"]\nsince = ["part{n}/"]',
    'edit = ["generated{n}/", "*.lock{n}"]',
    "edit = ['*.py']\ntext = 'debug{n}\\('",
    'run = ["git commit"]\nneeds_edit = ["CHANGES{n}.md"]\nsince = ["part{n}/"]',
    'run = ["git commit"]\nbranch = ["release{n}/*"]',
    'edit = ["migrations{n}/"]\nexisting = true',
    'tool = ["mcp__server{n}__*"]\nremind = "before"',
)
OF_ENDS = (
    'at = "end"\nneeds = ["make test | pytest -k t{n}"]\nsince = ["*.py", "part{n}/"]',
    'at = "end"\nneeds_edit = ["tests{n}/"]\nsince = ["part{n}/"]',
    'at = "end"\nsince = ["web{n}/"]',
)


def switch_many_on(world, kinds, number):
    folder = world.project / ".reflectd/checks"
    folder.mkdir(parents=True, exist_ok=True)
    for n in range(number):
        text = f'says = "Rule {n}."\n{kinds[n % len(kinds)].format(n=n)}\n'
        (folder / f"check-{n}.toml").write_text(text)
    world.run("check", "on", "--all", "--yes")


def ignore_as_usual(world):
    names = (f"*.tmp{n}\n/build{n}/\n.cache{n}\n" for n in range(50))
    (world.project / ".gitignore").write_text("".join(names))


def has_read_it_all(world, session):
    def offsets():
        return [
            r["offsets"].get(str(session.path), 0) for r in world.records("checks/sessions/*.json")
        ]

    eventually(lambda: max(offsets(), default=0) > 40 * 2**20)


def ended(session, *, is_held):
    """A turn that edits through a tool and through the shell, and then its Stop."""
    world, numbers = session.world, count()
    command = world.hook_command

    def measure():
        n = next(numbers)
        session.prompt()
        session.call("Edit", file_path=str(session.cwd / f"src/a{n}.py"), old_string="a")
        session.call("Bash", command=f"sed -i s/a/b{n}/ src/cart.py")
        if not is_held:
            session.call("Bash", "ok\n" * 200, command=f"make test N={n} 2>&1 | tail")
        session.answer(f"Done {n}.")
        payload = session.payload("Stop", last_assistant_message=f"Done {n}.").encode()
        began = time.perf_counter()
        done = subprocess.run(
            command, input=payload, env=world.env | session.hook_env, capture_output=True
        )
        took = time.perf_counter() - began
        assert (b"additionalContext" in done.stdout) == is_held
        return took

    return measure


def end_rows(report):
    world = World()
    try:
        world.install(nudge__policy="off")
        ignore_as_usual(world)
        switch_many_on(world, OF_ENDS, 50)
        long_history(session := Checked(world), 50)
        session.start()
        has_read_it_all(world, session)
        work = "A Stop, 50 checks at the turn's end, 50 MB transcript"
        report(f"{work}: nothing owed", "1.3×", ended(session, is_held=False))
        report(f"{work}: held", "1.3×", ended(session, is_held=True))
        peak = vitals(world.daemon_pid)["peak_mib"]
        print(f"| The daemon's peak memory with those | {peak} MiB | 60 MiB | |")
    finally:
        world.close()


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


def backtest_row(world, megabytes, check, target="5×"):
    long_history(session := Checked(world), megabytes)
    began = time.process_time()
    with session.path.open("rb") as file:
        for line in file:
            json.loads(line)
    base = time.process_time() - began
    child = world.spawn("reflectd", "check", "test", check, session.path)
    usage = os.wait4(child.pid, 0)[2]
    took = usage.ru_utime + usage.ru_stime
    row = f"{took / base:.1f}× `json.loads` | {target} | {took:.1f} s against {base:.1f} s of CPU"
    print(f"| A backtest of {megabytes} MB, {check} | {row} |")
    print(f"| Its peak memory | {usage.ru_maxrss // 1024} MiB | flat | |", flush=True)
    session.path.unlink()


def rows(report, megabytes=(50, 500)):
    end_rows(report)
    world = World()
    try:
        world.install()
        ignore_as_usual(world)
        switch_on(world, BEFORE_COMMIT, LINT)
        switch_many_on(world, OF_CALLS, 49)
        session, command = Checked(world), hook_command(world)
        (source := world.project / "src/cart.py").write_text("total = sum(items)\n" * 500)
        long_history(session, 50)
        session.edits(), session.runs("ls")
        has_read_it_all(world, session)
        edit = {"file_path": str(source), "old_string": "sum"}
        calls = {
            "an edit": ("Edit", lambda n: edit | {"new_string": f"max{n}"}),
            "a command": ("Bash", lambda n: {"command": f"cd src && pytest -k t{n} | tail"}),
            "a heredoc": ("Bash", lambda n: {"command": f"cat >> src/a.py <<EOF\nx = {n}\nEOF"}),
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
        session.path.unlink()  # or a new check's backtest would run beside the measured one
        short, long = megabytes
        backtest_row(world, short, "before-git-commit", target="")  # a start is a fifth of it
        for check in ("before-git-commit", switch_on(world, TESTED, GREEN)):
            backtest_row(world, long, check)
    finally:
        world.close()
