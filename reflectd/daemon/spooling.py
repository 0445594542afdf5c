"""Serving the sandbox's requests, each at most once and each session's in order."""

import json
import os
import re
import subprocess
import threading
import time
from functools import partial

from reflectd import hosts
from reflectd.daemon import spool_folder
from reflectd.hosts import receipt, spool
from reflectd.hosts.receipt import Install
from reflectd.hosts.spool import Answer, Request
from reflectd.sessions.hook_call import HookCall, Part
from reflectd.system import files, paths
from reflectd.system.errors import ReflectdError
from reflectd.text import display, failures, log
from reflectd.text.redact import redact

_LONGEST_SECONDS = 30
_MOST_UNTOLD = 20
_COMMAND = re.compile(r"[a-z-]{1,20}( [a-z-]{1,20})?")
_LOCKS = [threading.Lock() for _ in range(256)]
_woken = threading.Event()
_untold: list[tuple[str, str]] = []
"""Sessions, each with a line for its user."""
_untold_lock = threading.Lock()


def wake() -> None:
    _woken.set()


def serve_forever() -> None:
    while _woken.wait():
        _woken.clear()
        with log.guard("serving the spool"), spool_folder.opened() as folder:
            spool_folder.prune(folder)
            for session in dict.fromkeys(map(spool.session_of, spool_folder.requests(folder))):
                _serve(folder, session)


def catch_up(call: HookCall) -> Part:
    """At a turn's end: saves what still waits, and tells of what was not saved."""
    session = call.session.id
    with spool_folder.opened() as folder:
        _serve(folder, session)
    with _untold_lock:
        lines = list(dict.fromkeys(line for whose, line in _untold if whose == session))
    return Part(to_user=lines, when_heard=partial(_mark_told, session, lines))


def _mark_told(session: str, lines: list[str]) -> None:
    told = {(session, line) for line in lines}
    with _untold_lock:
        _untold[:] = [each for each in _untold if each not in told]


def finish(give_up: float) -> None:
    """Before the daemon leaves: lets a running request be answered, and starts no other."""
    for lock in _LOCKS:
        lock.acquire(timeout=max(0, give_up - time.monotonic()))


def _serve(folder: int, session: str) -> None:
    with _LOCKS[hash(session) % len(_LOCKS)]:
        for name in spool_folder.requests(folder):
            if spool.session_of(name) == session:
                with log.guard("a request in the spool"):
                    _answer(folder, name, session)


def _answer(folder: int, name: str, session: str) -> None:
    content = spool_folder.take(folder, name)
    if content is None:
        return
    request = spool.parse(content)
    if request.kind == "refused":
        _tell(session, request, "it cannot run in the sandbox; run it in a terminal of your own")
        return
    try:
        answer = _run(request, session)
    except (ReflectdError, OSError) as error:
        answer = Answer(1, "", f"reflectd: {failures.explain(error)}\n")
    if request.kind == "awaited":
        files.write(spool.answers() / name, json.dumps(answer))
    elif answer.status:
        _tell(session, request, answer.errors.removeprefix("reflectd: "))


def _run(request: Request, session: str) -> Answer:
    env = spool.environment(session, request.config_folder, os.environ)
    if Install(hosts.DEFAULT, hosts.DEFAULT.setup.folder(env)) not in receipt.installs():
        raise ReflectdError("reflectd is not installed in that config folder")
    try:
        done = subprocess.run(
            [*paths.SELF, "--from-spool"],
            input=json.dumps(request),
            capture_output=True,
            encoding="utf-8",
            env=env,
            cwd="/",
            timeout=_LONGEST_SECONDS,
        )
    except subprocess.TimeoutExpired:
        raise ReflectdError(f"it was stopped after {_LONGEST_SECONDS} seconds") from None
    return Answer(done.returncode, done.stdout, redact(done.stderr))


def _tell(session: str, request: Request, why: str) -> None:
    name = " ".join(request.arguments[:2])
    if not _COMMAND.fullmatch(name):
        raise ReflectdError("it names no command")
    line = f"the agent's `reflectd {name}` did nothing: {display.line(why, 200)}"
    log.note(line)
    with _untold_lock:
        _untold[:] = [*_untold, (session, line)][-_MOST_UNTOLD:]
