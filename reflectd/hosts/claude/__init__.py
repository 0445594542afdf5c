"""Claude Code."""

from reflectd.hosts.claude import (
    agents,
    call_hook,
    doctor,
    editor,
    events,
    home,
    instructions,
    login,
    memory,
    mod,
    plugin,
    setup,
    transcripts,
)
from reflectd.hosts.claude.call_rows import CallParser
from reflectd.hosts.host import CallHook, Events, Host, Instructions, Setup, Transcripts

HOST = Host(
    name="claude",
    title="Claude Code",
    events=Events(
        parse=events.parse,
        render=events.render,
        session_of_shell=events.session_of_shell,
        prepare=events.prepare,
        render_sight=mod.render_sight,
        lacks_login=login.is_hidden_from,
    ),
    transcripts=Transcripts(
        is_first_row=transcripts.is_first_row,
        parser=transcripts.parser,
        session_of=transcripts.session_of,
        started_in=transcripts.started_in,
        of_session=transcripts.of_session,
        under=transcripts.under,
        subagents_of=transcripts.subagents_of,
        copied_bytes=transcripts.copied_bytes,
        lean_parser=CallParser,
        gaps=transcripts.GAPS,
    ),
    instructions=Instructions(
        loaded=instructions.loaded,
        places=instructions.places,
        would_hide=instructions.would_hide,
        folder_for_path_rules=instructions.folder_for_path_rules,
        memories=memory.corrections,
    ),
    setup=Setup(
        program=setup.program,
        how_to_get="get it from https://claude.com/claude-code",
        folder=home.folder,
        location=plugin.path,
        items=setup.items,
        allows=setup.allows,
        invocation=setup.invocation,
        examinations=doctor.examinations,
        hook_command=plugin.registered_hook,
        sandbox_remedy=setup.sandbox_remedy,
        known_folders=setup.known_folders,
    ),
    call_hook=CallHook(
        item=call_hook.item,
        matcher=call_hook.matcher,
        reaches_subfolders=call_hook.reaches_subfolders,
        can_ask=True,
        hindrance=call_hook.hindrance,
    ),
    agents=agents,
    editor=editor,
)
