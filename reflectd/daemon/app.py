"""Wires the daemon's parts together, and serves until it is stopped or upgraded."""

import gc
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

from reflectd import __version__, hosts
from reflectd.daemon import pruning, spooling
from reflectd.daemon.extraction import Extraction
from reflectd.daemon.lifecycle import LockedSocket
from reflectd.daemon.routing import Router
from reflectd.daemon.server import Connection, Request
from reflectd.daemon.supervisor import Supervisor
from reflectd.daemon.timers import Timers
from reflectd.daemon.watcher import Watcher
from reflectd.jobs import news
from reflectd.jobs.record import Input, Job, Outcome
from reflectd.store import formats, records
from reflectd.system import paths
from reflectd.system.errors import ReflectdError
from reflectd.text import failures, log

_MOST_CONNECTIONS = 100
_LAST_CALL_SECONDS = 3
_HEARTBEAT_SECONDS = 15  # a client takes twenty silent seconds for a stuck daemon


class Daemon:
    def __init__(self, held: LockedSocket, refresh_plugin: Callable[[], object]) -> None:
        self.held = held
        self.refresh_plugin = refresh_plugin
        self.timers = Timers()
        self.supervisor = Supervisor()
        self.watcher = Watcher(self.supervisor.poke, self._apply_config)
        self.extraction = Extraction(self.supervisor, self.timers)
        self.router = Router(self.supervisor, self.extraction, self.watcher)
        self._slots = threading.Semaphore(_MOST_CONNECTIONS)
        self._attending: set[threading.Thread] = set()
        self._alarm, self._ring = socket.socketpair()
        self._restart = False

    def serve(self) -> None:
        log.note(f"reflectd {__version__} started, pid {os.getpid()}")
        # Whichever thread the kernel hands the signal to, the main one wakes.
        self._ring.setblocking(False)
        signal.set_wakeup_fd(self._ring.fileno())
        for number in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
            signal.signal(number, lambda *_: None)
        threading.Thread(target=self._settle_in, daemon=True).start()
        with selectors.DefaultSelector() as selector:
            selector.register(self.held.listener, selectors.EVENT_READ)
            selector.register(self._alarm, selectors.EVENT_READ)
            while all(key.fileobj is not self._alarm for key, _ in selector.select()):
                self._slots.acquire()
                peer, _ = self.held.listener.accept()
                thread = threading.Thread(target=self._attend, args=(peer,), daemon=True)
                self._attending.add(thread)
                thread.start()
        self._leave()

    def _settle_in(self) -> None:
        time.sleep(0.2)  # the hook that started this daemon is answered before the slow imports
        with log.guard("starting the timers"):
            self.timers.every_minute(self._tick)
            self.extraction.start()
        threading.Thread(target=spooling.serve_forever, daemon=True).start()
        with log.guard("starting the watcher"):
            self.watcher.start()
        # A command puts off collecting garbage, which in a daemon would pile up by the megabyte.
        gc.freeze()
        gc.set_threshold(700)
        self._tick()

    def _leave(self) -> None:
        self.held.give_up_socket()
        give_up = time.monotonic() + _LAST_CALL_SECONDS
        self.supervisor.answer_waiters()
        for thread in list(self._attending):
            thread.join(max(0, give_up - time.monotonic()))
        for runner in self.supervisor.runners():
            runner.lock.acquire(timeout=max(0, give_up - time.monotonic()))
        spooling.finish(give_up)
        if self._restart:
            log.note("the package has changed; restarting")
            os.execv(paths.SELF[0], [*paths.SELF, "daemon", "run"])
        os._exit(0)  # running jobs go on, and the next daemon picks them up

    def _leave_if_due(self) -> None:
        self._restart = self.held.is_upgraded()
        if self._restart or self.held.is_cut_off() or self.held.is_stranded():
            with suppress(BlockingIOError):
                self._ring.send(b"!")

    def _tick(self) -> None:
        self._leave_if_due()
        if not self.held.is_cut_off():
            with log.guard("pruning"):
                self.watcher.follow_only(pruning.sessions())
                pruning.jobs()
                pruning.leftovers()
                news.prune()
                log.rotate()
            self.watcher.rescan()

    def _apply_config(self) -> None:
        with log.guard("reconciling jobs"):
            self.supervisor.reconcile()
        self.extraction.wake()
        with log.guard("refreshing the plugin"):
            self.refresh_plugin()

    def _attend(self, peer: socket.socket) -> None:
        connection = Connection(peer)
        try:
            with log.guard("a request"):
                request = connection.receive()
                if request and request.operation.partition("-")[0] == "hook":
                    host = hosts.named(request.operation.partition("-")[2] or hosts.DEFAULT.name)
                    self.router.handle(host, request.body, request.env, connection.reply)
                elif request:
                    connection.reply(json.dumps(self._answer(request)))
        finally:
            connection.close()
            self._slots.release()
            self._attending.discard(threading.current_thread())
        self._leave_if_due()

    def _answer(self, request: Request) -> dict[str, object]:
        try:
            result = self._perform(request)
        except (ValidationError, formats.NoRecord) as error:
            problem = records.first_problem(error) if isinstance(error, ValidationError) else error
            return {"error": f"the daemon refused that job ({problem})"}
        except Exception as error:
            return {"error": failures.explain(error)}
        if isinstance(result, Job):  # with no format, a client from before an upgrade reads it too
            result = result.model_dump(mode="json", exclude={"format"})
        return {"result": result}

    def _perform(self, request: Request) -> object:
        jobs = self.supervisor
        arguments = None
        with suppress(ValueError, RecursionError):
            arguments = json.loads(request.body)
        match request.operation, arguments:
            case "ping", _:
                return os.getpid()
            case "submit", {"job": job, "input": given}:
                job = Job.model_validate(formats.upgraded("Job", job, "the job"))
                given = Input.model_validate(formats.upgraded("Input", given, "the job"))
                return jobs.submit(job, given, request.env)
            case "claim", {"id": str(job_id), "pid": int(pid)}:
                return jobs.runner_of(job_id).claim(pid)
            case "hand-in", {"id": str(job_id), "outcome": outcome}:
                jobs.runner_of(job_id).hand_in(Outcome.model_validate(outcome))
                return None
            case "look", {"id": str(job_id)}:
                return jobs.look(job_id)
            case "wait", {"id": str(job_id), **rest}:
                self._slots.release()  # however many wait, hooks get through
                try:
                    return jobs.wait(job_id, request.env, str(rest.get("seen")), _HEARTBEAT_SECONDS)
                finally:
                    self._slots.acquire()
            case "release", {"id": str(job_id)}:
                return jobs.release(job_id)
            case "collect", {"id": str(job_id), "target": str(target)}:
                return jobs.collect(job_id, target)
            case "cancel", {"id": str(job_id)}:
                return jobs.cancel(job_id)
        raise ReflectdError("the daemon does not know that request; run `reflectd install`")
