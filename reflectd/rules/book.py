"""A project's rules file together with its ledger, edited under one lock."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date
from pathlib import Path

from reflectd.config.model import Config
from reflectd.hosts.claude import home
from reflectd.rules import gate, ledger, sameness, section
from reflectd.rules.ledger import Change, History, Ledger, Recurrence
from reflectd.rules.section import Rule
from reflectd.store import records
from reflectd.store.projects import Project
from reflectd.system import files
from reflectd.system.errors import ReflectdError
from reflectd.text import display
from reflectd.text.redact import redact

_UNDO_DEPTH = 50


@dataclass
class Book:
    path: Path
    text: str
    ledger: Ledger
    branch: str

    @property
    def rules(self) -> list[Rule]:
        return section.rules(self.text)

    def get(self, prefix: str) -> Rule:
        by_id = {rule.id: rule for rule in self.rules}
        return by_id[records.match_id("rule", prefix, by_id)]

    def find(self, rule_id: str) -> Rule | None:
        return next((rule for rule in self.rules if rule.id == rule_id), None)

    def was_removed(self, rule_id: str) -> bool:
        return rule_id in self.ledger.history and self.find(rule_id) is None

    def on_another_branch(self, rule_id: str) -> History | None:
        """Such a rule is missing here, though nobody deleted it."""
        history = self.ledger.history[rule_id] if self.was_removed(rule_id) else None
        return history if history and history.branch not in ("", self.branch) else None

    def history(self, rule: Rule) -> History:
        return self.ledger.history.setdefault(rule.id, History(text=redact(rule.text)))

    def add(self, text: str, category: str, day: date, session: str = "") -> tuple[Rule, bool]:
        """Returns the rule and whether it is new."""
        text = gate.without_imports(gate.admit(text), self.path.parent)
        rule_id = sameness.identity(text)
        if known := self.find(rule_id):
            return known, False
        name = display.line(redact(category), 60).strip("# ") or section.GENERAL
        name = section.known_category(self.text, name) or name
        try:
            self.text = section.add(self.text, name, day.isoformat(), text)
        except ReflectdError as error:
            raise ReflectdError(f"{self.path}: {error}") from None
        self.ledger.history.setdefault(rule_id, History(text=text)).session = session
        return self.get(rule_id), True

    def remove(self, rules: list[Rule]) -> None:
        self.text = section.remove(self.text, {rule.id for rule in rules})

    def recur(self, rule: Rule, recurrence: Recurrence) -> bool:
        """Counts at most one a session."""
        history = self.history(rule)
        if recurrence.session in (history.session, *(r.session for r in history.recurrences)):
            return False
        history.recurrences.append(recurrence)
        return True


def locate(project: Project, config: Config) -> Path:
    named = os.path.expanduser(config.rules.file)
    return project.root / named if named else home.instructions_file(project.root)


def _open(project: Project, config: Config, known: Ledger) -> Book:
    path = locate(project, config)
    real = Path(os.path.realpath(path))
    # A clone can bring a symlink, and its own git folder holds hooks that run.
    is_own = project.inside(path) and not real.is_relative_to(project.root / ".git")
    is_named = not Path(os.path.normpath(path)).is_relative_to(project.root)
    if not (is_own or is_named or str(real) in known.followed_links):
        raise ReflectdError(
            f"{path} links to {real}, outside the project's files; "
            "if you made that link, run `reflectd rule follow-link`"
        )
    return Book(path, files.read_exact(path), known, project.branch)


def read(project: Project, config: Config) -> Book:
    return _open(project, config, ledger.load(project))


def follow_link(project: Project, config: Config) -> None:
    with Ledger.editing(ledger.path_of(project)) as known:
        known.followed_links = sorted(
            {*known.followed_links, os.path.realpath(locate(project, config))}
        )


@contextmanager
def editing(project: Project, config: Config) -> Iterator[Book]:
    """All that changes inside is one step for `undo`."""
    with Ledger.editing(ledger.path_of(project)) as known:
        book = _open(project, config, known)
        before, had = book.text, {rule.id for rule in book.rules if book.history(rule)}
        yield book
        has = {rule.id for rule in book.rules}
        for rule_id, history in known.history.items():
            if rule_id in has or rule_id in had or history.branch == book.branch:
                history.branch = book.branch if rule_id in has else ""
        if book.text != before:
            if files.read_exact(book.path) != before:
                raise ReflectdError(f"{book.path} was saved by someone else just now; try again")
            counts = (("added", len(has - had)), ("removed", len(had - has)))
            summary = ", ".join(f"{verb} {display.count(n, 'rule')}" for verb, n in counts if n)
            change = Change.between(before, book.text, book.path, summary)
            files.write(book.path, book.text, 0o666)
            known.changes = [*known.changes, change][-_UNDO_DEPTH:]


def undo(project: Project, config: Config) -> Change:
    with Ledger.editing(ledger.path_of(project)) as known:
        book = _open(project, config, known)
        # Each worktree has its own file. One that is gone has moved here if its text is the same.
        digest = records.digest(book.text)
        mine = [
            change
            for change in known.changes
            if change.path == str(book.path)
            or (change.digest == digest and not os.path.exists(change.path))
        ]
        if not mine:
            raise ReflectdError("there is no change to undo; see `reflectd rule list`")
        change = mine[-1]
        if digest != change.digest:
            raise ReflectdError(
                f"{book.path} has been edited since, and undo would lose that edit; "
                "use `reflectd rule forget ID`"
            )
        if change.created:
            book.path.resolve().unlink()
        else:
            files.write(book.path, book.text[: change.start] + change.was + book.text[change.end :])
        known.changes = [other for other in known.changes if other is not change]
        return change
