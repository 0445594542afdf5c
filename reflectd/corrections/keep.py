"""Keeping a proposed rule with its check, or switching a drafted check on, at the user's word."""

from functools import partial

from reflectd.checks import shown
from reflectd.corrections import accept as accepting
from reflectd.corrections import keep_checks, offer_lines, seen, show, storage
from reflectd.corrections.keep_checks import Outcome
from reflectd.corrections.record import Proposal
from reflectd.corrections.show import Offers
from reflectd.rules.adding import Remembered
from reflectd.rules.rule import SCOPES, Scope
from reflectd.sessions.context import Context
from reflectd.store import notices, records
from reflectd.system.errors import ReflectdError
from reflectd.text import display

_DRAFTS_WAIT = "an earlier session's drafted checks wait, and are off; Ctrl-G has them"
_SETTLED = "what was last proposed is settled"
_RULE_ALONE = "rule"


def as_typed(context: Context, typed: str) -> list[str]:
    """`typed` holds ids, a scope and `rule`. With no ids, it keeps what the session showed last."""
    words = typed.lower().replace(",", " ").replace("--scope", " ").split()
    scope = next((scope for scope in SCOPES if scope in words), None)
    ids = [word.strip("[]") for word in words if word not in (scope, _RULE_ALONE)]
    chosen = _named(context, ids) if ids else _shown_last(context)
    outcome = Outcome(context, with_checks=_RULE_ALONE not in words)
    has_seen = partial(shown.has_seen, context.project, context.caller.session)
    written: list[Remembered] = []
    for proposal in chosen.proposals:
        accept = partial(_accept, context, proposal, scope, written)
        try:
            kept = keep_checks.keep_rule(context, proposal, accept, has_seen)
        except ReflectdError as error:
            raise ReflectdError("\n".join([*outcome.lines, str(error)])) from None
        written.append(kept.done)
        outcome.of_a_proposal(kept)
    for check in chosen.lone_drafts:
        outcome.of_a_draft(check, scope)
    if left_off := outcome.left_off():
        raise ReflectdError("\n".join([*outcome.lines, *left_off, *_next_in_line(context)]))
    return [*outcome.lines, *_next_in_line(context)]


def last_proposals(context: Context, scope: Scope | None) -> list[Remembered]:
    """Keeps those that this session showed last, and no check."""
    chosen = _last_proposals(context)
    if not chosen:
        # This may run in the agent's shell, where the user would not see a draft.
        unseen = Offers(show.unseen(context).seeds, [], {})
        raise _not_seen_yet(context, unseen) if unseen else _nothing_to_keep(context)
    kept: list[Remembered] = []
    for proposal in chosen:
        kept.append(_accept(context, proposal, scope, kept))
    return kept


def pass_on_unseen(context: Context) -> None:
    """No turn ends after Esc, so a session may close with its offers not yet shown."""
    unseen = show.unseen(context)
    if unseen.seeds:
        offers = show.together(context.project, unseen.seeds, [])
        for line in offer_lines.lines(context, offers, by_id=True):
            notices.post(context.project, line)
        show.mark_shown(context, offers)
    if unseen.lone_drafts:
        notices.post(context.project, _DRAFTS_WAIT)


def _waiting(context: Context) -> dict[str, Proposal]:
    return {proposal.id: proposal for proposal in storage.waiting(context.project)}


def _last_proposals(context: Context) -> list[Proposal]:
    waiting = _waiting(context)
    last = seen.in_session(context.project, context.caller.session).last_shown
    return [waiting[seed_id] for seed_id in last if seed_id in waiting]


def _still_shown(context: Context) -> Offers:
    told = shown.load(context.project, context.caller.session)
    proposals = _last_proposals(context) if told.with_proposals else []
    checks = show.waiting_checks(context.project) if told.last else {}
    drafts = [checks[check_id] for check_id in told.last if check_id in checks]
    return show.together(context.project, proposals, drafts)


def _shown_last(context: Context) -> Offers:
    if offers := _still_shown(context):
        return offers
    if unseen := show.unseen(context):
        raise _not_seen_yet(context, unseen)
    if another := _next_in_line(context):
        raise ReflectdError(f"{_SETTLED}. {' '.join(another)}")
    raise _nothing_to_keep(context)


def _named(context: Context, prefixes: list[str]) -> Offers:
    proposals = _waiting(context)
    checks = show.waiting_checks(context.project)
    ids = dict.fromkeys(_whole_id(prefix, [*proposals, *checks]) for prefix in prefixes)
    drafts = [checks[one] for one in ids if one in checks]
    named = [proposals[one] for one in ids if one not in checks]
    return show.together(context.project, named, drafts)


def _whole_id(prefix: str, known: list[str]) -> str:
    if prefix in known:
        return prefix
    if not any(one.startswith(prefix) for one in known):
        raise ReflectdError(
            f"{prefix!r} is not `rule`, `private`, `user` or the id of a proposal "
            "or of a check that is off"
        )
    return records.match_id("seed", prefix, known)


def _next_in_line(context: Context) -> list[str]:
    """Shows an earlier offer again, so that the next bare keep can take it."""
    if _still_shown(context) or not (offers := show.passed_over(context)):
        return []
    show.mark_shown(context, offers)
    return [f"Another waits: {line}" for line in offer_lines.lines(context, offers)]


def _not_seen_yet(context: Context, unseen: Offers) -> ReflectdError:
    told = offer_lines.lines(context, unseen)
    show.mark_shown(context, unseen)
    return ReflectdError(f"nothing was kept, for you had not seen this yet: {'; '.join(told)}")


def _nothing_to_keep(context: Context) -> ReflectdError:
    project = context.project
    session = context.caller.session
    cause = "nothing was proposed here"
    if seen.in_session(project, session).last_shown or shown.load(project, session).versions:
        cause = _SETTLED
    if waiting := _waiting(context):
        cause += f"; Ctrl-G has {display.count(len(waiting), 'proposal')}"
    if drafts := show.waiting_checks(project):
        cause += f"; `reflectd check list` has {display.count(len(drafts), 'check')} to switch on"
    return ReflectdError(cause)


def _accept(
    context: Context, proposal: Proposal, scope: Scope | None, kept: list[Remembered]
) -> Remembered:
    try:
        return accepting.accept(context, proposal, scope=scope)
    except ReflectdError as error:
        written = "".join(f"kept “{done.rule.text}”; " for done in kept)
        raise ReflectdError(f"{written}proposal {proposal.id} still waits: {error}") from None
