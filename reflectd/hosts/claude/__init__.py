"""Claude Code."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:  # holds each part to its protocol
    from reflectd.hosts.claude import events, transcripts
    from reflectd.hosts.events import Events
    from reflectd.hosts.transcripts import Transcripts

    _parts: tuple[Events, Transcripts] = (events, transcripts)
