"""Watches agents' result files, the spool, the config and live projects' learnings.

An event only triggers what the minute timer also runs, so a lost one costs a minute. No folder
that holds the user's code is watched, because macOS reports all that happens below a folder.
"""

import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from watchdog import events
from watchdog.observers import Observer
from watchdog.observers.api import BaseObserver, ObservedWatch

from reflectd.config.loading import load_config
from reflectd.daemon import spooling
from reflectd.hosts import spool
from reflectd.jobs import record as jobs
from reflectd.learnings import adoption, learning_files
from reflectd.store.projects import Project
from reflectd.system import files, paths
from reflectd.system.errors import ReflectdError
from reflectd.text import log

_SETTLE_SECONDS = 0.05
_LOOK_SECONDS = 2


class _Handler(events.FileSystemEventHandler):
    def __init__(self, react: Callable[[], None]) -> None:
        self._react = react

    def on_any_event(self, event: events.FileSystemEvent) -> None:
        self._react()


class Watcher:
    def __init__(self, jobs_changed: Callable[[], None], config_changed: Callable[[], None]):
        self._jobs_changed = jobs_changed
        self._config_changed = config_changed
        self._is_config_due = True
        self._ours: dict[Path, Callable[[], None]] = {}
        self._woken = threading.Event()
        self._projects: frozenset[Project] = frozenset()
        self._aimed_at: set[Path] = set()
        self._watches: dict[tuple[Path, int], ObservedWatch] = {}

    def wake(self) -> None:
        self._woken.set()

    def rescan(self) -> None:
        self._is_config_due = True
        self.wake()

    def follow(self, project: Project) -> None:
        if project not in self._projects:
            self._projects |= {project}
            self.wake()

    def follow_only(self, projects: set[Project]) -> None:
        self._projects = frozenset(projects)

    def start(self) -> None:
        self._ours = {jobs.folder(): self._jobs_changed, paths.config(): self.rescan}
        self._ours[jobs.results()] = self._jobs_changed
        self._ours[spool.folder()] = spooling.wake
        for folder in self._ours:
            with suppress(OSError):  # on a full disk, the rest is still watched
                files.make_folder(folder)
        observer = Observer()
        observer.start()
        threading.Thread(target=self._run, args=(observer,), daemon=True).start()

    def _run(self, observer: BaseObserver) -> None:
        while True:
            self._wait_for_news()
            time.sleep(_SETTLE_SECONDS)
            self._woken.clear()
            with log.guard("watching folders"):
                self._aim(observer)
            self._jobs_changed()  # for what was written before its folder was watched
            spooling.wake()
            if self._is_config_due:
                self._is_config_due = False
                self._config_changed()
            for project in self._projects:
                with suppress(ReflectdError, OSError):  # `status` names these
                    if load_config(project).enabled:
                        adoption.sync(project)

    def _wait_for_news(self) -> None:
        """Only a watch on the project would tell of a new folder of learnings, so this looks."""
        while not self._woken.wait(_LOOK_SECONDS if self._projects else None):
            if self._folders() != self._aimed_at:
                return

    def _folders(self) -> set[Path]:
        return {*self._ours, *filter(None, map(learning_files.folder, self._projects))}

    def _aim(self, observer: BaseObserver) -> None:
        self._aimed_at = folders = self._folders()
        # A folder that was deleted and made again needs a new watch.
        wanted = {(folder, folder.stat().st_ino) for folder in folders if folder.is_dir()}
        for key in self._watches.keys() - wanted:
            observer.unschedule(self._watches.pop(key))
        for key in wanted - self._watches.keys():
            with suppress(OSError):  # out of inotify instances; the timer still comes
                self._watches[key] = self._watch(observer, key[0])

    def _watch(self, observer: BaseObserver, folder: Path) -> ObservedWatch:
        handler = _Handler(self._ours.get(folder, self.wake))
        # Reads fire events too, and atomic saves arrive as moves.
        kinds: list[type[events.FileSystemEvent]] = [events.DirCreatedEvent, events.DirMovedEvent]
        kinds += [events.FileCreatedEvent, events.FileModifiedEvent, events.FileMovedEvent]
        kinds += [events.FileClosedEvent, events.FileDeletedEvent, events.DirDeletedEvent]
        # The sandbox could fill the spool with folders, each of which would take a watch.
        recursive = folder in self._ours and folder != spool.folder()
        real = str(folder.resolve())  # a watch on a link gives no events
        return observer.schedule(handler, real, recursive=recursive, event_filter=kinds)
