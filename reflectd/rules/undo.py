"""Taking back the last change to the rules."""

from collections.abc import Callable
from datetime import date
from pathlib import Path
from typing import NamedTuple

from reflectd.config.model import Config
from reflectd.rules import ledger, own_file, sameness, section, writing
from reflectd.rules.ledger import Change, History, Ledger, Splice
from reflectd.rules.moved_check import MovedCheck
from reflectd.rules.rule import Scope
from reflectd.rules.ruleset import RuleSet
from reflectd.rules.sources import Source
from reflectd.store import records
from reflectd.store.projects import Project
from reflectd.system import files
from reflectd.system.errors import ReflectdError


class Undone(NamedTuple):
    summary: str
    files: list[Path]
    rules: RuleSet
    """As they stand now, in the project from which the change was made."""
    checks: list[MovedCheck]


def last(
    project: Project,
    config: Config,
    scope: Scope | None = None,
    also: Callable[[RuleSet, Change], list[MovedCheck]] | None = None,
) -> Undone:
    """Only `user` reaches other projects' changes. `also` takes back the checks that moved."""
    with ledger.locked(project) as ledgers:
        rules = RuleSet(project, config, ledgers)
        rules.require_readable()
        change, splices = _latest(rules, scope)
        is_ours = _is_ours(change, rules)
        _take_back(splices, change, rules)
        _restore(rules.users, change.user_before)
        if is_ours:
            _restore(rules.ledger, change.before)
        rules = RuleSet(project, config, ledgers)  # notes where the rules stand now
        if not is_ours:
            origin = Project(change.project, Path(change.root))
            rules = RuleSet(origin, config, (ledger.load(origin), ledgers[1].model_copy(deep=True)))
        checks = also(rules, change) if also else []
        for known in ledgers:
            known.changes = [other for other in known.changes if other is not change]
        return Undone(change.summary, [Path(splice.path) for splice in splices], rules, checks)


def _latest(rules: RuleSet, scope: Scope | None) -> tuple[Change, list[Splice]]:
    changes = sorted([*rules.ledger.changes, *rules.users.changes], key=lambda change: change.at)
    for change in reversed(changes):
        if scope in (None, *change.scopes):
            splices = _splices(change, rules, anyones=scope == "user")
            if splices is not None:
                return change, splices
    raise ReflectdError("there is no change to undo; see `reflectd rule list`")


def _is_ours(change: Change, rules: RuleSet) -> bool:
    """A change to the user's rules may have been made from another project."""
    return "user" not in change.scopes or change.project == rules.project.id


def _splices(change: Change, rules: RuleSet, anyones: bool) -> list[Splice] | None:
    """As they apply now. None for a change that was made from somewhere else."""
    if not _is_ours(change, rules):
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


def _take_back(splices: list[Splice], change: Change, rules: RuleSet) -> None:
    created = {Path(splice.path) for splice in splices if splice.created}
    sources = [_as_before(splice, change, rules) for splice in splices]
    for source in writing.in_safe_order(sources):
        if source.path in created and not source.text:
            files.delete(source.path.resolve())
        elif source.text != source.saved:
            files.write(source.path, source.text, source.mode)


def _as_before(splice: Splice, change: Change, rules: RuleSet) -> Source:
    path = Path(splice.path)
    now = rules.sources.open(path, "project")
    if now.error:
        raise ReflectdError(now.error)
    source = Source(path, now.scope, now.text)
    digest = records.digest(now.text)
    if digest == splice.digest:
        source.text = now.text[: splice.start] + splice.was + now.text[splice.end :]
    elif digest == splice.digest_before:
        pass
    elif source.scope == "user" and _is_the_latest_for_its_rules(change, rules):
        source.text = _line_by_line(now.text, splice.path, change, rules)
    else:
        raise _edited(path)
    return source


def _is_the_latest_for_its_rules(change: Change, rules: RuleSet) -> bool:
    later = (each for each in rules.users.changes if each.at > change.at)
    return not any(each.user_before.keys() & change.user_before.keys() for each in later)


def _line_by_line(text: str, file: str, change: Change, rules: RuleSet) -> str:
    """Every project changes the user's files, so the last change from here may not be the last."""
    now = (rule for rule in rules.rules if rule.scope == "user" and rule.id in change.user_before)
    spellings = {sameness.identity(rule.text) for rule in now}
    if not spellings <= set(change.spellings):
        raise _edited(Path(file))
    is_own = own_file.is_own(Path(file))
    text = section.remove(text, spellings, is_own)
    for was in change.user_before.values():
        if not was.is_gone and was.file == file:
            text = section.add(text, was.category, was.date or str(date.today()), was.text, is_own)
    return text


def _restore(known: Ledger, before: dict[str, History]) -> None:
    for rule_id, was in before.items():
        now = known.history.get(rule_id, was)
        kept: dict[str, object] = {
            "recurrences": now.recurrences,
            "check_proposed": now.check_proposed,
        }
        if was.state != "undone":
            kept["said"] = was.said or now.said  # an old step has no quote
        known.history[rule_id] = was.model_copy(update=kept)


def _edited(path: Path) -> ReflectdError:
    return ReflectdError(
        f"{path} has been edited since, and undo would lose that edit; "
        "use `reflectd rule forget ID`"
    )
