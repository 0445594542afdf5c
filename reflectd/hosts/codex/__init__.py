"""Codex CLI."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:  # holds each part to its protocol
    from reflectd.hosts.agents import Agents
    from reflectd.hosts.call_hook import CallHook
    from reflectd.hosts.codex import (
        agents,
        call_hook,
        editor,
        events,
        instructions,
        setup,
        transcripts,
    )
    from reflectd.hosts.editor import Editor
    from reflectd.hosts.events import Events
    from reflectd.hosts.instructions import Instructions
    from reflectd.hosts.setup import Setup
    from reflectd.hosts.transcripts import Transcripts

    _parts: tuple[Agents, CallHook, Editor, Events, Instructions, Setup, Transcripts]
    _parts = (agents, call_hook, editor, events, instructions, setup, transcripts)
