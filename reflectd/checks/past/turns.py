"""The ends of a past session's turns, each with the verdict that it would have had."""

from reflectd.checks import judge, marks
from reflectd.checks.book import Book
from reflectd.checks.debts import NEVER
from reflectd.checks.judge import Verdict
from reflectd.checks.past.scene import Past
from reflectd.checks.roots import File
from reflectd.conversation.entries import Entry


class Turns:
    def __init__(self, book: Book, past: Past) -> None:
        self._book = book
        self._past = past
        self._began = NEVER
        self._may_be_held = True
        self._last_edit: Entry | None = None
        self._last_file = ""
        self._top = ""
        self._shown: set[str] = set()

    def note_edit(self, call: Entry, file: File) -> None:
        self._last_edit = call
        self._top, (name, *_) = file
        if any(check.files(name) for check in self._book.at_end.values()):
            self._last_file = name

    def follow(self, entry: Entry, number: int) -> tuple[Entry, Verdict] | None:
        """Takes a prompt, an interrupt or a hold. Returns the end that this shows, if any."""
        if entry.kind == "interrupt":
            self._may_be_held = False
        ended = self.end()
        if entry.kind == "prompt":
            self._began = marks.moment(0, number)
            self._may_be_held = not entry.scripted
            self._last_edit = None
            self._past.begin_turn()
        return ended

    def end(self) -> tuple[Entry, Verdict] | None:
        """With the turn's last edit. None for a turn that made none, or could not be held."""
        may_be_held = self._may_be_held
        self._may_be_held = False
        if not (may_be_held and self._last_edit):
            return None
        past = self._past
        branch = past.branch(self._top)
        verdict = judge.at_end(self._book, past.debts, self._began, branch, self._shown)
        self._shown.update(verdict.hits)
        for name, hit in verdict.hits.items():
            verdict.hits[name] = hit._replace(subject=self._last_file)
        return self._last_edit, verdict
