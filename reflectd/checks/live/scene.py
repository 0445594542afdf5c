"""A running session as the judge sees it, for one firing of a hook."""

import fnmatch
import os
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from reflectd import hosts
from reflectd.checks import judge, roots
from reflectd.checks.acts import Change
from reflectd.checks.book import Book
from reflectd.checks.budget import TooHard
from reflectd.checks.debts import Kind, Moment
from reflectd.checks.ignored import Ignored
from reflectd.checks.live import memory
from reflectd.checks.live.catch_up import CatchingUp
from reflectd.checks.live.learning import Learning
from reflectd.checks.live.record import Breach, Pending
from reflectd.hosts import Host
from reflectd.store import projects, worktrees
from reflectd.store.projects import Project
from reflectd.system import git, hurry, limits

_BYTES_BEFORE_A_REPLY = 3 * 2**20
_FLUSH_SECONDS = 0.3
_GIT_SECONDS = 0.3
_MOST_BREACHES = 20
_MOST_CREATED = 500


class Live:
    """It is the judge's `Scene`."""

    def __init__(
        self, book: Book, project: Project, host: Host, session: str, transcript: str
    ) -> None:
        self.book = book
        self.project = project
        self.host = host
        self.session = session
        self.transcript = transcript
        self.subagent = ""
        """The one whose call is being judged."""
        self.held = memory.of_session(project, session)
        self.state = self.held.state
        self.roots = roots.for_project(project)
        self.ignored = Ignored()
        self._has_read = False
        self._branches: dict[str, str] = {}

    def latest(self, top: str, kind: Kind, key: str) -> Moment:
        self.catch_up()
        with memory.lock:
            return self.held.worktrees.latest(self.session, top, kind, key)

    def was_asked(self, check: str, top: str) -> bool:
        asked = self.state.asked.get(f"{check} {top}")
        return asked is not None and asked >= self.last_run(check, top)

    def last_run(self, check: str, top: str) -> Moment:
        return self.latest(top, "ran", self.book.checks[check].run_key)

    def was_reminded(self, check: str) -> bool:
        self.read()  # for a compaction
        return check in self.state.reminded

    def branch(self, folder: str) -> str:
        if folder not in self._branches:
            self._branches[folder] = worktrees.branch_of(projects.top_of(Path(folder)))
        return self._branches[folder]

    def is_existing(self, change: Change) -> bool:
        top, (name, *_) = change.file
        listed = None
        with hurry.within(_GIT_SECONDS), suppress(git.Unanswered):
            listed = git.committed(Path(top), _fixed_part(name))
        if listed is not None:
            return any(each == name or fnmatch.fnmatchcase(each, name) for each in listed)
        is_there = os.path.lexists(change.path) and not (change.is_recorded and change.creates)
        with memory.lock:
            if not is_there and change.path not in self.state.created:
                self.state.created = [*self.state.created, change.path][-_MOST_CREATED:]
            return change.path not in self.state.created

    def before(self, change: Change) -> str | None:
        if change.is_recorded:
            return None
        with suppress(OSError):
            path = Path(change.path)
            if path.is_file() and path.stat().st_size <= limits.PAYLOAD_BYTES:
                return path.read_bytes().decode(errors="replace")
        return None

    def catch_up(self) -> None:
        """With every session whose last calls have an unknown result. It is done once."""
        if self._has_read:
            return
        self._has_read = True
        with memory.lock:
            pending = list(self.held.worktrees.pending.values())
        others = {call.session: call for call in pending if call.session != self.session}
        for call in others.values():
            host = hosts.named(call.host)
            other = Live(self.book, self.project, host, call.session, call.transcript)
            other.read(_BYTES_BEFORE_A_REPLY // 4)
        self.read()
        if not self.wait_until(lambda: not self._unsettled()):
            self.held.waited_for = set(self.pending())

    def read(self, room: int = _BYTES_BEFORE_A_REPLY) -> None:
        self._past().latest(room)

    def wait_until(self, is_read: Callable[[], bool]) -> bool:
        """A row can reach the file after the hook that follows it."""
        give_up = time.monotonic() + _FLUSH_SECONDS
        while not is_read():
            if not self.state.offsets or time.monotonic() > give_up:
                return False
            time.sleep(0.01)
            self.read(_BYTES_BEFORE_A_REPLY // 10)
        return True

    def finish(self, *, may_store: bool = True) -> None:
        """After the reply. What is not stored, a new daemon learns again from the transcript."""
        if self.book.follows_transcripts:
            with suppress(FileNotFoundError):  # it was just moved or deleted, and debts still count
                self.read()
        if may_store:
            self.held.save()
        if self.book.watched and self._past().skipped() and may_store:
            self.held.save()

    def pending(self) -> dict[str, Pending]:
        with memory.lock:
            return self.held.worktrees.of_session(self.session)

    def _past(self) -> CatchingUp:
        """It points back here, so keeping it would make a cycle."""
        book, held = self.book, self.held
        learning = Learning(book, held, self.session, self.roots, self.ignored, self._review)
        return CatchingUp(book, held, self.host, self.transcript, learning.learn)

    def _unsettled(self) -> set[str]:
        """Another agent's call may well be running still."""
        own = {key for key, call in self.pending().items() if call.subagent == self.subagent}
        return own - self.held.waited_for

    def _review(self, recorded: list[Change], call: Pending) -> None:
        with suppress(TooHard):
            hits = judge.on_record(self.book, recorded, self).hits.values()
            new = [Breach(check=h.check, file=h.subject) for h in hits if h.check not in call.hits]
            with memory.lock:
                self.state.breaches = [*self.state.breaches, *new][-_MOST_BREACHES:]


def _fixed_part(name: str) -> str:
    """A command may name its files by a glob."""
    if "*" not in name:
        return name
    return os.path.dirname(name.partition("*")[0]) or "."
