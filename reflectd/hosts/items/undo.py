"""What it takes to give one of the user's files back, byte for byte."""

from pydantic import Field

from reflectd.store.records import Model


class Member(Model):
    """A place in a JSON file that reflectd filled."""

    keys: list[str]
    was: str = ""
    """What stood there, as it was written. Empty if nothing did."""


class Entry(Member):
    """An item that reflectd put into the array at `keys`."""

    value: str


class Undo(Model):
    is_new: bool = False
    """The file was not there."""
    blank: str | None = None
    """What a JSON file held, if that was no setting at all."""
    containers: list[Member] = Field(default_factory=list)
    """The objects and arrays that were missing, null or empty."""
    values: list[Member] = Field(default_factory=list)
    entries: list[Entry] = Field(default_factory=list)
    lacked_line_end: bool = False
    """The last line of a text file had none."""


def find(members: list[Member], keys: list[str]) -> Member | None:
    return next((member for member in members if member.keys == keys), None)


def note(members: list[Member], keys: list[str], was: str | None) -> None:
    """A later install replaces what an earlier one noted of the same place."""
    members[:] = [member for member in members if member.keys != keys]
    members.append(Member(keys=keys, was=was or ""))
