"""The parts of a reply that draw learnings from a compaction, and carry them into a session."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from reflectd.learnings import adoption, learn
from reflectd.rules import ruleset
from reflectd.sessions.hook_call import NOTHING, HookCall, Part
from reflectd.store import notices
from reflectd.store.projects import Project
from reflectd.system.errors import ReflectdError
from reflectd.text import display, prompts

_PILE = 10
_LEAST_ROOM = 1000  # the user may have made the other prompts long
_QUICK_BYTES = 4 * 2**20
_DIGITS_OF_A_COUNT = 4


def carry_forward(call: HookCall) -> Part:
    learnings = adoption.learnings(call.project)
    if call.event.attended and len(learnings) >= _PILE:
        line = (
            f"{len(learnings)} learnings are waiting; /reflectd:learnings turns them into changes"
        )
        with suppress(ReflectdError, OSError):  # `status` names a file that does not parse
            notices.post(call.project, line, daily="pile")
    note = _note([seed.gist for seed in learnings], max(call.room, _LEAST_ROOM))
    return Part(call.take_room(note), afterwards=partial(adoption.sync, call.project))


def ask_the_summariser(call: HookCall) -> Part:
    return Part(prompts.render("prompts/compaction"))


def harvest(call: HookCall, proposed: Callable[[Project], list[str]]) -> Part:
    """`proposed` gives the rules that wait for a yes, which need no learning beside them."""
    transcript = Path(call.session.transcript)

    def keep() -> None:
        rules = ruleset.peek(call.project, call.config, Path(call.session.cwd), call.env)
        known = [rule.text for rule in rules.everything] + proposed(call.project)
        learn.harvest(call.project, known, call.event.summary, call.session.id, transcript)

    if transcript.is_file() and transcript.stat().st_size > _QUICK_BYTES:
        return Part(afterwards=keep)  # reading it all takes longer than a hook waits
    keep()
    return NOTHING


def _note(learnings: list[str], room: int) -> str:
    if not learnings:
        return ""
    written = partial(prompts.render, "prompts/carry-forward", total=len(learnings))
    frame = len(written(notes="", shown=0)) + _DIGITS_OF_A_COUNT
    lines = display.bullets(learnings, room - frame)
    return written(notes="\n".join(lines), shown=len(lines))
