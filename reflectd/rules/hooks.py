"""The parts of a reply that send the rules that no loaded file carries, or say what was not."""

from functools import partial
from pathlib import Path

from reflectd.rules import health, ledger, note, ruleset
from reflectd.rules.note import Note
from reflectd.sessions import once
from reflectd.sessions.hook_call import NOTHING, HookCall, Part
from reflectd.system.errors import ReflectdError

_MISSED = "this session missed its start note, and so some of your rules; /clear sends them"


def start_note(call: HookCall) -> Part:
    written = _note(call)
    call.has_rules = bool(written.text)
    call.session.lacks_note = True
    return Part(
        written.text,
        written.problems if call.event.attended else (),
        when_heard=partial(_note_was_heard, call, written),
        afterwards=None if call.pause else partial(_settle, call),
    )


def subagent_note(call: HookCall) -> Part:
    text = _note(call).text
    call.has_rules = bool(text)
    return Part(text)


def missed_note(call: HookCall) -> Part:
    """Only a start can carry the note without costing a request."""
    if not call.session.lacks_note:
        return NOTHING

    def told() -> None:
        call.session.lacks_note = False

    return Part(to_user=[_MISSED] if _note(call).text else (), when_heard=told)


def unsent(call: HookCall) -> Part:
    """With the rules that git took, which a start finds out only after its reply."""
    try:
        taken = health.taken(ledger.load(call.project))
    except ReflectdError:  # `status` names a ledger that does not parse
        taken = []
    return once.ever([*call.session.unsent_rules, *taken], about=call.project.id)


def _note(call: HookCall) -> Note:
    return note.write(call.project, call.config, call.host, Path(call.session.cwd), call.env)


def _note_was_heard(call: HookCall, written: Note) -> None:
    call.session.lacks_note = False
    if call.event.attended and written.rules:
        call.session.unsent_rules = health.unsent(written.rules)


def _settle(call: HookCall) -> None:
    ruleset.settle(call.project, call.config, Path(call.session.cwd), call.env)
