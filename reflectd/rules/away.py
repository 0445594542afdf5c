"""Rules that were accepted in another worktree or on another branch, and hold here all the same."""

from collections.abc import Iterator

from reflectd.rules import tracking
from reflectd.rules.ledger import Ledgers
from reflectd.rules.rule import Rule
from reflectd.rules.sources import Sources
from reflectd.store.worktrees import Worktree


def held_elsewhere(
    ledgers: Ledgers, sources: Sources, others: list[Worktree], present: set[str], broken: set[str]
) -> Iterator[Rule]:
    """While a rule's worktree stands, its file is the truth. After that, the ledger's copy is."""
    wanted = {
        rule_id: history
        for rule_id, history in ledgers[0].history.items()
        if history.is_accepted and history.file and not history.gone and rule_id not in present
    }
    found: dict[str, Rule] = {}
    for other in others:
        held = [rule_id for rule_id, history in wanted.items() if other.key in history.worktrees]
        names = {wanted[rule_id].file for rule_id in held}
        there = {
            name: sources.open(other.root / name, "project", other.root)
            for name in sorted(names)
            if not name.startswith("/")
        }
        if there:
            found |= {rule.id: rule for rule in tracking.follow(*ledgers, other, there, held)}
    for rule_id, was in wanted.items():
        if not was.gone and was.file not in broken:
            where = (sources.project.root / was.file, tuple(was.paths), was.date, was.category)
            rule = found.get(rule_id) or Rule(rule_id, was.text, "project", *where)
            yield rule._replace(is_away=True)
