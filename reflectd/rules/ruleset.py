"""Every rule that holds in a folder, in every scope, and the hand-written instructions."""

import os
from collections.abc import Mapping
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from reflectd.config.model import Config
from reflectd.hosts import Host
from reflectd.rules import (
    away,
    handwritten,
    ledger,
    placing,
    sameness,
    section,
    states,
    survey,
    tracking,
)
from reflectd.rules.ledger import History, Ledger, Ledgers
from reflectd.rules.rule import Rule, Scope
from reflectd.rules.sources import Source, Sources, real
from reflectd.rules.survey import Finding, Survey
from reflectd.store import records, worktrees
from reflectd.store.projects import Project
from reflectd.store.worktrees import Mark, Worktree
from reflectd.system import files, hurry, paths, spares
from reflectd.system.errors import ReflectdError

_MOST_NEAR = 3


class RuleSet:
    def __init__(
        self,
        project: Project,
        config: Config,
        ledgers: Ledgers,
        folder: Path | None = None,
        env: Mapping[str, str] = os.environ,
        surveyed: Survey = survey.NONE,
    ) -> None:
        """Reads the files, and brings `ledgers` up to date in memory. It never asks git."""
        self.project = project
        self.config = config
        self.ledger, self.users = ledgers
        self.sources = Sources(project, config, folder or project.root, env, self.ledger)
        self.sources.find_all(self.users)
        self.worktree, *self._others = worktrees.listed(project.root)
        self.files = list(self.sources.opened.values())
        """This worktree's own, and those outside any."""
        self._instructions: dict[Host, dict[str, Rule]] = {}
        is_current = surveyed.worktrees == [self.worktree, *self._others]
        self.rules = self.follow(surveyed.findings if is_current else {})
        if is_current:
            self.ledger.surveyed = _marks(surveyed.worktrees)

    @cached_property
    def instructions(self) -> list[Rule]:
        found: dict[str, Rule] = {}
        for host in self.sources.hosts:
            found |= {i: rule for i, rule in self.instructions_of(host).items() if i not in found}
        return list(found.values())

    def instructions_of(self, host: Host) -> dict[str, Rule]:
        if host not in self._instructions:
            dated = {item.spelling for each in self.files for item in each.items}
            own = {real(each.path) for each in self.files if each.is_own}
            found = self._instructions[host] = {}
            for file in self.sources.loaded(host):
                if self.sources.is_trusted(file.path) and real(file.path) not in own:
                    for rule in handwritten.instructions_in(file, dated):
                        found.setdefault(rule.id, rule)
        return self._instructions[host]

    @property
    def everything(self) -> list[Rule]:
        return [*self.rules, *self.instructions]

    @property
    def categories(self) -> list[str]:
        return section.categories(*(each.text for each in self.files))

    @property
    def path(self) -> Path:
        """Where a new project rule would go."""
        return placing.choose(self.sources, "project").path

    def category(self, name: str) -> str | None:
        return next((c for c in self.categories if section.key(c) == section.key(name)), None)

    def get(self, prefix: str) -> Rule:
        by_id = self._by_id(self.rules)
        if prefix not in by_id:
            by_id = self._by_id(self.everything)
        return by_id[records.match_id("rule", prefix, by_id)]

    def find(self, rule_id: str) -> Rule | None:
        return self._by_id(self.rules).get(rule_id) or self._by_id(self.instructions).get(rule_id)

    def same(self, text: str) -> Rule | None:
        """A hand-written instruction counts if any one of its sentences says this."""
        plain = sameness.normalise(text)
        for rule in self.rules:
            if sameness.normalise(rule.text) == plain:
                return rule
        said = f". {plain.replace('**', '')}. "
        for rule in self.instructions:
            if said in f". {sameness.normalise(rule.text.replace('**', ''))}. ":
                return rule
        return None

    def near(self, text: str) -> list[Rule]:
        plain = sameness.normalise(text)
        scored = [(sameness.likeness(text, rule.text), rule) for rule in self.everything]
        best = sorted((p for p in scored if p[0] >= sameness.NEAR), key=lambda pair: -pair[0])
        return [rule for _, rule in best if sameness.normalise(rule.text) != plain][:_MOST_NEAR]

    def history(self, rule: Rule) -> History:
        known = self.ledger_of(rule.scope).history
        return known.get(rule.id) or History(text=rule.text, by_hand=True)

    def superseded_by(self, rule: Rule) -> list[str]:
        """The rule that it replaces, and any earlier wording of it that stands in a file here."""
        history = self.history(rule)
        earlier = history.spellings[:-1]
        texts = [history.replaces] if history.replaces else []
        if earlier:
            texts += [each.text for each in self.rules if sameness.identity(each.text) in earlier]
        return texts

    def was_removed(self, rule_id: str) -> bool:
        """An adding that was undone does not count, so the user can ask for it again."""
        return any(history.state != "undone" for history in self._past(rule_id))

    def was_dropped(self, rule_id: str) -> bool:
        """Removed, or undone. Either way, no model may bring it back unasked."""
        return bool(self._past(rule_id))

    def _past(self, rule_id: str) -> list[History]:
        gone = []
        for known in (self.ledger, self.users):
            history = known.history.get(known.by_spelling().get(rule_id, ""))
            if history and history.is_gone:
                gone.append(history)
        if gone and self.find(rule_id):
            return []
        return gone

    def ledger_of(self, scope: Scope) -> Ledger:
        return self.users if scope == "user" else self.ledger

    def name_of(self, source: Source) -> str:
        return tracking.name_of(source, self.worktree, self.project.data)

    def shown(self, path: Path) -> str:
        root = self.project.root
        if path.is_relative_to(root) and root != real(Path.home()):
            return str(path.relative_to(root))
        return paths.shown(path)

    def require_readable(self) -> None:
        """A rules file that cannot be read must not pass for one without rules."""
        if any(source.error for source in self.files):
            mine = [source for source in self.files if source.is_own and source.scope != "project"]
            for source in (placing.choose(self.sources, "project"), *self._with_history(), *mine):
                if source.error:
                    raise ReflectdError(source.error)

    def _with_history(self) -> list[Source]:
        known = (h for each in (self.ledger, self.users) for h in each.history.values())
        names = {history.file for history in known if not history.is_gone}
        return [source for source in self.files if self.name_of(source) in names]

    def _by_id(self, rules: list[Rule]) -> dict[str, Rule]:
        by_id = {rule.id: rule for rule in reversed(rules)}
        return {s: rule for rule in by_id.values() for s in self.history(rule).spellings} | by_id

    def follow(self, findings: dict[str, Finding]) -> list[Rule]:
        # A private copy is followed last, so that it is the one whose place is remembered.
        ordered = sorted(self.files, key=lambda source: source.scope == "private")
        ours = {self.name_of(source): source for source in ordered if source.scope != "user"}
        theirs = {self.name_of(source): source for source in ordered if source.scope == "user"}
        known = self.ledger.history
        watched = self.ledger.watched()
        findings = {i: each for i, each in findings.items() if each.is_about(watched.get(i))}
        for rule_id, finding in findings.items():
            if finding.new_text:
                states.reworded(known[rule_id])
                known[rule_id].spell(rule_id, finding.new_text)

        here = tracking.follow(self.ledger, self.users, self.worktree, ours, known, findings)
        users = tracking.follow(
            self.users, self.ledger, self.worktree, theirs, self.users.history, {}
        )
        present = {rule.id for rule in here}
        ledgers = (self.ledger, self.users)
        there = away.follow_others(ledgers, self.sources, self._others, present, findings)
        self._conclude(findings)

        unreadable = {name for name, source in ours.items() if source.error}
        others = away.still_sent(self.ledger, self.project.root, present, there, unreadable)
        return [*here, *others, *users]

    def _conclude(self, findings: dict[str, Finding]) -> None:
        standing = {each.key for each in (self.worktree, *self._others)}
        for rule_id, history in self.ledger.history.items():
            history.seen = {key: mark for key, mark in history.seen.items() if key in standing}
            if history.is_watched and rule_id in findings:
                states.conclude(history, findings[rule_id])


def peek(
    project: Project, config: Config, folder: Path | None, env: Mapping[str, str] = os.environ
) -> RuleSet:
    """Takes no lock and writes nothing. It asks git, unless a hook's reply waits."""
    ledgers = ledger.both(project)
    sources = Sources(project, config, project.root, env, ledgers[0])
    return RuleSet(project, config, ledgers, folder, env, survey.take(sources, ledgers[0]))


def read(
    project: Project,
    config: Config,
    folder: Path | None = None,
    *,
    strict: bool = True,
    env: Mapping[str, str] = os.environ,
) -> RuleSet:
    """Also stores how each rule stands now, unless a hook's reply waits."""
    before = ledger.both(project)
    rules = peek(project, config, folder, env)
    if strict:
        rules.require_readable()
    if not hurry.is_on():
        _store(rules, before)
    return rules


def settle(project: Project, config: Config, folder: Path, env: Mapping[str, str]) -> None:
    """Stores all that a session's hooks may need to know of git."""
    before = ledger.both(project)
    rules = peek(project, config, folder, env)
    rules.ledger.packages = placing.find_packages(rules.sources)
    _store(rules, before)


def is_unsettled(project: Project) -> bool:
    """Whether git has moved while a rule is watched. It asks no git."""
    known = ledger.load(project)
    if not known.watched():
        return False
    standing = worktrees.listed(project.root)
    return any(each.is_in_git for each in standing) and known.surveyed != _marks(standing)


def _marks(standing: list[Worktree]) -> dict[str, Mark]:
    return {each.key: each.mark for each in standing}


def _store(rules: RuleSet, before: Ledgers) -> None:
    """Gives way to anyone who has changed the ledgers meanwhile. The next look catches up."""
    spares.sweep()
    _note_missing_lines(rules)
    ledgers = (rules.ledger, rules.users)
    if ledgers == before or files.is_locked(ledger.users_path().with_suffix(".lock")):
        return
    with suppress(OSError), ledger.locked(rules.project) as stored:
        if stored == before:
            ledger.save(rules.project, ledgers)


def _note_missing_lines(rules: RuleSet) -> None:
    """A hand-written line is not followed, but its recurrences hold the user's words."""
    for known in (rules.ledger, rules.users):
        for rule_id, history in known.history.items():
            if history.by_hand and history.recurrences:
                if rules.find(rule_id):
                    history.missed_since = None
                elif history.missed_since is None:
                    history.missed_since = records.now()
