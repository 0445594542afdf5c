"""Keeping a session's tally up with its transcript."""

import time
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
    new = _read(session)
    # After a quick answer, the hook can get here before the prompt is in the file.
    while turn not in ("", session.prompt_id) and time.monotonic() < give_up:
        if any(e.turn == turn or (e.kind == "prompt" and not e.turn) for e in new):
            break
        time.sleep(0.02)
        new += _read(session)
    session.prompt_id = turn
    for entry in new:
        session.tally = session.tally.after(entry)
    done = {entry.call_id for entry in new if entry.kind == "result" and not entry.failed}
    return [entry for entry in new if entry.is_edit and entry.call_id in done]


def _read(session: Session) -> list[Entry]:
    path = Path(session.transcript)
    if not path.is_file():
        return []
    since = session.counts_from
    size = path.stat().st_size
    if _was_cut_back(session, path, size):  # the count starts again from what the file still holds
        session.offset = 0
        session.recent_rows = []
        session.tally = dice.RESET if session.nudged_at else dice.Tally()
        since = session.nudged_at or since
    start = max(session.offset, size - _CATCH_UP_BYTES)
    reader = transcripts.reader(path, start, session.recent_rows, since)
    new = list(reader)
    session.offset = reader.offset
    session.fingerprint = fingerprint(path, reader.offset)
    session.recent_rows = list(reader.seen)[-_REMEMBERED_ROWS:]
    return new


def _was_cut_back(session: Session, path: Path, size: int) -> bool:
    if size < session.offset:
        return True
    if session.fingerprint is None:
        return False
    return session.fingerprint != fingerprint(path, session.offset)
