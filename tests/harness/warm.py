"""Runs `reflectd ...` in a fork of an interpreter that has already done the imports.

Those take most of a command's time, and the tests run some 800 commands. A fork has its own
session, environment and streams, and enters at `main`. `World.exec` still starts from nothing.
"""

import itertools
import json
import os
import pkgutil
import signal
import subprocess
import sys
import tempfile
import threading
from importlib import import_module
from pathlib import Path


class Warm:
    def __init__(self):
        self._lock = threading.Lock()
        self._server = subprocess.Popen(
            [sys.executable, "-P", __file__], stdin=subprocess.PIPE, env={"LANG": "C.UTF-8"}
        )

    def run(self, command, stdin, env, cwd):
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            (folder / "0").write_bytes(stdin)
            os.mkfifo(folder / "status")
            with self._lock:
                self._server.stdin.write(
                    json.dumps([command, env, str(cwd), name]).encode() + b"\n"
                )
                self._server.stdin.flush()
            status = int((folder / "status").read_text() or -signal.SIGKILL)
            output = [(folder / stream).read_bytes() for stream in "12"]
        return subprocess.CompletedProcess(command, status, *output)

    def close(self):
        self._server.communicate()


def kill_at_rename(number):
    """Every write and deletion is a rename, so this reaches each state that a kill can leave."""
    renames = itertools.count(1)

    def watch(event, arguments):
        if event == "os.rename" and os.path.lexists(arguments[0]) and next(renames) == number:
            os.kill(os.getpid(), signal.SIGKILL)

    sys.addaudithook(watch)


def become(command, env, cwd, folder):
    from reflectd.__main__ import main

    with open(f"{folder}/status", "w") as status:
        signal.signal(signal.SIGCHLD, signal.SIG_DFL)
        os.setsid()
        os.chdir(cwd)
        os.environ.clear()
        os.environ.update(env)
        for number in range(3):
            os.dup2(os.open(f"{folder}/{number}", os.O_RDWR | os.O_CREAT | os.O_APPEND), number)
        sys.argv = command
        if "KILL_AT_RENAME" in env:
            kill_at_rename(int(env["KILL_AT_RENAME"]))
        try:
            main()
        except SystemExit as ending:
            sys.stdout.flush(), sys.stderr.flush()
            status.write(str(int(ending.code or 0)))


def serve():
    from reflectd import cli
    from reflectd.store import records

    for module in pkgutil.iter_modules(cli.__path__, "reflectd.cli."):
        import_module(module.name)
    for name in ("markdown_it", "rich.console", "rich.table", "reflectd.menu.progress"):
        import_module(name)
    for record in records.Record.__subclasses__():
        record.model_rebuild()
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    for order in os.fdopen(os.dup(0)):
        if os.fork() == 0:
            try:
                become(*json.loads(order))
            finally:
                os._exit(0)


if __name__ == "__main__":
    serve()
