"""What the user is told of a proposal before they accept it at a terminal."""

from reflectd.corrections.record import Proposal
from reflectd.rules import placing
from reflectd.rules.ruleset import RuleSet
from reflectd.text import display


def offered(rules: RuleSet, proposal: Proposal) -> str:
    """All that accepting an extractor's proposal would do."""
    old = rules.find(proposal.rule) if proposal.rule else None
    lines = [proposal.title]
    if proposal.said:
        lines.append(f"  You said: “{display.line(proposal.said, 200)}”")
    if old:
        lines.append(f"  It {'goes against' if old.by_hand else 'replaces'}: {old.text}")
    if old and not old.by_hand:
        file = placing.choose(rules.sources, old.scope, old.paths, proposal.title).path
    else:
        file = placing.choose(rules.sources, "project", (), proposal.title).path
    return "\n".join([*lines, f"  For {rules.shown(file)}"])
