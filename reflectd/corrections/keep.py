"""Keeping a proposed rule, or switching a drafted check on, at the user's word."""

from reflectd.checks import describe_moves, shown
from reflectd.checks.catalog import Check
from reflectd.corrections import accept as accepting
from reflectd.corrections import keep_checks, seen, show, storage
from reflectd.corrections.show import Offers
from reflectd.rules.adding import Remembered
from reflectd.rules.rule import SCOPES, Scope
from reflectd.sessions.context import Context
from reflectd.store import notices, records
from reflectd.system.errors import ReflectdError
from reflectd.text import display

_DRAFTS_WAIT = "an earlier session's drafted checks wait, and are off; Ctrl-G has them"


def as_typed(context: Context, typed: str) -> list[str]:
    """`typed` holds ids and a scope. With no ids, it keeps what the session showed last."""
    words = typed.lower().replace(",", " ").replace("--scope", " ").split()
    scope = next((scope for scope in SCOPES if scope in words), None)
    ids = [word.strip("[]") for word in words if word != scope]
    seed_ids, drafts = _named(context, ids) if ids else _shown_last(context)
    kept = _accept(context, seed_ids, scope)
    lines = [line for done in kept for line in describe_moves.remembered(done)]
    switched, left_off = keep_checks.switch_on(context, drafts, scope)
    if left_off:
        raise ReflectdError("\n".join([*lines, *switched, *left_off]))
    return [*lines, *switched]


def last_proposals(context: Context, scope: Scope | None) -> list[Remembered]:
    """Keeps those that this session showed last, and no check."""
    chosen = _last_proposals(context)
    if not chosen:
        raise _nothing_to_keep(context, show.unseen(context)._replace(drafts=[]))
    return _accept(context, chosen, scope)


def pass_on_unseen(context: Context) -> None:
    """No turn ends after Esc, so a session may close with its offers not yet shown."""
    seeds, drafts = show.unseen(context)
    if seeds:
        for line in show.lines(context, Offers(seeds, []), by_id=True):
            notices.post(context.project, line)
        show.mark_shown(context, Offers(seeds, []))
    if drafts:
        notices.post(context.project, _DRAFTS_WAIT)


def _waiting(context: Context) -> list[str]:
    return [proposal.id for proposal in storage.waiting(context.project)]


def _last_proposals(context: Context) -> list[str]:
    waiting = _waiting(context)
    last = seen.in_session(context.project, context.caller.session).last_shown
    return [seed_id for seed_id in last if seed_id in waiting]


def _shown_last(context: Context) -> tuple[list[str], list[Check]]:
    told = shown.load(context.project, context.caller.session)
    seed_ids = _last_proposals(context) if told.with_proposals else []
    checks = show.waiting_checks(context.project)
    drafts = [checks[check_id] for check_id in told.last if check_id in checks]
    if not seed_ids and not drafts:
        raise _nothing_to_keep(context, show.unseen(context))
    return seed_ids, drafts


def _named(context: Context, prefixes: list[str]) -> tuple[list[str], list[Check]]:
    checks = show.waiting_checks(context.project)
    known = [*_waiting(context), *checks]
    ids = dict.fromkeys(_whole_id(prefix, known) for prefix in prefixes)
    return [one for one in ids if one not in checks], [checks[one] for one in ids if one in checks]


def _whole_id(prefix: str, known: list[str]) -> str:
    if prefix in known:
        return prefix
    if not any(one.startswith(prefix) for one in known):
        raise ReflectdError(
            f"{prefix!r} is not `private`, `user` or the id of a proposal or of a check that is off"
        )
    return records.match_id("seed", prefix, known)


def _nothing_to_keep(context: Context, unseen: Offers) -> ReflectdError:
    if told := show.lines(context, unseen):
        show.mark_shown(context, unseen)
        return ReflectdError(f"nothing was kept, for you had not seen this yet: {'; '.join(told)}")
    project = context.project
    session = context.caller.session
    cause = "nothing was proposed here"
    if seen.in_session(project, session).last_shown or shown.load(project, session).last:
        cause = "what was last proposed is settled"
    if waiting := _waiting(context):
        cause += f"; Ctrl-G has {display.count(len(waiting), 'proposal')}"
    if drafts := show.waiting_checks(project):
        cause += f"; `reflectd check list` has {display.count(len(drafts), 'check')} to approve"
    return ReflectdError(cause)


def _accept(context: Context, seed_ids: list[str], scope: Scope | None) -> list[Remembered]:
    kept: list[Remembered] = []
    for one in seed_ids:
        try:
            kept.append(
                accepting.accept(
                    context, storage.proposals_of(context.project).get(one), scope=scope
                )
            )
        except ReflectdError as error:
            written = "".join(f"kept “{done.rule.text}”; " for done in kept)
            raise ReflectdError(f"{written}proposal {one} still waits: {error}") from None
    return kept
