"""Claude Code."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:  # holds each part to its protocol
    from reflectd import hosts
    from reflectd.hosts.claude import (
        agents,
        call_hook,
        editor,
        events,
        instructions,
        setup,
        transcripts,
    )

    _agents: hosts.agents.Agents = agents
    _call_hook: hosts.call_hook.CallHook = call_hook
    _editor: hosts.editor.Editor = editor
    _events: hosts.events.Events = events
    _instructions: hosts.instructions.Instructions = instructions
    _setup: hosts.setup.Setup = setup
    _transcripts: hosts.transcripts.Transcripts = transcripts
