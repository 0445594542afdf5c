"""The corrections that the client's auto memory has kept."""

import re
from collections.abc import Iterator
from pathlib import Path

from reflectd.hosts.claude import home
from reflectd.hosts.instructions import Memory, text_of
from reflectd.system import files
from reflectd.text import front_matter

_IS_FEEDBACK = re.compile(r"""(?im)(?:^[ \t]*+|[{,] ?)type: *+["']?feedback\b""")
_DESCRIPTION = re.compile(r"(?im)^description: *+[>|]?-?(.*(?:\n[ \t]++\S.*)*)")


def corrections(folder: Path) -> Iterator[Memory]:
    for path in sorted((home.folder() / "projects" / home.slug(folder) / "memory").glob("*.md")):
        text = files.plain(text_of(path)).lstrip()
        head = front_matter.head_of(text)
        if _IS_FEEDBACK.search(head):
            yield Memory(path, _description(head), text[len(head) :].strip())


def _description(head: str) -> str:
    match = _DESCRIPTION.search(head)
    return match[1].strip().strip("\"'") if match else ""
