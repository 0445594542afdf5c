"""Showing the user a proposed rule at the turn's end, and keeping it at their word."""

from collections.abc import Sequence

from reflectd import hosts
from reflectd.actions import remember
from reflectd.actions.context import Context
from reflectd.actions.remember import Remembered
from reflectd.rules.rule import Scope
from reflectd.seeds import cards, inbox, proposals
from reflectd.seeds.record import Seed
from reflectd.store import notices, records
from reflectd.system.errors import ReflectdError
from reflectd.text import display

_SCOPES = {"project": "", "private": "private", "user": "for all projects"}


def lines(context: Context, seeds: list[Seed], *, by_id: bool = False) -> list[str]:
    """Each says all that keeping it would do, since that takes no further question."""
    invocation = hosts.named(context.caller.host).setup.invocation
    several = sum(seed.kind == "proposal" for seed in seeds) > 1
    told = []
    for seed in seeds:
        if seed.kind != "proposal":
            enforce = f"{invocation('enforce')} {seed.rule}"
            told.append(f"you had to repeat a rule again; {enforce} makes it a check")
            continue
        old = remember.rules_of(context).find(seed.rule) if seed.rule else None
        terms = [
            _SCOPES[seed.scope],
            ", ".join(seed.paths),
            f"replaces “{old.text}”" if old else "",
        ]
        aside = f" ({'; '.join(filter(None, terms))})" if any(terms) else ""
        keep = invocation("keep") + (f" {seed.id}" if by_id else f" [{seed.id}]" * several)
        told.append(display.line(f"proposed rule: “{seed.title}”{aside} → {keep}"))
    return told


def keep(context: Context, ids: Sequence[str], scope: Scope | None) -> list[Remembered]:
    """With no ids, the proposals last shown in this session."""
    project = context.project
    waiting = [card.id for card in cards.waiting(project, "proposal")]
    if ids:
        chosen = [_named(prefix.strip("[]"), waiting) for prefix in ids]
    else:
        shown = proposals.last_shown(project, context.caller.session)
        chosen = [seed_id for seed_id in shown if seed_id in waiting]
        if not chosen and (unseen := proposals.unseen(project, context.caller.session)):
            told = "; ".join(lines(context, unseen))
            proposals.mark_shown(project, context.caller.session, unseen, same_turn=False)
            raise ReflectdError(f"nothing was kept, for you had not seen this yet: {told}")
        if not chosen:
            cause = "what was last proposed is settled" if shown else "nothing was proposed here"
            others = f"; Ctrl-G has {display.count(len(waiting), 'proposal')}" if waiting else ""
            raise ReflectdError(cause + others)
    kept: list[Remembered] = []
    for one in chosen:
        try:
            kept.append(remember.accept(context, inbox.get(project, one), scope=scope))
        except ReflectdError as error:
            written = "".join(f"kept “{done.rule.text}”; " for done in kept)
            raise ReflectdError(f"{written}proposal {one} still waits: {error}") from None
    return kept


def pass_on_unseen(context: Context) -> None:
    """No turn ends after Esc, so a session may close with its proposal not yet shown."""
    project, session = context.project, context.caller.session
    if unseen := proposals.unseen(project, session):
        for line in lines(context, unseen, by_id=True):
            notices.post(project, line)
        proposals.mark_shown(project, session, unseen, same_turn=False)


def _named(prefix: str, waiting: list[str]) -> str:
    if not any(seed_id.startswith(prefix) for seed_id in waiting):
        raise ReflectdError(f"{prefix!r} is not `private`, `user` or a waiting proposal's id")
    return records.match_id("seed", prefix, waiting)
