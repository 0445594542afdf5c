"""Codex CLI."""

from reflectd.hosts.codex import (
    agents,
    call_hook,
    doctor,
    editor,
    events,
    hindrances,
    home,
    instructions,
    setup,
    transcripts,
)
from reflectd.hosts.host import CallHook, Events, Host, Instructions, Setup, Transcripts

HOST = Host(
    name="codex",
    title="Codex",
    events=Events(
        parse=events.parse,
        render=events.render,
        session_of_shell=events.session_of_shell,
        prepare=hindrances.at_start,
        for_agent=events.for_agent,
    ),
    transcripts=Transcripts(
        is_first_row=transcripts.is_first_row,
        parser=transcripts.parser,
        session_of=transcripts.session_of,
        started_in=transcripts.started_in,
        of_session=transcripts.of_session,
        under=transcripts.under,
        subagents_of=transcripts.subagents_of,
        gaps=transcripts.GAPS,
    ),
    instructions=Instructions(
        loaded=instructions.loaded,
        places=instructions.places,
        would_hide=instructions.would_hide,
    ),
    setup=Setup(
        program=setup.program,
        how_to_get="get it from https://developers.openai.com/codex/cli",
        folder=home.folder,
        location=home.ours,
        items=setup.items,
        allows=setup.allows,
        invocation=setup.invocation,
        after_install=setup.AFTER_INSTALL,
        examinations=doctor.examinations,
        sandbox_remedy=hindrances.remedy,
        known_folders=setup.known_folders,
    ),
    call_hook=CallHook(
        item=call_hook.item,
        matcher=call_hook.matcher,
        only_widens=True,
        after_adding=call_hook.AFTER_ADDING,
        hindrance=call_hook.hindrance,
    ),
    agents=agents,
    editor=editor,
)
