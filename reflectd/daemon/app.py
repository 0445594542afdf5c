"""Wires the daemon's parts together, and serves until it is stopped or upgraded."""

import json
import os
import selectors
import signal
import socket
import threading
import time
from collections.abc import Callable
from contextlib import suppress

from pydantic import ValidationError

from reflectd import __version__, errors, paths, records
from reflectd.daemon import journal, pruning
from reflectd.daemon.extraction import Extraction
from reflectd.daemon.lifecycle import Tenure
from reflectd.daemon.routing import Router
from reflectd.daemon.server import Connection, Request
from reflectd.daemon.supervisor import Supervisor
from reflectd.daemon.timers import Timers
from reflectd.daemon.watcher import Watcher
from reflectd.errors import ReflectdError
from reflectd.jobs.record import Input, Job

_MOST_CONNECTIONS = 100
_LAST_CALL_SECONDS = 3


class Daemon:
    def __init__(self, tenure: Tenure, refresh_plugin: Callable[[], object]) -> None:
        self.tenure = tenure
        self.refresh_plugin = refresh_plugin
        self.timers = Timers()
        self.watcher = Watcher(self.rescan)
        self.supervisor = Supervisor(self.timers, self.watcher.wake)
        self.extraction = Extraction(self.supervisor, self.timers)
        self.router = Router(self.supervisor, self.extraction, self.watcher)
        self._slots = threading.Semaphore(_MOST_CONNECTIONS)
        self._alarm, self._ring = socket.socketpair()
        self._restart = False

    def serve(self) -> None:
        journal.note(f"reflectd {__version__} started, pid {os.getpid()}")
        # Whichever thread the kernel hands the signal to, the main one wakes.
        self._ring.setblocking(False)
        signal.set_wakeup_fd(self._ring.fileno())
        for number in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
            signal.signal(number, lambda *_: None)
        threading.Thread(target=self._settle_in, daemon=True).start()
        with selectors.DefaultSelector() as selector:
            selector.register(self.tenure.listener, selectors.EVENT_READ)
            selector.register(self._alarm, selectors.EVENT_READ)
            while all(key.fileobj is not self._alarm for key, _ in selector.select()):
                self._slots.acquire()
                peer, _ = self.tenure.listener.accept()
                threading.Thread(target=self._attend, args=(peer,), daemon=True).start()
        self._leave()

    def _settle_in(self) -> None:
        time.sleep(0.2)  # the hook that started this daemon is answered before the slow imports
        with journal.guard("starting the timers"):
            self.timers.every_minute(self._tick)
            self.extraction.resume()
        with journal.guard("starting the watcher"):
            self.watcher.start()
        self._tick()

    def _leave(self) -> None:
        self.tenure.give_up_socket()
        give_up = time.monotonic() + _LAST_CALL_SECONDS
        for _ in range(_MOST_CONNECTIONS):
            self._slots.acquire(timeout=max(0, give_up - time.monotonic()))
        self.supervisor.lock.acquire(timeout=max(0, give_up - time.monotonic()))
        if self._restart:
            journal.note("the package has changed; restarting")
            os.execv(paths.SELF[0], [*paths.SELF, "daemon", "run"])
        os._exit(0)  # running jobs go on, and the next daemon picks them up

    def _check_tenure(self) -> None:
        self._restart = self.tenure.is_upgraded()
        if self._restart or self.tenure.is_cut_off():
            with suppress(BlockingIOError):
                self._ring.send(b"!")

    def _tick(self) -> None:
        self._check_tenure()
        if not self.tenure.is_cut_off():
            with journal.guard("pruning"):
                self.watcher.follow_only(pruning.sessions())
                pruning.jobs()
                journal.rotate()
            self.watcher.wake()

    def rescan(self) -> None:
        with journal.guard("reconciling jobs"):
            self.supervisor.reconcile()
        with journal.guard("refreshing the plugin"):
            self.refresh_plugin()

    def _attend(self, peer: socket.socket) -> None:
        connection = Connection(peer)
        try:
            with journal.guard("a request"):
                request = connection.receive()
                if request and request.operation == "hook":
                    self.router.handle(request.body, request.env, connection.reply)
                elif request:
                    connection.reply(json.dumps(self._answer(request)))
        finally:
            connection.close()
            self._slots.release()
        self._check_tenure()

    def _answer(self, request: Request) -> dict[str, object]:
        try:
            result = self._perform(request)
        except ValidationError as error:
            return {"error": f"the daemon refused that job ({records.first_problem(error)})"}
        except Exception as error:
            return {"error": errors.explain(error)}
        return {"result": result.model_dump(mode="json") if isinstance(result, Job) else result}

    def _perform(self, request: Request) -> object:
        jobs = self.supervisor
        arguments = None
        with suppress(ValueError, RecursionError):
            arguments = json.loads(request.body)
        match request.operation, arguments:
            case "ping", _:
                return os.getpid()
            case "submit", {"job": job, "input": given}:
                return jobs.submit(
                    Job.model_validate(job), Input.model_validate(given), request.env
                )
            case "claim", {"id": str(job_id), "pid": int(pid)}:
                return jobs.claim(job_id, pid)
            case "look", {"id": str(job_id)}:
                return jobs.look(job_id)
            case "wait", {"id": str(job_id)}:
                return jobs.look(job_id, request.env)
            case "release", {"id": str(job_id)}:
                return jobs.release(job_id)
            case "collect", {"id": str(job_id), "target": str(target)}:
                return jobs.collect(job_id, target)
            case "cancel", {"id": str(job_id)}:
                return jobs.cancel(job_id)
        raise ReflectdError("the daemon does not know that request; run `reflectd install`")
