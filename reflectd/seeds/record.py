"""What a seed holds."""

import os
import re
import unicodedata
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal, Self

from pydantic import AwareDatetime, Field

from reflectd import hosts
from reflectd.seeds.card import Card
from reflectd.store.records import Model, Record, digest, now
from reflectd.system.errors import ReflectdError

Kind = Literal["observation", "learning", "proposal"]
Lens = Literal["engineering", "product", "process"]
Scope = Literal["project", "private", "user"]
ID = r"[A-Za-z0-9_-]{1,63}"


class Anchor(Model):
    path: str
    start: int | None = None
    end: int | None = None
    prints: list[int] = Field(default_factory=list)
    """A checksum of each anchored line, or one of the whole file. Empty if it was not there."""


class Origin(Model):
    source: str = "hand"
    host: str = hosts.DEFAULT.name
    session: str = ""
    transcript: str = ""
    offset: int = 0
    """How long the transcript was when the seed was planted. A fork is cut there."""
    context_tokens: int = 0
    file: str = ""
    """For a learning adopted from a file, that file's path in the project."""

    @property
    def can_fork(self) -> bool:
        return os.path.isfile(self.transcript) and 0 < self.offset <= os.path.getsize(
            self.transcript
        )


class Expansion(Model):
    job: str
    at: AwareDatetime
    conclusion: str
    result: str


class Seed(Record):
    id: str = Field(default="", pattern=f"^({ID})?$")
    kind: Kind = "observation"
    title: str
    rationale: str = ""
    lens: Lens | None = None
    artifact: str = ""
    anchors: list[Anchor] = Field(default_factory=list)
    origin: Origin = Field(default_factory=Origin)
    created: AwareDatetime = Field(default_factory=now)
    renewed: AwareDatetime | None = None
    """Restoring a seed, or planting it again, makes it fresh."""
    archived: AwareDatetime | None = None
    outcome: str = ""
    expansions: list[Expansion] = Field(default_factory=list)
    mentioned: bool = False
    """The user has been told that a session edited an anchored file."""
    category: str = ""
    """Where a proposal's rule would go."""
    rule: str = ""
    """The rule that a proposal would replace, or that an observation would turn into a check."""
    scope: Scope = "project"
    """For whom a proposal's rule would hold."""
    paths: list[str] = Field(default_factory=list)
    """The globs that a proposal's rule would be loaded for. None means every file."""
    said: str = ""
    """The user's own words, from which a proposal was made."""
    lasting: bool = False
    """An observation that waits for a decision, and so never goes stale."""

    @classmethod
    def load(cls, path: Path) -> Self:
        """The file's name is the id, so that a copy made by hand is a seed of its own."""
        if not re.fullmatch(ID, path.stem):
            raise ReflectdError(f"{path} is no seed's name; use only letters, digits, - and _")
        seed = super().load(path)
        seed.id = path.stem
        if "created" not in seed.model_fields_set:
            seed.created = datetime.fromtimestamp(path.stat().st_mtime, UTC)
        return seed

    @property
    def card(self) -> Card:
        return Card(
            id=self.id,
            kind=self.kind,
            title=self.title.strip(),
            rationale=self.rationale.strip(),
            tended=(self.renewed or self.created).timestamp(),
            archived=self.archived is not None,
            expansions=len(self.expansions),
            watched=[] if self.mentioned else [anchor.path for anchor in self.anchors],
            # A learning, a proposal or a broken rule waits for a decision, however long that takes.
            can_go_stale=self.kind == "observation" and not (self.lasting or self.rule),
        )


def identity(kind: str, title: str) -> str:
    """The same seed planted twice gets the same id, and so the same file."""
    plain = " ".join(unicodedata.normalize("NFKC", title).casefold().split())
    return digest(f"{kind} {plain.rstrip('.!。')}")[:10]
