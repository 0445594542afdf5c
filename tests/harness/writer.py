"""Runs reflectd commands until it is killed, and prints each one that was acknowledged.

Each line on standard input starts a forked writer, whose pid is printed first. Forking from one
warm interpreter puts the kill among the writes, and not among the imports.
"""

import contextlib
import io
import itertools
import os
import signal
import sys

from reflectd.cli import reflectd


def run(*arguments):
    with contextlib.redirect_stdout(io.StringIO()):
        reflectd(list(arguments), standalone_mode=False)


def write(name):
    for number in itertools.count():
        for kind, command in {
            "seed": ["seed", "add", "--title"],
            "rule": ["rule", "add"],
            "defect": ["task", "defect", "--type", "10", "--injected", "code"],
        }.items():
            text = f"Keep {kind} {name} {number} safe."
            run(*command, text)
            os.write(1, f"{text}\n".encode())


if __name__ == "__main__":
    orders, sys.stdin = sys.stdin, None
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    for warm_up in ("seed", "rule", "task"):
        run(warm_up, "list")
    for order in orders:
        if os.fork() == 0:
            os.write(1, b"%d\n" % os.getpid())
            write(order.strip())
