"""Gives each line its rule's lasting id, and notices the rules that were edited or deleted."""

from collections.abc import Collection
from pathlib import Path

from reflectd.rules import edits, hazards, sameness, states
from reflectd.rules.ledger import History, Ledger
from reflectd.rules.rule import Rule
from reflectd.rules.section import Item
from reflectd.rules.sources import Source
from reflectd.rules.survey import Finding
from reflectd.store.worktrees import Worktree
from reflectd.text import front_matter
from reflectd.text.redact import redact


def name_of(source: Source, worktree: Worktree, own_folder: Path) -> str:
    is_shared = source.scope != "project" or source.path.is_relative_to(own_folder)
    if is_shared or not source.path.is_relative_to(worktree.root):
        return str(source.path)
    return str(source.path.relative_to(worktree.root))


def follow(
    ledger: Ledger,
    other: Ledger,
    worktree: Worktree,
    sources: dict[str, Source],
    judged: Collection[str],
    findings: dict[str, Finding],
) -> list[Rule]:
    """Brings `ledger` up to date with `sources`, which go by their names in it.

    Only the rules in `judged` can be found missing. A line may have been moved from `other`.
    """
    lines = [(name, item) for name, source in sources.items() for item in source.items]
    ids = _by_text(ledger, other, [item for _, item in lines])
    missing = _missing(ledger, sources, set(judged) - set(ids))
    deleted = _deleted(missing, sources, worktree, findings)
    texts = {name: source.text for name, source in sources.items()}
    edits.match(ledger, missing, deleted, texts, lines, ids)

    open_dates = set()
    for rule_id in missing.keys() - set(ids):
        history = missing[rule_id]
        if rule_id in deleted:
            states.line_deleted(history, worktree)
        elif rule_id in findings:
            states.line_left_with_git(history, worktree)
        elif history.is_watched and worktree.key in history.seen:
            open_dates.add(history.date)

    rules = []
    globs = {name: front_matter.paths(text) for name, text in texts.items()}
    fresh: dict[str, str] = {}
    for position, (name, item) in enumerate(lines):
        rule_id = ids[position] or fresh.setdefault(item.spelling, new_id(ledger, item.spelling))
        rule = _as_rule(rule_id, item, sources[name], globs[name])
        # git may yet say that a new line is a missing rule's next wording.
        if ids[position] or item.date not in open_dates:
            note_seen(ledger, rule, name, worktree).position = position
        rules.append(rule)
    return rules


def note_seen(ledger: Ledger, rule: Rule, name: str, worktree: Worktree) -> History:
    history = ledger.history.get(rule.id) or History(text="")
    if history.spelled(rule.id)[-1] != sameness.identity(rule.text):
        states.reworded(history)
    history.spell(rule.id, rule.text)
    if history.category != rule.category:
        history.category = redact(rule.category)
    history.file = name
    history.date = rule.date
    history.paths = list(rule.paths)
    history.by_hand = False
    history.missed_since = None
    states.line_seen(history, worktree)
    ledger.history[rule.id] = history
    return history


def new_id(ledger: Ledger, spelling: str) -> str:
    while spelling in ledger.history:
        spelling = sameness.identity(spelling)
    return spelling


def _as_rule(rule_id: str, item: Item, source: Source, globs: tuple[str, ...]) -> Rule:
    line = item.lines.start + 1
    return Rule(
        rule_id, item.text, source.scope, source.path, globs, item.date, item.category, line
    )


def _by_text(ledger: Ledger, other: Ledger, items: list[Item]) -> list[str]:
    """An id for each item, or "" where its wording is new."""
    known = ledger.by_spelling()
    moved = other.by_spelling()
    present = {item.spelling for item in items}
    ids = []
    for item in items:
        was = moved.get(item.spelling)
        if was and item.spelling not in known and was not in ledger.history:
            known[item.spelling] = was
            ledger.history[was] = other.history[was].model_copy(deep=True)
        rule_id = known.get(item.spelling, "")
        if rule_id:
            history = ledger.history[rule_id]
            latest = history.spelled(rule_id)[-1]
            # An earlier wording is another rule wherever the present one holds too.
            if latest != item.spelling and (latest in present or history.is_watched):
                rule_id = ""
        ids.append(rule_id)
    return ids


def _missing(ledger: Ledger, sources: dict[str, Source], absent: set[str]) -> dict[str, History]:
    unreadable = {name for name, source in sources.items() if source.error}
    return {
        rule_id: history
        for rule_id, history in ledger.history.items()
        if rule_id in absent
        and not (history.is_gone or history.by_hand or history.file in unreadable)
    }


def _deleted(
    missing: dict[str, History],
    sources: dict[str, Source],
    worktree: Worktree,
    findings: dict[str, Finding],
) -> set[str]:
    """Nothing counts as deleted from a file whose merge conflict is still open."""
    in_conflict = {name for name, source in sources.items() if hazards.conflict_line(source.text)}
    return {
        rule_id
        for rule_id, history in missing.items()
        if history.file not in in_conflict
        and states.is_deleted(history, worktree, findings.get(rule_id))
    }
