"""Wires the daemon's parts together, and serves until it is stopped or upgraded."""

import gc
import os
import selectors
import signal
import socket
import threading
import time
from collections.abc import Callable
from contextlib import suppress

from reflectd import __version__, hosts
from reflectd.daemon import commands, pruning, spooling
from reflectd.daemon.extraction import Extraction
from reflectd.daemon.lifecycle import LockedSocket
from reflectd.daemon.routing import Router
from reflectd.daemon.server import Connection, Request
from reflectd.daemon.supervisor import Supervisor
from reflectd.daemon.timers import Timers
from reflectd.daemon.watcher import Watcher
from reflectd.jobs import news
from reflectd.menu import first_paint, opening
from reflectd.sessions import mod
from reflectd.store import upgrade
from reflectd.system import paths
from reflectd.text import log

_MOST_CONNECTIONS = 100
_LAST_CALL_SECONDS = 3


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
            with log.guard("upgrading the data folder"):
                upgrade.mark_daemon()
                upgrade.ensure_all()  # `status` names a project that fails
            with log.guard("pruning"):
                self.watcher.follow_only(pruning.sessions())
                pruning.jobs()
                pruning.leftovers()
                news.prune()
                mod.prune()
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
                if request := connection.receive():
                    self._serve(request, connection)
        finally:
            connection.close()
            self._slots.release()
            self._attending.discard(threading.current_thread())
        self._leave_if_due()

    def _serve(self, request: Request, connection: Connection) -> None:
        kind, _, host_name = request.operation.partition("-")
        if kind == "hook":
            # The hook of an earlier release names no host, and may be what starts this daemon.
            host = hosts.named(host_name or hosts.DEFAULT.name)
            self.router.handle(host, request.body, request.env, connection.reply)
        elif request.operation in (first_paint.OPERATION, first_paint.SEARCH):
            connection.reply(opening.answer(request.operation, request.body, request.env))
        elif request.operation == "wait":
            self._slots.release()  # however many wait, hooks get through
            try:
                connection.reply(commands.answer(self.supervisor, request))
            finally:
                self._slots.acquire()
        else:
            connection.reply(commands.answer(self.supervisor, request))
