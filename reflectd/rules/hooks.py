"""The parts of a reply that send the rules that no loaded file carries, or say what was not."""

from functools import partial
from pathlib import Path

from reflectd.rules import health, reach, ruleset
from reflectd.sessions import once
from reflectd.sessions.hook_call import NOTHING, HookCall, Part

_MISSED = "this session missed its start note, and so some of your rules; /clear sends them"


def start_note(call: HookCall) -> Part:
    problems: list[str] = []
    note = _note(call, problems)
    call.has_rules = bool(note)
    call.session.lacks_note = True
    return Part(
        note,
        problems if call.event.attended else (),
        when_heard=partial(_note_was_heard, call),
        afterwards=None if call.pause else partial(_settle, call),
    )


def subagent_note(call: HookCall) -> Part:
    note = _note(call)
    call.has_rules = bool(note)
    return Part(note)


def missed_note(call: HookCall) -> Part:
    """Only a start can carry the note without costing a request."""
    if not call.session.lacks_note:
        return NOTHING

    def note() -> None:
        call.session.lacks_note = False

    return Part(to_user=[_MISSED] if _note(call) else (), when_heard=note)


def unsent(call: HookCall) -> Part:
    return once.ever(call.session.unsent_rules, about=call.project.id)


def _note(call: HookCall, problems: list[str] | None = None) -> str:
    return reach.note(call.project, call.config, call.host, call.session.cwd, call.env, problems)


def _note_was_heard(call: HookCall) -> None:
    call.session.lacks_note = False
    if call.event.attended:
        rules = ruleset.peek(call.project, call.config, Path(call.session.cwd), call.env)
        call.session.unsent_rules = health.unsent(rules)


def _settle(call: HookCall) -> None:
    ruleset.read(call.project, call.config, Path(call.session.cwd), strict=False, env=call.env)
