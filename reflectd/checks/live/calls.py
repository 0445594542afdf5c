"""Judging a call that is about to run, and remembering that. The hook never sees its result."""

import time
from typing import Literal, NamedTuple

from reflectd.checks import acts, judge
from reflectd.checks.acts import Acts
from reflectd.checks.book import Book
from reflectd.checks.judge import Hit, Verdict
from reflectd.checks.live import learning, memory
from reflectd.checks.live.record import Pending
from reflectd.checks.live.scene import Live
from reflectd.conversation.entries import Entry
from reflectd.store import records

STOPS_BEFORE_A_WAY_OUT = 2

Action = Literal[
    "pass",
    "stop",
    "ask",  # the user decides
    "waive",  # nobody can be asked, and the steps were at least tried
]


class Ruling(NamedTuple):
    action: Action
    acts: Acts
    verdict: Verdict
    hits: list[Hit]
    """Those that stand in the call's way."""
    reminders: list[Hit]
    """Those whose sentence comes with its result."""
    stops: int = 0
    """How often this same call has now been stopped."""
    can_ask: bool = False


def rule(live: Live, call: Entry, *, can_ask: bool) -> Ruling:
    """Raises `TooHard` for a call that cannot be judged in time."""
    live.subagent = call.subagent
    named = acts.named(live.book, call, live.roots)
    verdict = judge.on_call(live.book, call, named, live)
    reminders = [hit for hit in verdict.hits.values() if _remind(live, hit) == "after"]
    hits = [hit for hit in verdict.hits.values() if hit not in reminders]
    with memory.lock:
        for name in verdict.covered - verdict.hits.keys():
            if live.book.checks[name].definition.needs:
                live.state.forget_stops(name)
        if not hits:
            return Ruling("pass", named, verdict, [], reminders)
        stops = _count_stop(live, call, hits)
    action = _action(hits, stops, can_ask=can_ask)
    if action != "waive":
        reminders = []
    return Ruling(action, named, verdict, hits, reminders, stops, can_ask)


def _count_stop(live: Live, call: Entry, hits: list[Hit]) -> int:
    """A reminder and a missing edit stop a call only once, so they are no part of a repeat."""
    names = [hit.check for hit in hits if _is_lasting(live, hit)]
    same = records.digest(ascii((call.subagent, call.tool, call.text.split(), call.edits)))
    stops = live.state.count_stop(call.call_id, " ".join([*names, same]))
    return stops if names else 1


def _action(hits: list[Hit], stops: int, *, can_ask: bool) -> Action:
    if stops <= STOPS_BEFORE_A_WAY_OUT:
        return "stop"
    if can_ask:
        return "ask"
    return "waive" if all(hit.owed.were_tried for hit in hits) else "stop"


def _is_lasting(live: Live, hit: Hit) -> bool:
    definition = live.book.checks[hit.check].definition
    return bool(hit.owed.steps) or not (definition.has_needs or definition.remind)


def _remind(live: Live, hit: Hit) -> str:
    return live.book.checks[hit.check].definition.remind


def note_told(live: Live, ruling: Ruling) -> None:
    """Of what is said only once."""
    asking = (hit for hit in ruling.hits if hit.owed.edit)
    asked = {f"{hit.check} {hit.top}": live.last_run(hit.check, hit.top) for hit in asking}
    with memory.lock:
        live.state.asked |= asked
        told = [*ruling.hits, *ruling.reminders]
        live.state.reminded += [hit.check for hit in told if _remind(live, hit)]


def note_stopped(live: Live, ruling: Ruling) -> None:
    with memory.lock:
        for mark in ruling.verdict.stopped_steps:
            live.held.worktrees.note(mark, mark.moment(time.time(), 0))


def note_let_through(live: Live, call: Entry, ruling: Ruling) -> None:
    """A call that goes on to the user's dialog has been tried, whatever they say."""
    verdict = ruling.verdict
    now = time.time()
    with memory.lock:
        for hit in ruling.hits:
            live.state.forget_stops(hit.check)
        for mark in verdict.marks:
            if mark.kind == "tried":
                live.held.worktrees.note(mark, mark.moment(now, 0))
        if _does_its_result_matter(live.book, call, ruling):
            pending = Pending(
                session=live.session,
                host=live.host.name,
                transcript=live.transcript,
                subagent=call.subagent,
                digest=learning.digest(call),
                is_shell=call.action == "shell",
                has_an_inline_script=ruling.acts.has_an_inline_script,
                at=now,
                marks=[mark for mark in verdict.marks if mark.kind != "tried"],
                hits=list(verdict.hits),
            )
            live.held.worktrees.expect(call.call_id, pending)


def _does_its_result_matter(book: Book, call: Entry, ruling: Ruling) -> bool:
    if ruling.verdict.marks or ruling.reminders:
        return True
    if book.on_files and ruling.acts.has_an_inline_script:
        return True
    return call.action == "shell" and bool(book.watched)  # the host may record changes
