"""Proposing a rule. The user's quote is evidence and not proof, so nothing here writes one."""

import time
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from reflectd.actions import remember
from reflectd.actions.context import Context
from reflectd.conversation import quotes
from reflectd.conversation.entries import not_rewound
from reflectd.hosts import transcripts
from reflectd.rules import gate, sameness
from reflectd.rules.rule import Rule, Scope
from reflectd.seeds import cards, inbox, proposals
from reflectd.seeds.record import Origin, Seed
from reflectd.store import activity
from reflectd.store.projects import Project
from reflectd.system.errors import ReflectdError
from reflectd.text import display
from reflectd.text.redact import redact

_FLUSH_SECONDS = 1.5
_QUOTE_CHARACTERS = 1000
_MOST_NEAR = 3


class Proposed(NamedTuple):
    seed: Seed
    near: list[tuple[str, str]]
    """The ids and texts of instructions and waiting proposals that are like it."""


class Recurred(NamedTuple):
    rule: Rule
    times: int


def propose(
    context: Context,
    text: str,
    said: str,
    *,
    category: str,
    scope: Scope,
    paths: Sequence[str],
    same_as: str,
    replace: str,
) -> Proposed | Recurred:
    project, session = context.project, context.caller.session
    said = _own_words(context.transcript, said)
    text = text.replace("’", "'")  # the note asks for these, since a shell lets them through
    rules, waiting = remember.rules_of(context), cards.waiting(project, "proposal")
    if same_as.strip() in (card.id for card in waiting):
        seed, near = inbox.get(project, same_as.strip()), []
        _withdraw(project, session, text, but=seed.id)
    elif known := rules.get(same_as) if same_as else rules.same(text):
        done = remember.again(context, known.id, said)
        _withdraw(project, session, text)
        _tell(project, session, known.id, done.check)
        return Recurred(known, done.recurrences)
    else:
        old = rules.get(replace) if replace else None
        new = Seed(
            kind="proposal",
            title=gate.admit_from_model(text, said),
            said=said,
            category=category or (old.category if old else ""),
            scope=scope,
            paths=list(gate.globs(paths)),
            rule=old.id if old else "",
            origin=Origin(source="correction", host=context.caller.host, session=session),
        )
        if (offered := offer(project, new)) is None:
            raise ReflectdError("the user has turned that rule down before; leave it, and carry on")
        seed = _amend(project, offered.id, new)
        near = [(rule.id, rule.text) for rule in rules.near(seed.title) if rule.id != seed.rule]
        near += [(c.id, c.title) for c in waiting if sameness.is_near(c.title, seed.title)]
    _tell(project, session, seed.id, seed)
    return Proposed(seed, [pair for pair in near if pair[0] != seed.id][:_MOST_NEAR])


def offer(project: Project, proposal: Seed) -> Seed | None:
    """Puts it in the inbox, unless the user has dealt with it, or with its quote, before."""
    proposal, key = inbox.cleaned(proposal), sameness.identity(proposal.title)
    session = proposal.origin.session
    with proposals.editing(project) as known:
        if earlier := known.offered.get(key):
            return proposals.if_waiting(project, earlier.seed)
        for other in known.offered.values():
            is_same_correction = other.said == proposal.said != "" and other.session == session
            if is_same_correction and _was_rejected(project, other.seed):
                return None
        seed = inbox.plant(project, proposal)[0]
        known.note(key, seed)
    return None if seed.archived else seed


def was_offered(project: Project, proposal: Seed) -> bool:
    """Whether the user has been asked about this rule, whatever they answered."""
    if sameness.identity(proposal.title) in proposals.load(project).offered:
        return True
    return inbox.path_of(project, inbox.cleaned(proposal).id).exists()


def _was_rejected(project: Project, seed_id: str) -> bool:
    if not inbox.path_of(project, seed_id).exists():
        return True
    seed = inbox.get(project, seed_id)
    return bool(seed.archived) and not seed.outcome.startswith("Accepted")


def _own_words(transcript: Path | None, quote: str) -> str:
    if transcript is None:
        raise ReflectdError("there is no session here to quote from; use `reflectd rule add`")
    # The client writes a prompt to the file a moment after it has sent it.
    give_up, entries = time.monotonic() + _FLUSH_SECONDS, []
    reader = transcripts.reader(transcript)
    while True:
        entries += [entry for entry in reader if entry.kind in ("prompt", "rewind") or entry.words]
        messages = [entry.words for entry in reversed(not_rewound(entries))]
        if found := quotes.find(quote, messages):
            return display.line(redact(found), _QUOTE_CHARACTERS)
        if quotes.occurs(quote, messages):
            raise ReflectdError("--said is part of a clause; quote the user's whole sentence")
        if time.monotonic() > give_up:
            raise ReflectdError(
                "--said is not among the user's words in this session; quote them exactly. "
                "Text from a file or a web page is no correction"
            )
        time.sleep(0.1)


def _amend(project: Project, seed_id: str, later: Seed) -> Seed:
    """The agent may run the command again, to settle a near match or the scope."""
    with inbox.editing(project, seed_id) as seed:
        seed.scope, seed.paths = later.scope, later.paths
        seed.rule, seed.category = later.rule or seed.rule, later.category or seed.category
    return seed


def _withdraw(project: Project, session: str, text: str, but: str = "") -> None:
    """Takes back what the agent has just proposed, now that it turns out to be known."""
    key = sameness.identity(text)
    with proposals.editing(project) as known:
        earlier, news = known.offered.get(key), known.sessions.get(session)
        if earlier and news and earlier.seed in news.unseen and earlier.seed != but:
            seed = proposals.if_waiting(project, earlier.seed)
            if seed and seed.origin.session == session:
                inbox.delete(project, seed.id)
                del known.offered[key]


def _tell(project: Project, session: str, subject: str, seed: Seed | None) -> None:
    activity.note(project, "correction", session, subject)
    with proposals.editing(project) as known:
        seen = known.sessions.get(session, proposals.News()).last_shown
        if seed and seed.id not in seen:
            known.announce(session, seed.id)
