"""Proposing a rule. The user's quote is evidence and not proof, so nothing here writes one."""

from collections.abc import Sequence
from typing import NamedTuple

from reflectd.checks import trying
from reflectd.checks.catalog import Check
from reflectd.checks.trying import OnTheSlip
from reflectd.corrections import its_checks, named, own_words, seen, storage, withdraw
from reflectd.corrections.match import Known, Match, Near
from reflectd.corrections.own_words import Said
from reflectd.corrections.record import Proposal
from reflectd.rules import gate, remember
from reflectd.rules.rule import Rule, Scope
from reflectd.seeds import plant
from reflectd.seeds.record import Origin
from reflectd.sessions.context import Context
from reflectd.store import activity
from reflectd.system.errors import ReflectdError

_TURNED_DOWN = "the user has turned that rule down before; leave it, and carry on"


class Reported(NamedTuple):
    """A correction, as the agent words it."""

    text: str
    said: str
    category: str
    scope: Scope
    paths: Sequence[str]
    same_as: str
    replace: str


class Proposed(NamedTuple):
    proposal: Proposal
    near: list[Near]
    similar: list[str]
    drafts: list[Check]
    """Those that wait with it already."""
    outdated: list[Check]
    replaces_nothing: bool = False
    """What it was to replace no longer stands."""
    unmatched: str = ""
    """The words after --same-as or --replace, if they fit no one instruction."""


class Recurred(NamedTuple):
    rule: Rule
    times: int
    near: list[Near]
    checks: list[tuple[Check, OnTheSlip]]
    """The rule's own, and how each that is on judges the turn that was corrected."""
    withdrawn: Proposal | None


def propose(context: Context, given: Reported) -> Proposed | Recurred:
    context.require_recording()
    said = own_words.find(context.transcript, given.said)
    # The note asks for these apostrophes, for a shell lets them through.
    given = given._replace(said=said.text, text=given.text.replace("’", "'"))
    known = Known(remember.rules_of(context))
    same = named.find(known, given.same_as)
    if same.proposal:
        _withdraw(context, known, given, said, (same.proposal.id, same.proposal.title))
        if same.verdict == "rejected":
            raise ReflectdError(_TURNED_DOWN)
        return _told(context, known, same.proposal, said)
    if rule := same.rule or known.match(given.text).rule:
        return _count_again(context, known, rule, given, said)
    given = given._replace(text=gate.admit_from_model(given.text, given.said))
    if rule := known.match(given.text).rule:  # the gate may have taken a bullet off it
        return _count_again(context, known, rule, given, said)
    old = named.find(known, given.replace)
    proposal = _put_forward(context, known, given, old)
    names_nothing = same.verdict == old.verdict == "new"
    unmatched = (given.same_as or given.replace) if names_nothing else ""
    done = _told(context, known, proposal, said, unmatched)
    return done._replace(replaces_nothing=old.verdict in ("past", "rejected"))


def by_hand(context: Context, new: Proposal) -> tuple[Proposal, bool]:
    """For `seed add --kind proposal`. Returns it, and whether it is new."""
    new.title = gate.admit(new.title)
    new.origin, turns = plant.origin_here(context)
    stored, is_new = storage.put(context.project, new, turns, as_worded=True)
    if session := context.caller.session:
        seen.announce(context.project, session, stored.id)
    return stored, is_new


def _count_again(
    context: Context, known: Known, rule: Rule, given: Reported, said: Said
) -> Recurred:
    done = remember.again(context, rule.id, given.said)
    withdrawn = _withdraw(context, known, given, said, (rule.id, rule.text))
    _note(context, rule.id, said)
    if done.check:
        seen.announce(context.project, context.caller.session, done.check.id)
    checks = [
        (check, _as_enforced_on_the_slip(context, check, said))
        for check in its_checks.of_rule(known.rules, rule)
    ]
    near = known.nearest(given.text, given.said, but=())
    return Recurred(rule, done.recurrences, near, checks, withdrawn)


def _as_enforced_on_the_slip(context: Context, check: Check, said: Said) -> OnTheSlip:
    if check.approved is None:
        return OnTheSlip()
    enforced = check._replace(definition=check.approved, suspects=())
    return trying.on_the_slip(context, enforced, said.correction.turn)


def _put_forward(context: Context, known: Known, given: Reported, old: Match) -> Proposal:
    earlier = old.proposal if old.verdict == "waiting" else None
    new = Proposal(
        title=given.text,
        said=given.said,
        category=given.category,
        scope=given.scope,
        paths=list(gate.globs(given.paths)),
        origin=Origin(
            source="correction", host=context.caller.host, session=context.caller.session
        ),
    )
    if old.rule:
        new.rule = old.rule.id
    elif earlier:
        new.rule = earlier.rule
    new.take_scope_of(known.rules.find(new.rule) if new.rule else None)
    proposal = _store(context, known.match(new.title, new.origin.session, new.said), new)
    if earlier and earlier.id != proposal.id:
        withdraw.give_way(context, earlier, proposal.id)
        known.forget(earlier)
    return proposal


def _store(context: Context, match: Match, new: Proposal) -> Proposal:
    if match.verdict == "rejected":
        raise ReflectdError(_TURNED_DOWN)
    if match.verdict == "waiting" and match.proposal:
        return _amend(context, match.proposal, new)
    stored, _ = storage.put(context.project, new)
    seen.show_again(context.project, stored.id)
    return stored


def _amend(context: Context, proposal: Proposal, later: Proposal) -> Proposal:
    """The agent may run the command again, to settle a near match or the scope."""
    terms = {
        "scope": later.scope,
        "paths": later.paths,
        "rule": later.rule or proposal.rule,
        "category": later.category or proposal.category,
    }
    if all(getattr(proposal, key) == value for key, value in terms.items()):
        return proposal
    with storage.proposals_of(context.project).editing(proposal.id) as stored:
        for key, value in terms.items():
            setattr(stored, key, value)
        its_checks.follow(context.project, stored)
        seen.show_again(context.project, stored.id)
    return stored


def _withdraw(
    context: Context, known: Known, given: Reported, said: Said, repeated: tuple[str, str]
) -> Proposal | None:
    """`repeated` is the id and the sentence of what the correction has turned out to repeat."""
    its_id, sentence = repeated
    repeat = withdraw.Repeat(given.text, said, sentence, named.is_id(given.same_as))
    others = [one for one in known.proposals if one.id != its_id]
    if needless := withdraw.just_made(context, others, repeat):
        withdraw.give_way(context, needless, its_id)
        known.forget(needless)
    return needless


def _told(
    context: Context, known: Known, proposal: Proposal, said: Said, unmatched: str = ""
) -> Proposed:
    _note(context, proposal.id, said)
    seen.announce(context.project, context.caller.session, proposal.id)
    return Proposed(
        proposal,
        known.nearest(f"{proposal.title} {unmatched}", said.text, but=(proposal.id, proposal.rule)),
        known.similar(proposal),
        its_checks.waiting_with(context.project, proposal),
        its_checks.outdated_by(known.rules, proposal),
        unmatched=unmatched,
    )


def _note(context: Context, subject: str, said: Said) -> None:
    session = context.caller.session
    if seen.note_correction(context.project, session, subject, said.correction):
        activity.note(context.project, "correction", session, subject)
