"""Saving a rules file, unless that could lose something."""

import os

from reflectd.rules import hazards
from reflectd.rules.ledger import Splice
from reflectd.rules.own_file import OWN_NAME
from reflectd.rules.sources import Source
from reflectd.system import files, limits
from reflectd.system.errors import ReflectdError
from reflectd.text import front_matter


def checked(source: Source) -> Source:
    if source.error:
        raise ReflectdError(source.error)
    if line := hazards.conflict_line(source.text):
        raise ReflectdError(
            f"{source.path}, line {line}: a merge conflict is not resolved yet, and a rule "
            "written now could be dropped with one side; resolve it first"
        )
    return source


def planned(source: Source) -> Splice:
    """A file that reflectd made goes with its last rule."""
    if len(source.text.encode()) > limits.FILE_BYTES:
        raise ReflectdError(f"{source.path} would pass the limit of {limits.FILE_BYTES:,} bytes")
    body = source.text[len(front_matter.head_of(source.text)) :]
    is_bare = all(line.startswith("##") for line in files.plain(body).splitlines() if line.strip())
    if is_bare and source.path.name.startswith(OWN_NAME) and not os.path.islink(source.path):
        source.text = ""
    return Splice.between(source.saved, source.text, source.path)


def in_safe_order(sources: list[Source]) -> list[Source]:
    """The files that lose text come last, so that a kill leaves a rule twice and never nowhere."""
    return sorted(sources, key=lambda source: len(source.text) < len(source.saved))


def save(source: Source) -> None:
    if files.read_exact(source.path) != source.saved:
        raise ReflectdError(f"{source.path} was saved by someone else just now; try again")
    if source.text or os.path.islink(source.path):
        files.write(source.path, source.text, source.mode)
    else:
        files.delete(source.path)
    source.saved = source.text
