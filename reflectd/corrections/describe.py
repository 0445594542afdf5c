"""What the user is told of a proposal before they accept it at a terminal or in the menu."""

from reflectd.checks import describe_trial
from reflectd.checks.trials import Draft
from reflectd.corrections import its_checks, offer_lines
from reflectd.corrections.record import Proposal
from reflectd.rules import placing
from reflectd.rules.adding import Remembered
from reflectd.rules.ruleset import RuleSet
from reflectd.sessions.context import Context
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


def what_comes_with(
    context: Context, proposal: Proposal, drafts: list[Draft], most_hits: int | None = None
) -> list[str]:
    lines = [line for draft in drafts for line in describe_trial.with_hits(*draft, most_hits)]
    if proposal.state == "waiting" and (replaces := offer_lines.replaced(context, proposal)):
        lines.insert(0, f"It {replaces}")
    return lines


def checks_left_alone(done: Remembered) -> list[str]:
    """For a command that writes the rule, and switches no check."""
    drafts = [check for check in its_checks.of_rule(done.rules, done.rule) if check.waits]
    lines = [f"Its check is a draft; `reflectd check on {one.id}` shows it." for one in drafts]
    if done.replaced and done.replaced.id != done.rule.id:
        for check in its_checks.of_rule(done.rules, done.replaced):
            if check.on:
                off = f"reflectd check off {check.id}"
                lines.append(f"The old rule's check is still on; `{off}` ends it.")
    return lines
