"""The things that a conversation is made of. Every host's transcript is read into these."""

from collections.abc import Iterable
from datetime import datetime
from typing import Literal, NamedTuple

Kind = Literal[
    "prompt",  # the user's turn
    "choice",  # the user's answer to a question that the agent put in a dialog
    "rejection",  # the user refused a call, and may have said why
    "interrupt",
    "answer",  # the agent's words
    "call",
    "result",
    "compaction",
    "rewind",  # the user went back, and so undid the last `undone` turns
    "aside",  # ends a wait and is no turn: `!cmd`, a notification, an answered dialog
    # Only a parser that reads subagents too yields these:
    "held",  # a hook continued the turn at its end
    "running",  # a command goes on in the background: its call's id if it has one yet, or its text
    "ended",  # such a command has ended, though its call had a result already
]
Action = Literal["shell", "edit", "read", "ask", "enter-plan", "offer-plan", "delegate", "other"]
_REFLECT = ("reflectd:reflect", "reflect")


class Edit(NamedTuple):
    """`old` becomes `new` in one file. With `whole`, `new` is all that the file will hold."""

    path: str
    old: str = ""
    new: str = ""
    whole: bool = False
    everywhere: bool = False
    cell: str = ""
    """The id of a notebook's cell, all of which `new` replaces."""
    creates: bool = False
    """The host has it as a new file."""


class Entry(NamedTuple):
    kind: Kind
    at: datetime | None = None
    text: str = ""
    """What was said, a shell call's command, a failure's output, or a rejection's reason."""
    action: Action | None = None
    tool: str = ""
    """The host's own name for a call. Only a check's `tool` is compared with it."""
    path: str = ""
    edits: tuple[Edit, ...] = ()
    """On a shell call's result: the changes that the host saw while it ran."""
    before: str | None = None
    """On an edit's result: what the file held, where the host recorded that."""
    call_id: str = ""
    failed: bool = False
    blocked: bool = False
    """A hook or a deny rule stopped the call. That is no correction by the user."""
    skill: str = ""
    mid_turn: bool = False
    subagent: str = ""
    cwd: str = ""
    context_tokens: int = 0
    turn: str = ""
    undone: int = 0
    branch: str = ""
    """On a call, where the host recorded it."""
    scripted: bool = False
    """On a prompt: it began a run that nobody attends."""

    @property
    def words(self) -> str:
        """The user's own words, and never anything that the agent read."""
        is_theirs = self.kind in ("prompt", "choice", "rejection") and not self.subagent
        return self.text if is_theirs else ""

    @property
    def is_reflection(self) -> bool:
        return self.skill in _REFLECT

    @property
    def is_edit(self) -> bool:
        return self.action == "edit"


def not_rewound(entries: Iterable[Entry]) -> list[Entry]:
    """The conversation as the agent remembers it. The undone turns still took time and ran."""
    kept: list[Entry] = []
    turns: list[int] = []
    for entry in entries:
        if entry.kind == "rewind":
            if undone := turns[-entry.undone :]:
                del kept[undone[0] :]
                del turns[-entry.undone :]
            continue
        if entry.kind == "prompt" and not entry.mid_turn:
            turns.append(len(kept))
        kept.append(entry)
    return kept
