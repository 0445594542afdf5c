"""Writing the rule that a proposal asks for."""

from collections.abc import Sequence

from reflectd.checks import follow_rule, transfer
from reflectd.corrections import storage
from reflectd.corrections.record import Proposal
from reflectd.rules import adding, headings, remember
from reflectd.rules.adding import Remembered
from reflectd.rules.changes import Editor
from reflectd.rules.rule import Rule
from reflectd.sessions.context import Context
from reflectd.store.projects import Project
from reflectd.system import files


def accept(
    context: Context, proposal: Proposal, text: str = "", scope: str | None = None
) -> Remembered:
    """Writes a proposal's rule, as it stands or as the user reworded it."""
    with remember.editing(context) as rules:
        done = _accept(context, rules, proposal, text, scope)
        emptied = adding.save(done, follow_rule.save_with_checks)
        settle(context.project, proposal, done.rule)
    files.remove_if_empty(emptied)
    return adding.with_neighbours(done)


def accept_all(context: Context, proposals: Sequence[Proposal]) -> list[Remembered]:
    """As one step for undo. For proposals that give no rule another scope."""
    with remember.editing(context) as rules:
        accepted = [_accept(context, rules, proposal, "", None) for proposal in proposals]
        rules.save()
        for proposal, done in zip(proposals, accepted, strict=True):
            settle(context.project, proposal, done.rule)
    return [adding.with_neighbours(done) for done in accepted]


def settle(project: Project, proposal: Proposal, rule: Rule) -> None:
    """Only once its rule is saved, so that a kill cannot lose both."""
    with storage.proposals_of(project).editing(proposal.id) as stored:
        stored.settle("kept", rule.id, f"Accepted as rule {rule.id}")
    transfer.tie(project, proposal.says, rule)


def _accept(
    context: Context, rules: Editor, proposal: Proposal, text: str, scope: str | None
) -> Remembered:
    old = rules.find(proposal.rule) if proposal.rule else None
    if not scope and proposal.scope != "project":  # otherwise the old rule's scope holds
        scope = proposal.scope
    is_a_rule_elsewhere = proposal.origin.source == "import" and not text
    text = rules.admitted(text or proposal.title, force=is_a_rule_elsewhere)
    wanted = adding.wanted_rule(text, proposal.category, scope, proposal.paths, old)
    if not wanted.category:
        wanted = wanted._replace(category=headings.fitting(rules, text, wanted.scope))
    session = proposal.origin.session or remember.session_of(context)
    return adding.add(
        rules, wanted, old, session, proposal.said, names_scope=bool(scope), is_correction=False
    )
