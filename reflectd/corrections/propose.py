"""Proposing a rule. The user's quote is evidence and not proof, so nothing here writes one."""

from collections.abc import Sequence
from typing import NamedTuple

from reflectd.corrections import own_words, seen, storage
from reflectd.corrections.match import Known, Match, Near
from reflectd.corrections.record import Proposal
from reflectd.rules import gate, remember, sameness
from reflectd.rules.rule import Rule, Scope
from reflectd.rules.ruleset import RuleSet
from reflectd.seeds import plant
from reflectd.seeds.record import Origin
from reflectd.sessions.context import Context
from reflectd.store import activity
from reflectd.system.errors import ReflectdError

_TURNED_DOWN = "the user has turned that rule down before; leave it, and carry on"


class Correction(NamedTuple):
    """As the agent words it."""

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
    replaces_nothing: bool = False
    """What it was to replace no longer stands."""


class Recurred(NamedTuple):
    rule: Rule
    times: int


def propose(context: Context, given: Correction) -> Proposed | Recurred:
    context.require_recording()
    given = given._replace(
        said=own_words.find(context.transcript, given.said),
        text=given.text.replace("’", "'"),  # the note asks for these, for a shell lets them through
    )
    known = Known(remember.rules_of(context))
    same = _named(known.rules, given.same_as)
    if same.verdict == "rejected" and same.proposal:
        _withdraw(context, given.text, same.proposal.id)
        raise ReflectdError(_TURNED_DOWN)
    if same.verdict == "waiting" and same.proposal:
        _withdraw(context, given.text, same.proposal.id)
        _tell(context, same.proposal.id)
        return Proposed(same.proposal, [])
    if rule := same.rule or known.match(given.text).rule:
        return _count_again(context, rule, given)
    given = given._replace(text=gate.admit_from_model(given.text, given.said))
    if rule := known.match(given.text).rule:  # the gate may have taken a bullet off it
        return _count_again(context, rule, given)
    return _put_forward(context, known, given)


def by_hand(context: Context, new: Proposal) -> tuple[Proposal, bool]:
    """For `seed add --kind proposal`. Returns it, and whether it is new."""
    new.title = gate.admit(new.title)
    new.origin, turns = plant.origin_here(context)
    stored, is_new = storage.put(context.project, new, turns, as_worded=True)
    if session := context.caller.session:
        seen.announce(context.project, session, stored.id)
    return stored, is_new


def _named(rules: RuleSet, typed: str) -> Match:
    """What the id after --same-as or --replace stands for now."""
    if not typed:
        return Match("new")
    proposal = storage.last_in_line(rules.project, typed)
    if proposal is None:
        return Match("rule", rules.get(typed))
    if rule := rules.find(proposal.became) or rules.same(proposal.title):
        return Match("rule", rule)
    if proposal.state in ("waiting", "rejected"):
        return Match(proposal.state, proposal=proposal)
    return Match("past")


def _count_again(context: Context, rule: Rule, given: Correction) -> Recurred:
    session = context.caller.session
    done = remember.again(context, rule.id, given.said)
    _withdraw(context, given.text, rule.id)
    activity.note(context.project, "correction", session, rule.id)
    if done.check:
        seen.announce(context.project, session, done.check.id)
    return Recurred(rule, done.recurrences)


def _put_forward(context: Context, known: Known, given: Correction) -> Proposed:
    old = _named(known.rules, given.replace)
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
    proposal = _store(context, known.match(new.title, new.origin.session, new.said), new)
    if earlier and earlier.id != proposal.id:
        _supersede(context, earlier, proposal)
        known.proposals = [one for one in known.proposals if one.id != earlier.id]
    _tell(context, proposal.id)
    return Proposed(proposal, known.near(proposal), old.verdict in ("past", "rejected"))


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
        seen.show_again(context.project, stored.id)
    return stored


def _supersede(context: Context, old: Proposal, new: Proposal) -> None:
    if not _withdraw(context, old.title, new.id):
        with storage.proposals_of(context.project).editing(old.id) as stored:
            stored.settle("replaced", new.id, "Replaced by a later proposal")


def _withdraw(context: Context, text: str, in_favour_of: str) -> bool:
    """Takes back what this session's agent has proposed, if the user has not seen it yet."""
    session = context.caller.session
    unseen = seen.in_session(context.project, session).unseen
    shelf = storage.proposals_of(context.project)
    with shelf.changing() as changed:
        for proposal in filter(None, map(shelf.find, unseen)):
            is_its_own = proposal.origin.session == session and not proposal.renewed
            is_meant = proposal.id != in_favour_of and proposal.says(sameness.identity(text))
            if is_its_own and is_meant and proposal.state == "waiting":
                proposal.settle("withdrawn", in_favour_of)
                changed[proposal.id] = proposal.remains()
    return bool(changed)


def _tell(context: Context, proposal_id: str) -> None:
    activity.note(context.project, "correction", context.caller.session, proposal_id)
    seen.announce(context.project, context.caller.session, proposal_id)
