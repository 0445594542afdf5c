"""Gives each rule its lasting id, and notices the rules that were edited or deleted."""

from collections.abc import Collection
from pathlib import Path

from reflectd.rules import edits, hazards, sameness
from reflectd.rules.commits import Commits
from reflectd.rules.ledger import History, Ledger
from reflectd.rules.rule import Rule
from reflectd.rules.section import Item
from reflectd.rules.sources import Source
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
) -> list[Rule]:
    """Brings `ledger` up to date with `sources`, which go by their names in it.

    Only the rules in `judged` can be found missing. A line may have been moved from `other`.
    """
    lines = [(name, item) for name, source in sources.items() for item in source.items]
    ids = _by_text(ledger, other, [item for _, item in lines])
    lost = _lost(ledger, worktree, sources, set(judged) - set(ids), lines, ids)
    edits.match(ledger, lost, {name: each.text for name, each in sources.items()}, lines, ids)
    for rule_id in lost:
        ledger.history[rule_id].gone = True
    rules, globs = [], {name: front_matter.paths(source.text) for name, source in sources.items()}
    fresh: dict[str, str] = {}
    for position, (name, item) in enumerate(lines):
        rule_id = ids[position] or fresh.setdefault(item.spelling, new_id(ledger, item.spelling))
        where = (sources[name].scope, sources[name].path, globs[name])
        rule = Rule(rule_id, item.text, *where, item.date, item.category, item.lines.start + 1)
        note_seen(ledger, rule, name, worktree).position = position
        rules.append(rule)
    return rules


def note_seen(ledger: Ledger, rule: Rule, name: str, worktree: Worktree) -> History:
    history = ledger.history.get(rule.id) or History(text="")
    history.spell(rule.id, rule.text)
    if history.file != name or history.date != rule.date or history.category != rule.category:
        history.file, history.date, history.category = name, rule.date, redact(rule.category)
    history.paths, history.gone, history.by_hand = list(rule.paths), False, False
    history.missed_since = None
    if worktree.key not in history.worktrees and not name.startswith("/"):
        history.worktrees.append(worktree.key)
    ledger.history[rule.id] = history
    return history


def new_id(ledger: Ledger, spelling: str) -> str:
    while spelling in ledger.history:
        spelling = sameness.identity(spelling)
    return spelling


def _by_text(ledger: Ledger, other: Ledger, items: list[Item]) -> list[str]:
    known, moved = ledger.by_spelling(), other.by_spelling()
    present = {item.spelling for item in items}
    ids = []
    for item in items:
        rule_id = known.get(item.spelling, "")
        if not rule_id and (was := moved.get(item.spelling)) and was not in ledger.history:
            rule_id = known[item.spelling] = was
            ledger.history[was] = other.history[was].model_copy(deep=True)
        latest = (ledger.history[rule_id].spellings or [rule_id])[-1] if rule_id else ""
        # A rule's earlier wording that stands beside its present one is another rule.
        ids.append("" if latest != item.spelling and latest in present else rule_id)
    return ids


def _lost(
    ledger: Ledger,
    worktree: Worktree,
    sources: dict[str, Source],
    absent: set[str],
    lines: list[tuple[str, Item]],
    ids: list[str],
) -> list[str]:
    """Those that this worktree has had. The others have yet to be merged into it."""
    new_dates = {item.date for (_, item), known in zip(lines, ids, strict=True) if not known}
    unsure = {name for name, s in sources.items() if s.error or hazards.conflict_line(s.text)}
    missing = {
        rule_id: h
        for rule_id, h in ledger.history.items()
        if rule_id in absent and not (h.gone or h.by_hand or h.file in unsure)
    }
    usual = [name for name in sources if name[0] != "/"]
    commits, lost = Commits(worktree.root, missing.values(), usual), []
    for rule_id, history in missing.items():
        was_here = worktree.key in history.worktrees
        if not history.file:
            lost += [rule_id] * (history.branch.removeprefix("ref: ") in ("", worktree.branch))
        elif history.file.startswith("/") or not worktree.branch:
            lost.append(rule_id)
        elif was_here or history.is_accepted or history.date in new_dates:
            if commits.had_here(history) or (was_here and not commits.has_elsewhere(history)):
                lost.append(rule_id)
            elif was_here:
                history.worktrees.remove(worktree.key)
    return lost
