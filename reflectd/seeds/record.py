"""What a seed holds."""

import os
import re
import unicodedata
from datetime import UTC, datetime
from pathlib import Path
from typing import ClassVar, Literal, NamedTuple, Self

from pydantic import AwareDatetime, Field

from reflectd import hosts
from reflectd.store.layout import ID
from reflectd.store.records import Model, Record, digest, now
from reflectd.system.errors import ReflectdError
from reflectd.text.redact import redact

Kind = Literal["observation", "learning", "proposal"]
Lens = Literal["engineering", "product", "process"]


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
        if not os.path.isfile(self.transcript):
            return False
        return 0 < self.offset <= os.path.getsize(self.transcript)


class Expansion(Model):
    job: str
    at: AwareDatetime
    conclusion: str
    result: str


class Terms(NamedTuple):
    """What a seed that proposes a rule shows beyond any other."""

    state: str
    scope: str
    paths: list[str]
    category: str
    said: str


class Seed(Record):
    FOLDER: ClassVar[str] = "seeds"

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
    rule: str = ""
    """The rule that an observation would turn into a check, or that a proposal would replace."""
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

    @classmethod
    def admit_title(cls, title: str) -> str:
        """The title as it may be stored. Raises if it may not."""
        return title

    @property
    def tended(self) -> datetime:
        return self.renewed or self.created

    @property
    def age(self) -> float:
        """In seconds."""
        return (now() - self.tended).total_seconds()

    @property
    def can_go_stale(self) -> bool:
        """A learning, a proposal or a broken rule waits for a decision, however long that takes."""
        return self.kind == "observation" and not (self.lasting or self.rule)

    @property
    def gist(self) -> str:
        if self.rationale.startswith(self.title.rstrip("…")):
            return self.rationale
        return ": ".join(filter(None, (self.title, self.rationale)))

    @property
    def terms(self) -> Terms | None:
        return None

    @property
    def is_listed(self) -> bool:
        return True

    def archive(self, outcome: str = "") -> None:
        self.archived = self.archived or now()
        self.outcome = redact(outcome).strip() or self.outcome

    def restore(self) -> None:
        self.archived = None
        self.outcome = ""
        self.renewed = now()

    def attach(self, expansion: Expansion) -> None:
        """Once for each job, so that a delivery cut short by a crash can be repeated."""
        if all(known.job != expansion.job for known in self.expansions):
            self.expansions.append(expansion)

    def remains(self) -> Self | None:
        """What is kept of it when the user deletes it."""
        return None


def identity(kind: str, title: str) -> str:
    """The same seed planted twice gets the same id, and so the same file."""
    plain = " ".join(unicodedata.normalize("NFKC", title).casefold().split())
    return digest(f"{kind} {plain.rstrip('.!。')}")[:10]
