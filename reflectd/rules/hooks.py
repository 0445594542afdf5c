"""The parts of a reply that send the rules that no loaded file carries, or say what was not."""

from contextlib import suppress
from functools import partial
from pathlib import Path

from reflectd.rules import health, ledger, note, ruleset
from reflectd.rules.ledger import Ledger
from reflectd.rules.note import Note
from reflectd.sessions import once
from reflectd.sessions.hook_call import NOTHING, HookCall, Part
from reflectd.system.errors import ReflectdError

_MISSED = "this session missed its start note, and so some of your rules; /clear sends them"


def start_note(call: HookCall) -> Part:
    written = _note(call)
    call.has_rules = bool(written.text)
    call.session.lacks_note = True
    settle = None if call.pause else partial(_settle, call)
    if not call.event.attended:
        return Part(written.text, when_heard=partial(_note_was_heard, call), afterwards=settle)
    news = _news(call, written.rules.ledger, []) if written.rules else NOTHING

    def heard() -> None:
        _note_was_heard(call)
        if news.when_heard:
            news.when_heard()
        if written.rules:
            call.session.unsent_rules = health.unsent(written.rules)

    to_user = [*written.problems, *news.to_user]
    return Part(written.text, to_user, when_heard=heard, afterwards=settle)


def subagent_note(call: HookCall) -> Part:
    text = _note(call).text
    call.has_rules = bool(text)
    return Part(text)


def missed_note(call: HookCall) -> Part:
    """Only a start can carry the note without costing a request."""
    if not call.session.lacks_note:
        return NOTHING
    to_user = [_MISSED] if _note(call).text else []
    return Part(to_user=to_user, when_heard=partial(_note_was_heard, call))


def unsent(call: HookCall) -> Part:
    """With the rules that git took, of which a start may learn only after its reply."""
    try:
        known = ledger.load(call.project)
    except ReflectdError:  # `status` names a ledger that does not parse
        known = Ledger()
    return _news(call, known, call.session.unsent_rules)


def catch_up(call: HookCall) -> Part:
    """So that the next start need not guess at what git did in this session."""
    return Part(afterwards=partial(_settle_if_due, call))


def _news(call: HookCall, known: Ledger, lines: list[str]) -> Part:
    parts = [once.ever(lines, about=call.project.id)]
    for alarm in health.alarms(known):
        parts.append(once.ever([alarm.line], about=f"{call.project.id} {alarm.occasion}"))

    def heard() -> None:
        for part in parts:
            if part.when_heard:
                part.when_heard()

    return Part(to_user=[line for part in parts for line in part.to_user], when_heard=heard)


def _note(call: HookCall) -> Note:
    return note.write(call.project, call.config, call.host, Path(call.session.cwd), call.env)


def _note_was_heard(call: HookCall) -> None:
    call.session.lacks_note = False


def _settle_if_due(call: HookCall) -> None:
    with suppress(ReflectdError):  # `status` names a ledger that does not parse
        if ruleset.is_unsettled(call.project):
            _settle(call)


def _settle(call: HookCall) -> None:
    ruleset.settle(call.project, call.config, Path(call.session.cwd), call.env)
