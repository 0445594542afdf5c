"""The daemon's side of what register.ts is told."""

import json
from pathlib import Path

from reflectd.hosts.events import Event, Reply, Sight
from reflectd.text import display

LOOK = "ReflectdLook"
_LONGEST_LINE = 2000  # the client draws no more of one
_LONGEST_ECHO = 300
# Each reading of the bell costs the client about four milliseconds of CPU.
_BUSY_MS = 250
_IDLE_MS = 1000
_EMPTY_FOR_MS = 2000


def source() -> str:
    return Path(__file__).with_name("register.ts").read_text("utf-8")


def render_sight(sight: Sight) -> str:
    return json.dumps(
        {
            "bell": sight.bell,
            "rung": sight.rung,
            "pauseMs": _BUSY_MS if sight.status or sight.delivery else _IDLE_MS,
            "emptyForMs": _EMPTY_FOR_MS,
            "status": sight.status,
            "delivery": sight.delivery._asdict() if sight.delivery else None,
        }
    )


def render_answer(event: Event, reply: Reply) -> str:
    """The client signs the line, and does not leave the typed command on the screen.

    So a refusal repeats a short thought, and gives a draft or a long one back to the box.
    """
    said = [line.strip() for line in reply.to_user.removeprefix("reflectd: ").splitlines()]
    one_line = ""
    for line in filter(None, said):
        gap = " " if one_line.endswith((".", ":")) else " · "
        one_line = f"{one_line}{gap}{line}" if one_line else line
    has_own_words = event.command != "keep"  # that takes only ids
    typed = event.arguments.strip() if reply.refused and has_own_words else ""
    if typed and event.command != "enhance" and typed == display.line(typed, _LONGEST_ECHO):
        one_line += f" · you typed: {typed}"
        typed = ""
    lines = [one_line] if len(one_line) <= _LONGEST_LINE else said
    return json.dumps({"lines": lines, "giveBack": typed})
