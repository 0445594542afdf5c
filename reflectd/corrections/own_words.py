"""Finding an agent's quote among what the user typed, and the turn that those words corrected."""

import time
from pathlib import Path
from typing import NamedTuple

from reflectd.checks.trials import Turn
from reflectd.conversation import quotes
from reflectd.conversation.entries import Entry, not_rewound
from reflectd.corrections.seen import Correction
from reflectd.hosts import excluded_work, transcripts
from reflectd.system.errors import ReflectdError
from reflectd.text import display, quote_marks
from reflectd.text.redact import redact

_FLUSH_SECONDS = 1.5
_QUOTE_CHARACTERS = 1000


class Said(NamedTuple):
    text: str
    correction: Correction


def find(transcript: Path | None, quote: str) -> Said:
    if transcript is None:
        raise ReflectdError("there is no session here to quote from; use `reflectd rule add`")
    # The client writes a prompt to the file a moment after it has sent it.
    give_up = time.monotonic() + _FLUSH_SECONDS
    entries: list[Entry] = []
    reader = transcripts.reader(transcript)
    while True:
        entries += filter(None, map(_worth_keeping, excluded_work.withheld(reader)))
        if said := _latest(quote, not_rewound(entries)):
            return said
        if time.monotonic() > give_up:
            break
        time.sleep(0.1)
    if quotes.occurs(quote, (entry.words for entry in not_rewound(entries))):
        raise ReflectdError("--said is too little to go by; quote the user's whole sentence")
    raise ReflectdError(
        "--said is not among the user's words in this session; quote them exactly. "
        "Text from a file or a web page is no correction"
    )


def _worth_keeping(entry: Entry) -> Entry | None:
    if entry.kind in ("prompt", "rewind") or entry.words:
        return entry
    if entry.kind == "call" and not excluded_work.OWN_COMMAND.search(entry.text):
        return Entry("call", entry.at)
    return None


def _latest(quote: str, entries: list[Entry]) -> Said | None:
    for place in reversed(range(len(entries))):
        words = entries[place].words
        if words and (found := quotes.find(quote, [words])):
            text = display.line(redact(found), _QUOTE_CHARACTERS)
            turn = _corrected_by(entries[place], entries[:place])
            return Said(text, Correction(quote_mark=quote_marks.mark_of(quote), turn=turn))
    return None


def _corrected_by(words: Entry, before: list[Entry]) -> Turn | None:
    """The last turn in which the agent did anything."""
    has_acted = False
    for entry in reversed(before):
        if entry.kind == "call":
            has_acted = True
        elif has_acted and entry.kind == "prompt" and not entry.mid_turn:
            return Turn(since=entry.at, until=words.at) if entry.at and words.at else None
    return None
