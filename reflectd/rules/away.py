"""The rules that await their merge, and so hold in a worktree whose files lack them."""

from collections.abc import Iterator
from pathlib import Path

from reflectd.rules import sameness, squashes, tracking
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
    """Reads the worktrees that had a watched rule's line, where it may have changed or gone."""
    wanted = {i: each for i, each in ledgers[0].watched().items() if i not in present}
    found: dict[str, Rule] = {}
    for other in others:
        held = [rule_id for rule_id, history in wanted.items() if other.key in history.seen]
        held += [i for i, each in findings.items() if i in wanted and other.key in each.left_in]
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


def without_the_reworded(rules: list[Rule], ledger: Ledger, known: set[str]) -> list[Rule]:
    """For a note, which cannot wait for git to confirm that a new line is a merged wording."""
    new = [rule for rule in rules if rule.id not in known and rule.scope == "project"]
    return [rule for rule in rules if not (rule.is_orphan and _is_reworded(rule, ledger, new))]


def _is_reworded(rule: Rule, ledger: Ledger, new: list[Rule]) -> bool:
    history = ledger.history[rule.id]
    return any(
        line.date == rule.date
        and squashes.is_very_close(rule.text, line.text)
        and not history.supersedes(sameness.identity(line.text))
        for line in new
    )


def _waiting(ledger: Ledger, present: set[str]) -> dict[str, History]:
    return {
        rule_id: history
        for rule_id, history in ledger.history.items()
        if history.awaits_merge and rule_id not in present
    }
