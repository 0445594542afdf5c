"""Taking back the last change to the rules."""

import os
from pathlib import Path

from reflectd.config.model import Config
from reflectd.rules import ledger, sameness, section
from reflectd.rules.ledger import Change, History, Ledger, Splice
from reflectd.rules.rule import Scope
from reflectd.rules.ruleset import RuleSet
from reflectd.store import records
from reflectd.store.projects import Project
from reflectd.system import files
from reflectd.system.errors import ReflectdError


def last(project: Project, config: Config, scope: Scope | None = None) -> tuple[str, list[Path]]:
    """Returns what the change did, and to which files. Only `user` reaches other projects'."""
    with ledger.locked(project) as ledgers:
        rules = RuleSet(project, config, ledgers)
        rules.require_readable()
        mine = [
            (change, splices)
            for known in ledgers
            for change in known.changes
            if scope in (None, *change.scopes)
            and (splices := _splices(change, rules, anyones=scope == "user")) is not None
        ]
        if not mine:
            raise ReflectdError("there is no change to undo; see `reflectd rule list`")
        change, splices = sorted(mine, key=lambda each: each[0].at)[-1]
        for splice in splices:
            _take_back(splice, change, rules)
        _restore(rules.users, change.user_before)
        if change.project in ("", project.id):
            _restore(rules.ledger, change.before)
        for known in ledgers:
            known.changes = [other for other in known.changes if other is not change]
        RuleSet(project, config, ledgers)  # notes where the rules stand now
        return change.summary or "reworded 1 rule", [Path(splice.path) for splice in splices]


def _splices(change: Change, rules: RuleSet, anyones: bool) -> list[Splice] | None:
    """As they apply now. None for a change that was made from somewhere else."""
    if change.path:  # a file that is gone has moved here if its text is the same
        for source in rules.files:
            is_same = records.digest(source.text) == change.digest
            if str(source.path) == change.path or (is_same and not os.path.exists(change.path)):
                return [change.model_copy(update={"path": str(source.path)})]
        return None
    if change.project != rules.project.id:
        return change.splices if anyones else None
    if change.worktree not in ("", rules.worktree.key):
        return None
    splices = []
    for splice in change.splices:
        path = Path(splice.path)
        if change.worktree and path.is_relative_to(change.root):
            path = rules.project.root / path.relative_to(change.root)
        is_removed_worktree = not path.parent.exists() and splice.digest != records.digest("")
        if not is_removed_worktree or any(path == source.path for source in rules.files):
            splices.append(splice.model_copy(update={"path": str(path)}))
    return splices


def _take_back(splice: Splice, change: Change, rules: RuleSet) -> None:
    path = Path(splice.path)
    source = rules.sources.open(path, "project")
    if source.error:
        raise ReflectdError(source.error)
    text = source.text
    if records.digest(text) == splice.digest:
        text = text[: splice.start] + splice.was + text[splice.end :]
    elif source.scope == "user" and _is_the_latest_for_its_rules(change, rules):
        text = _line_by_line(text, splice.path, change, rules)
    else:
        raise _edited(path)
    if splice.created and not text:
        files.delete(path.resolve())
    else:
        files.write(path, text, 0o666 if source.scope == "project" else 0o600)


def _is_the_latest_for_its_rules(change: Change, rules: RuleSet) -> bool:
    later = (each for each in rules.users.changes if each.at > change.at)
    return not any(each.user_before.keys() & change.user_before.keys() for each in later)


def _line_by_line(text: str, file: str, change: Change, rules: RuleSet) -> str:
    """Every project changes the user's files, so the last change from here may not be the last."""
    now = (rule for rule in rules.rules if rule.scope == "user" and rule.id in change.user_before)
    spellings = {sameness.identity(rule.text) for rule in now}
    if not spellings <= set(change.spellings):
        raise _edited(Path(file))
    text = section.remove(text, spellings)
    for was in change.user_before.values():
        if not was.gone and was.file == file:
            text = section.add(text, was.category, was.date, was.text)
    return text


def _restore(known: Ledger, before: dict[str, History]) -> None:
    for rule_id, was in before.items():
        now = known.history.get(rule_id, was)
        kept = {"recurrences": now.recurrences, "check_proposed": now.check_proposed}
        known.history[rule_id] = was.model_copy(update=kept)


def _edited(path: Path) -> ReflectdError:
    return ReflectdError(
        f"{path} has been edited since, and undo would lose that edit; "
        "use `reflectd rule forget ID`"
    )
