"""The rules that await their merge, and so hold in a worktree whose files lack them."""

from collections.abc import Iterator
from pathlib import Path

from reflectd.rules import tracking
from reflectd.rules.ledger import History, Ledger, Ledgers
from reflectd.rules.rule import Rule
from reflectd.rules.sources import Sources
from reflectd.rules.survey import Finding
from reflectd.store.worktrees import Worktree


def follow_others(
    ledgers: Ledgers,
    sources: Sources,
    others: list[Worktree],
    present: set[str],
    findings: dict[str, Finding],
) -> dict[str, Rule]:
    """Reads the worktrees that had such a rule's line, where it may have been edited or deleted."""
    wanted = _waiting(ledgers[0], present)
    found: dict[str, Rule] = {}
    for other in others:
        held = [rule_id for rule_id, history in wanted.items() if other.key in history.seen]
        names = sorted({wanted[rule_id].file for rule_id in held})
        there = {name: sources.open(other.root / name, "project", other.root) for name in names}
        if there:
            for rule in tracking.follow(*ledgers, other, there, held, findings):
                found[rule.id] = rule
    return found


def still_sent(
    ledger: Ledger, root: Path, present: set[str], found: dict[str, Rule], unreadable: set[str]
) -> Iterator[Rule]:
    """As another worktree has them. Where none does, the ledger's copy is sent."""
    for rule_id, was in _waiting(ledger, present).items():
        if was.file not in unreadable:
            copy = Rule(
                rule_id,
                was.text,
                "project",
                root / was.file,
                tuple(was.paths),
                was.date,
                was.category,
            )
            yield found.get(rule_id, copy)._replace(is_away=True)


def _waiting(ledger: Ledger, present: set[str]) -> dict[str, History]:
    return {
        rule_id: history
        for rule_id, history in ledger.history.items()
        if history.awaits_merge and rule_id not in present
    }
