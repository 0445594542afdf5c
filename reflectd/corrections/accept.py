"""Writing the rule that a proposal asks for."""

from collections.abc import Sequence

from reflectd.checks import follow_rule
from reflectd.corrections import drop_quotes, imported_checks
from reflectd.learnings import archive
from reflectd.rules import adding, remember
from reflectd.rules.adding import Remembered
from reflectd.rules.changes import Editor
from reflectd.seeds.record import Seed
from reflectd.sessions.context import Context
from reflectd.system import files
from reflectd.system.errors import ReflectdError


def accept(
    context: Context, proposal: Seed, text: str = "", scope: str | None = None
) -> Remembered:
    """Writes a proposal's rule, as it stands or as the user reworded it."""
    with remember.editing(context) as rules:
        done = _accept(context, rules, proposal, text, scope)
        emptied = adding.save(done, follow_rule.save_with_checks)
        _settle(context, proposal, done)
    files.remove_if_empty(emptied)
    return adding.with_neighbours(done)


def accept_all(context: Context, proposals: Sequence[Seed]) -> list[Remembered]:
    """As one step for undo. For proposals that give no rule another scope."""
    with remember.editing(context) as rules:
        accepted = [_accept(context, rules, proposal, "", None) for proposal in proposals]
        rules.save()
        for proposal, done in zip(proposals, accepted, strict=True):
            _settle(context, proposal, done)
    return [adding.with_neighbours(done) for done in accepted]


def _accept(
    context: Context, rules: Editor, proposal: Seed, text: str, scope: str | None
) -> Remembered:
    if proposal.kind != "proposal":
        raise ReflectdError(
            f"seed {proposal.id} is no proposal; write a rule with `reflectd rule add`"
        )
    old = rules.find(proposal.rule) if proposal.rule else None
    scope = scope or (None if proposal.scope == "project" else proposal.scope)
    is_a_rule_elsewhere = proposal.origin.source == "import" and not text
    text = rules.admitted(text or proposal.title, force=is_a_rule_elsewhere)
    wanted = adding.wanted_rule(text, proposal.category, scope, proposal.paths, old)
    session = proposal.origin.session or remember.session_of(context)
    return adding.add(
        rules, wanted, old, session, proposal.said, names_scope=bool(scope), is_correction=False
    )


def _settle(context: Context, proposal: Seed, done: Remembered) -> None:
    """Only once its rule is saved, so that a kill cannot lose both."""
    archive.archive(context, proposal.id, drop_quotes.ACCEPTED_AS + done.rule.id)
    imported_checks.tie(context.project, proposal, done.rule)
