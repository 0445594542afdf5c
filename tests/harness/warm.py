"""Runs `reflectd ...` in a fork of an interpreter that has already done the imports.

Those take most of a command's time, and the tests run thousands of commands. A fork has its own
session, environment and streams, and enters at `main`. `World.exec` still starts from nothing.

The daemon that such a command starts is a fork too, unless the test is marked `cold_daemon`.
"""

import gc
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

import psutil

# A daemon is stopped only if its command line ends so, and a fork has this process's.
_AS_A_DAEMON = ("reflectd", "daemon", "run")
_START_THE_DAEMON = {"install", "start", "expand", "enhance", "extract", "scan"}
_LOADED_LATER = (
    *("markdown_it", "rich.console", "rich.table", "reflectd.menu.progress"),
    *("reflectd.daemon.app", "reflectd.checks.shell.commands", "pathspec", "re2"),
    *("apscheduler.schedulers.background", "apscheduler.executors.pool", "libtmux"),
    *("apscheduler.triggers.interval", "apscheduler.triggers.date"),
)


class Warm:
    def __init__(self):
        self._lock = threading.Lock()
        self._server = subprocess.Popen(
            [sys.executable, "-P", __file__, *_AS_A_DAEMON],
            stdin=subprocess.PIPE,
            env={"LANG": "C.UTF-8"},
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


def mark_of(pid):
    """With the moment of its start, so that no later process with that pid has it."""
    started = psutil.Process(pid).create_time() - psutil.boot_time()
    return f"{pid}-{started:.2f}"


def keep_a_daemon_ready(register):
    """It is forked before the command has done anything, and waits for `hook.spawn`."""
    from reflectd import hook
    from reflectd.__main__ import main

    wait, wake = os.pipe()
    if pid := os.fork():
        cold = hook.spawn

        def spawn(command):
            hook.spawn = cold
            Path(register, f"daemon-{mark_of(pid)}").touch()
            os.write(wake, b"!")
            return pid

        hook.spawn = spawn
        return
    try:
        os.close(wake)
        if os.read(wait, 1):
            os.setsid(), os.chdir("/")
            for standard in range(3):
                os.dup2(os.open(os.devnull, os.O_RDWR), standard)
            os.closerange(3, 1024)
            for name in [name for name in os.environb if name not in hook.INHERITED]:
                if not name.startswith(b"XDG_"):
                    del os.environb[name]
            sys.argv = list(_AS_A_DAEMON)
            main()
    except SystemExit as ending:
        os._exit(int(ending.code or 0))
    finally:
        os._exit(0)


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
        elif "FORKED_DAEMONS" in env and _START_THE_DAEMON.intersection(command[1:3]):
            keep_a_daemon_ready(env["FORKED_DAEMONS"])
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
    for name in _LOADED_LATER:
        import_module(name)
    models = [records.Model]
    while models:
        model = models.pop()
        model.model_rebuild()
        models += model.__subclasses__()
    gc.freeze()  # or each fork would copy the pages that the collector marks
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    for order in os.fdopen(os.dup(0)):
        if os.fork() == 0:
            try:
                become(*json.loads(order))
            finally:
                os._exit(0)


if __name__ == "__main__":
    serve()
