"""Proposing a rule. The user's quote is evidence and not proof, so nothing here writes one."""

import time
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from reflectd.conversation import quotes
from reflectd.conversation.entries import not_rewound
from reflectd.corrections import offer_rule, proposals
from reflectd.hosts import excluded_work, transcripts
from reflectd.rules import gate, remember, sameness
from reflectd.rules.rule import Rule, Scope
from reflectd.rules.ruleset import RuleSet
from reflectd.seeds import cards, inbox
from reflectd.seeds.record import Origin, Seed
from reflectd.sessions.context import Context
from reflectd.store import activity
from reflectd.store.projects import Project
from reflectd.system.errors import ReflectdError
from reflectd.text import display
from reflectd.text.redact import redact

_FLUSH_SECONDS = 1.5
_QUOTE_CHARACTERS = 1000
_MOST_NEAR = 4
_TURNED_DOWN = "the user has turned that rule down before; leave it, and carry on"


class Proposed(NamedTuple):
    seed: Seed
    near: list[tuple[str, str]]
    """The ids and texts of instructions and proposals that are like it."""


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
    context.require_recording()
    said = _own_words(context.transcript, said)
    text = text.replace("’", "'")  # the note asks for these, since a shell lets them through
    rules = remember.rules_of(context)
    waiting = {card.id: card.title for card in cards.waiting(project, "proposal")}
    offered = {each.seed for each in proposals.load(project).offered.values()}
    replace = "" if replace in offered and replace not in waiting else replace  # settled already
    if same_as in waiting or same_as in offered:
        if sameness.identity(text) != sameness.identity(waiting.get(same_as, "")):
            offer_rule.withdraw(project, session, text)
        if same_as not in waiting:
            raise ReflectdError(_TURNED_DOWN)
        _tell(project, session, same_as, same_as)
        return Proposed(inbox.get(project, same_as), [])
    if known := rules.get(same_as) if same_as else rules.same(text):
        done = remember.again(context, known.id, said)
        offer_rule.withdraw(project, session, text)
        _tell(project, session, known.id, done.check.id if done.check else "")
        return Recurred(known, done.recurrences)

    earlier = inbox.get(project, replace) if replace in waiting else None
    new = Seed(
        kind="proposal",
        title=gate.admit_from_model(text, said),
        said=said,
        category=category,
        scope=scope,
        paths=list(gate.globs(paths)),
        rule=earlier.rule if earlier else rules.get(replace).id if replace else "",
        origin=Origin(source="correction", host=context.caller.host, session=session),
    )
    was_a_rule = rules.was_dropped(sameness.identity(new.title))
    if (seed := offer_rule.offer(project, new, was_a_rule=was_a_rule)) is None:
        raise ReflectdError(_TURNED_DOWN)
    if earlier and earlier.id != seed.id:
        offer_rule.supersede(project, session, earlier)
    seed = _amend(project, seed, new)
    _tell(project, session, seed.id, seed.id)
    return Proposed(seed, _near(rules, seed))


def _near(rules: RuleSet, seed: Seed) -> list[tuple[str, str]]:
    near = [(rule.id, rule.text) for rule in rules.near(seed.title) if rule.id != seed.rule]
    for card in cards.waiting(rules.project, "proposal"):
        if card.id != seed.id and sameness.is_near(card.title, seed.title):
            near.append((card.id, f"(proposed) {card.title}"))
    rejected = offer_rule.rejected_like(rules.project, seed.title)
    return [*near, *((each.seed, f"(turned down) {each.text}") for each in rejected)][:_MOST_NEAR]


def _own_words(transcript: Path | None, quote: str) -> str:
    if transcript is None:
        raise ReflectdError("there is no session here to quote from; use `reflectd rule add`")
    # The client writes a prompt to the file a moment after it has sent it.
    give_up, entries = time.monotonic() + _FLUSH_SECONDS, []
    reader = transcripts.reader(transcript)
    while True:
        new = excluded_work.withheld(reader)
        entries += [entry for entry in new if entry.kind in ("prompt", "rewind") or entry.words]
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


def _amend(project: Project, seed: Seed, later: Seed) -> Seed:
    """The agent may run the command again, to settle a near match or the scope."""
    terms = (later.scope, later.paths, later.rule or seed.rule, later.category or seed.category)
    if terms == (seed.scope, seed.paths, seed.rule, seed.category):
        return seed
    with proposals.editing(project) as known, inbox.editing(project, seed.id) as seed:
        seed.scope, seed.paths, seed.rule, seed.category = terms
        known.show_again(seed.id)
    return seed


def _tell(project: Project, session: str, subject: str, seed_id: str) -> None:
    activity.note(project, "correction", session, subject)
    with proposals.editing(project) as known:
        if seed_id and seed_id not in known.sessions.get(session, proposals.News()).last_shown:
            known.announce(session, seed_id)
