"""What a proposal holds. The `seed` commands and the menu show it among the seeds."""

from functools import lru_cache
from typing import Any, ClassVar, Literal, Self

from pydantic import Field

from reflectd.rules import gate, sameness
from reflectd.rules.rule import Rule, Scope
from reflectd.seeds.record import Origin, Seed, Terms
from reflectd.store import records
from reflectd.text import quote_marks

State = Literal[
    "waiting",
    "kept",  # the user said yes
    "rejected",  # the user archived or deleted it while it waited
    "replaced",  # a later proposal took its place
    "withdrawn",  # its agent took it back before the user had seen it
]


_spelling = lru_cache(maxsize=4096)(sameness.identity)


class Proposal(Seed):
    """A rule that waits for the user's yes. Its title is the rule's sentence."""

    FOLDER: ClassVar[str] = "proposals"

    kind: Literal["proposal"] = "proposal"
    state: State = "waiting"
    became: str = ""
    """The id of the rule that it was last kept as, or of what it has given way to."""
    category: str = ""
    scope: Scope = "project"
    paths: list[str] = Field(default_factory=list)
    """The globs that its rule would be loaded for. None means every file."""
    said: str = ""
    """The user's own words, from which it was made."""
    said_mark: str = ""
    """By this those words are known again, once they are deleted."""
    spellings: list[str] = Field(default_factory=list)
    """The hash of each wording in which it was proposed. The user may have edited it since."""
    checks: list[dict[str, Any]] = Field(default_factory=list)
    """While it is rejected: the keys of the drafts that had waited with it."""
    is_deleted: bool = False
    """Only its sentence and its state are left, so that a rejected rule does not come back."""

    @classmethod
    def admit_title(cls, title: str) -> str:
        return gate.admit(title)

    @property
    def terms(self) -> Terms:
        return Terms(self.state, self.scope, self.paths, self.category, self.said)

    @property
    def is_listed(self) -> bool:
        return not self.is_deleted

    @property
    def has_given_way(self) -> bool:
        return self.state in ("replaced", "withdrawn")

    @property
    def mark(self) -> str:
        return self.said_mark or quote_marks.mark_of(self.said)

    def says(self, spelling: str) -> bool:
        return spelling in self.spellings or spelling == _spelling(self.title)

    def take_scope_of(self, replaced: Rule | None) -> None:
        """As its rule would, so that the user is shown where that will hold."""
        if replaced and not replaced.by_hand and self.scope == "project":
            self.scope = replaced.scope

    def settle(self, state: State, became: str = "", outcome: str = "") -> None:
        self.state = state
        self.became = became
        super().archive(outcome)

    def archive(self, outcome: str = "") -> None:
        if self.state == "waiting":
            self.state = "rejected"
        super().archive(outcome)

    def restore(self) -> None:
        if self.has_given_way:
            self.became = ""
        self.state = "waiting"
        super().restore()

    def remains(self) -> Self:
        return type(self)(
            id=self.id,
            title="" if self.state == "withdrawn" else self.title,
            state="rejected" if self.state == "waiting" else self.state,
            became=self.became,
            said_mark=self.mark,
            spellings=self.spellings,
            origin=Origin(source=self.origin.source, session=self.origin.session),
            created=self.created,
            archived=self.archived or records.now(),
            is_deleted=True,
        )
