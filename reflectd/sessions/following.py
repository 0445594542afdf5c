"""Keeping a session's tally up with its transcript."""

import time
from collections.abc import Iterator
from pathlib import Path

from reflectd.conversation.entries import Entry
from reflectd.conversation.reader import fingerprint
from reflectd.hosts import transcripts
from reflectd.sessions import dice
from reflectd.sessions.record import Session

_CATCH_UP_BYTES = 8 * 2**20
_REMEMBERED_ROWS = 200
_FLUSH_SECONDS = 0.3


def catch_up(session: Session, turn: str) -> list[Entry]:
    """Counts what is new, and returns the edits that succeeded."""
    give_up = time.monotonic() + _FLUSH_SECONDS
    has_prompt = turn in ("", session.prompt_id)
    edits = []
    done = set()
    while True:
        for entry in _read(session):
            session.tally = session.tally.after(entry)
            has_prompt |= entry.turn == turn or (entry.kind == "prompt" and not entry.turn)
            if entry.is_edit:
                edits.append(entry)
            elif entry.kind == "result" and not entry.failed:
                done.add(entry.call_id)
        if has_prompt or time.monotonic() > give_up:
            break
        time.sleep(0.02)  # after a quick answer, the hook can get here before the prompt's row
    session.prompt_id = turn
    return [entry for entry in edits if entry.call_id in done]


def _read(session: Session) -> Iterator[Entry]:
    path = Path(session.transcript)
    if not path.is_file():
        return
    since = session.counts_from
    size = path.stat().st_size
    if _was_cut_back(session, path, size):  # the count starts again from what the file still holds
        session.offset = 0
        session.recent_rows = []
        session.tally = dice.RESET if session.nudged_at else dice.Tally()
        since = session.nudged_at or since
    start = max(session.offset, size - _CATCH_UP_BYTES)
    reader = transcripts.reader(path, start, session.recent_rows, since)
    yield from reader
    session.offset = reader.offset
    session.fingerprint = fingerprint(path, reader.offset)
    session.recent_rows = list(reader.seen)[-_REMEMBERED_ROWS:]


def _was_cut_back(session: Session, path: Path, size: int) -> bool:
    if size < session.offset:
        return True
    if session.fingerprint is None:
        return False
    return session.fingerprint != fingerprint(path, session.offset)
