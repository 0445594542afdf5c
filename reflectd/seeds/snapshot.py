"""The turns that led to a seed. They are kept beside it, so that listing seeds stays quick."""

from collections.abc import Iterable
from pathlib import Path

from pydantic import Field

from reflectd.conversation.entries import Entry, not_rewound
from reflectd.hosts import excluded_work, transcripts
from reflectd.seeds.record import Origin
from reflectd.store.projects import Project
from reflectd.store.records import Model, Record
from reflectd.text import display
from reflectd.text.redact import redact

MOST_TURNS = 20
_TAIL_BYTES = 8 * 2**20
_WIDTH = 2000


class Turn(Model):
    user: str
    agent: str = ""


class Snapshot(Record):
    turns: list[Turn] = Field(default_factory=list)

    def last(self, depth: int | str) -> list[Turn]:
        """`depth` is `agents.context`. Where a fork was wanted, every turn helps."""
        if isinstance(depth, str):
            return self.turns
        return self.turns[-depth:] if depth else []


def path_of(project: Project, seed_id: str) -> Path:
    return project.data / "snapshots" / f"{seed_id}.json"


def load(project: Project, seed_id: str) -> Snapshot:
    return Snapshot.load_or_new(path_of(project, seed_id))


def take(source: str, session: str, path: Path | None) -> tuple[Origin, Snapshot]:
    origin = Origin(source=source, session=session)
    if path is None or not path.is_file():
        return origin, Snapshot()
    reader = transcripts.tail(path, _TAIL_BYTES)
    entries = not_rewound(excluded_work.withheld(reader))
    origin.host = transcripts.host_of(path).name
    origin.transcript = str(path)
    origin.offset = reader.offset
    origin.context_tokens = next((e.context_tokens for e in entries[::-1] if e.context_tokens), 0)
    turns = [
        Turn(user=display.clip(redact(user), _WIDTH), agent=_end_of(redact("\n".join(agent))))
        for user, agent in _turns(entries)[-MOST_TURNS:]
    ]
    return origin, Snapshot(turns=turns)


def _turns(entries: Iterable[Entry]) -> list[tuple[str, list[str]]]:
    turns: list[tuple[str, list[str]]] = []
    for entry in entries:
        if entry.words and entry.kind != "choice" and not entry.is_reflection:
            turns.append((entry.text, []))
        elif entry.kind == "answer" and entry.text and turns:
            turns[-1][1].append(entry.text)
    return turns


def _end_of(answer: str) -> str:
    """An agent's conclusion comes last."""
    return answer if len(answer) <= _WIDTH else "…" + answer[-_WIDTH:]
