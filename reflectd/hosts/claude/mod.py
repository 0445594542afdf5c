"""The daemon's side of what register.ts is told."""

import json
from pathlib import Path

from reflectd.hosts.events import Event, Reply, Sight

LOOK = "ReflectdLook"
_LONGEST_LINE = 2000  # the client draws no more of one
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
    """The client signs the line, and keeps the typed command neither on screen nor in history."""
    said = [line.strip() for line in reply.to_user.removeprefix("reflectd: ").splitlines()]
    one_line = ""
    for line in filter(None, said):
        gap = " " if one_line.endswith((".", ":")) else " · "
        one_line = f"{one_line}{gap}{line}" if one_line else line
    typed = f"/reflectd:{event.command} {event.arguments}"
    return json.dumps(
        {
            "lines": [one_line] if len(one_line) <= _LONGEST_LINE else said,
            "giveBack": typed if reply.refused and event.arguments.strip() else "",
        }
    )
