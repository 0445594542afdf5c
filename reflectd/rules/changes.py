"""Changing rules. All that happens in one `editing` is saved together, and is one step to undo."""

import os
import time
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import date
from pathlib import Path

from reflectd.config.model import Config
from reflectd.rules import (
    gate,
    ledger,
    line_times,
    placing,
    sameness,
    section,
    states,
    survey,
    tracking,
    writing,
)
from reflectd.rules.ledger import Change, History, Ledgers
from reflectd.rules.line_times import LineTimes
from reflectd.rules.rule import Rule, Scope
from reflectd.rules.ruleset import RuleSet
from reflectd.rules.sources import Source, Sources
from reflectd.rules.survey import Survey
from reflectd.store import records
from reflectd.store.projects import Project
from reflectd.store.worktrees import Worktree
from reflectd.system.errors import ReflectdError
from reflectd.text import display, front_matter
from reflectd.text.redact import redact


class Editor(RuleSet):
    def __init__(
        self,
        project: Project,
        config: Config,
        ledgers: Ledgers,
        folder: Path | None,
        env: Mapping[str, str],
        surveyed: Survey,
        authored: LineTimes,
    ) -> None:
        super().__init__(project, config, ledgers, folder, env, surveyed)
        self.authored = authored
        self.change = Change(summary="", scopes=[], project=project.id, root=str(project.root))
        self._done = Counter[str]()
        self._is_saved = False

    def add(
        self,
        text: str,
        category: str,
        day: date,
        session: str = "",
        *,
        scope: Scope = "project",
        paths: Sequence[str] = (),
        said: str = "",
        force: bool = False,
    ) -> tuple[Rule, bool]:
        """Returns the rule and whether it is new."""
        text = self.admitted(text, force)
        known = self.same(text)
        globs = gate.globs(paths)
        # A hand-written line cannot be widened, so a wider rule has to stand beside it.
        if known and (not known.by_hand or known.covers(scope, globs)):
            self.stand_by(known)
            return known, False
        known_ids = self.ledger_of(scope)
        spelling = sameness.identity(text)
        rule_id = known_ids.by_spelling().get(spelling)
        if not rule_id or any(rule.id == rule_id for rule in self.rules):
            rule_id = tracking.new_id(known_ids, spelling)
        new = Rule(rule_id, text, scope, Path(), globs, day.isoformat(), category)
        rule = self._put(new)
        history = self.history(rule)
        history.session = session
        history.said = display.line(redact(said), 1000)
        history.added = records.now() if day == date.today() else None
        self._done["added"] += 1
        return rule, True

    def stand_by(self, rule: Rule) -> History:
        """The user has asked for this rule, so the note takes it wherever its file does not."""
        history = self.ledger_of(rule.scope).history.setdefault(rule.id, self.history(rule))
        history.by_hand = rule.by_hand
        if not rule.by_hand and not history.accepted:
            states.keep(history, self.worktree)
        return history

    def admitted(self, text: str, force: bool = False) -> str:
        return gate.without_imports(gate.admit(text, force), self.project.root)

    def remove(self, rules: list[Rule]) -> None:
        self._take_out(rules)
        self._done["removed"] += len(rules)

    def move(self, rule: Rule, to: Rule) -> Rule:
        """`to` is the same rule with another scope, paths or category."""
        history = self.history(rule).model_copy(deep=True)
        self._take_out([rule])
        self._touch(to)
        twin = next((r for r in self.rules if (r.id, r.scope) == (to.id, to.scope)), None)
        if twin:
            known = self.history(twin).recurrences
            known += [each for each in history.recurrences if each not in known]
        else:
            history.seen = {}
            self.ledger_of(to.scope).history[to.id] = history
        self._done["moved"] += 1
        return twin or self._put(to)

    def reword(self, rule: Rule, text: str) -> Rule:
        if rule.is_orphan:
            self._touch(rule)
        else:
            source = self._source_of(rule)
            spelling = sameness.identity(rule.text)
            source.text = section.reword(source.text, spelling, text, source.is_own)
        new = rule._replace(text=text)
        history = self.history(rule)
        history.spell(rule.id, text)
        if sameness.identity(text) != sameness.identity(rule.text):
            states.edit(history, self.worktree, self._holder(rule))
        self.rules[self.rules.index(rule)] = new
        self._done["reworded"] += 1
        return new

    def save(self) -> None:
        change = self.change
        ledgers = (self.ledger, self.users)
        edited = [source for source in self.sources.opened.values() if source.text != source.saved]
        if self._is_saved or not (edited or (self._done.total() and change.scopes)):
            return
        change.splices = [writing.planned(source) for source in edited]
        done = (f"{verb} {display.count(n, 'rule')}" for verb, n in self._done.items() if n)
        change.summary = ", ".join(done)
        change.at = time.time()
        change.worktree = self.worktree.key if self._is_of_this_worktree() else ""
        left = (rule for rule in self.rules if rule.id in change.user_before)
        change.spellings = [sameness.identity(rule.text) for rule in left]
        ledger.save_step(self.project, ledgers, change)
        for source in writing.in_safe_order(edited):
            writing.save(source)
        self.sources.forget_loaded()
        self.rules = self.follow({})
        ledger.save(self.project, ledgers)
        self._is_saved = True

    def _holder(self, rule: Rule) -> Worktree | None:
        if rule.is_orphan:
            return None
        name = self.history(rule).file
        return next((each for each in self._others if each.root / name == rule.file), self.worktree)

    def _is_of_this_worktree(self) -> bool:
        scopes = {scope for check in self.change.checks for scope in (check.was_scope, check.scope)}
        return "project" in {*scopes, *self.change.scopes}

    def _put(self, rule: Rule) -> Rule:
        source = writing.checked(placing.choose(self.sources, rule.scope, rule.paths, rule.text))
        name = display.line(redact(rule.category), 60).strip("# ") or section.GENERAL
        name = gate.without_imports(name, source.path.parent)
        rule = rule._replace(date=rule.date or date.today().isoformat())
        rule = rule._replace(text=gate.without_imports(rule.text, source.path.parent))
        category = section.known_category(source.text, name) or self.category(name) or name
        text = source.text if source.text.strip() else front_matter.for_paths(rule.paths)
        try:
            source.text = section.add(
                text or source.text, category, rule.date, rule.text, source.is_own
            )
        except ReflectdError as error:
            raise ReflectdError(f"{source.path}: {error}") from None
        if all(source is not known for known in self.files):
            self.files.append(source)
        rule = rule._replace(file=source.path, category=category, is_away=False, line=1)
        self._touch(rule)
        known = self.ledger_of(rule.scope)
        history = tracking.note_seen(known, rule, self.name_of(source), self.worktree)
        states.keep(history, self.worktree)
        self.rules.append(rule)
        return rule

    def _take_out(self, rules: list[Rule]) -> None:
        by_file: dict[Path, tuple[Source, set[str]]] = {}
        for rule in rules:
            if rule.is_orphan:
                self._touch(rule)
            else:
                entry = by_file.setdefault(rule.file, (self._source_of(rule), set()))
                entry[1].add(sameness.identity(rule.text))
            history = self.history(rule)
            history.state = "forgotten"
            history.accepted = False
        for source, spellings in by_file.values():
            source.text = section.remove(source.text, spellings, source.is_own)
        doomed = {(rule.id, rule.file) for rule in rules}
        self.rules = [rule for rule in self.rules if (rule.id, rule.file) not in doomed]

    def _source_of(self, rule: Rule) -> Source:
        if rule.by_hand:
            raise ReflectdError(
                f"{rule.id} is your own line, which reflectd never edits; "
                f"it is in {self.shown(rule.file)}, line {rule.line}"
            )
        self._touch(rule)
        return writing.checked(next(s for s in self.sources.opened.values() if s.path == rule.file))

    def _touch(self, rule: Rule) -> None:
        change = self.change
        history = self.ledger_of(rule.scope).history.get(rule.id)
        before = change.user_before if rule.scope == "user" else change.before
        if rule.id not in before:
            was = history or History(text=redact(rule.text), state="undone")
            before[rule.id] = was.model_copy(update={"recurrences": []}, deep=True)
        change.scopes = sorted({*change.scopes, rule.scope})


@contextmanager
def editing(
    project: Project,
    config: Config,
    folder: Path | None = None,
    env: Mapping[str, str] = os.environ,
    *,
    judges_the_past: bool = False,
) -> Iterator[Editor]:
    """git is asked first, since a hook may need the lock.

    Whoever counts the corrections of past sessions must know when hand-written lines were made.
    """
    sources = Sources(project, config, folder or project.root, env, ledger.load(project))
    surveyed = survey.take(sources, sources.ledger)
    packages = placing.find_packages(sources)
    authored = line_times.ask(sources) if judges_the_past else {}
    with ledger.locked(project) as ledgers:
        ledgers[0].packages = packages
        rules = Editor(project, config, ledgers, folder, env, surveyed, authored)
        yield rules
        rules.save()
