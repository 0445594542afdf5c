"""The drafts that an import brought with its proposals. Each names its proposal's spelling."""

from reflectd.checks import transfer
from reflectd.corrections import proposals
from reflectd.rules.rule import Rule
from reflectd.seeds.record import Seed
from reflectd.store.projects import Project


def tie(project: Project, proposal: Seed, rule: Rule) -> None:
    """The user may have reworded the proposal, and then the rule has another id."""
    for spelling, offered in proposals.load(project).offered.items():
        if offered.seed == proposal.id and spelling != rule.id:
            transfer.tie(project, spelling, rule.id, rule.text)
