"""The drafts that an import brought with its proposals. Each names its proposal's spelling."""

from reflectd.checks import transfer
from reflectd.rules.rule import Rule
from reflectd.seeds import cards, proposals
from reflectd.seeds.record import Seed
from reflectd.store.projects import Project


def awaited_rules(project: Project) -> set[str]:
    """The ids that drafts give to rules which are only proposed so far."""
    waiting = {card.id for card in cards.waiting(project, "proposal")}
    offered = proposals.load(project).offered
    return {spelling for spelling, one in offered.items() if one.seed in waiting}


def tie(project: Project, proposal: Seed, rule: Rule) -> None:
    """The user may have reworded the proposal, and then the rule has another id."""
    for spelling, offered in proposals.load(project).offered.items():
        if offered.seed == proposal.id and spelling != rule.id:
            transfer.tie(project, spelling, rule.id, rule.text)
