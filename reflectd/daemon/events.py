"""Which features have a part in each event's reply, and in which order."""

from collections.abc import Callable, Sequence
from functools import partial

from reflectd.checks import hooks as checks
from reflectd.checks import lost_hook
from reflectd.corrections import hooks as corrections
from reflectd.corrections import storage as proposals
from reflectd.daemon import paused, spooling
from reflectd.hook import LINGER
from reflectd.hosts.events import Kind, Reply
from reflectd.jobs import hooks as jobs
from reflectd.learnings import hooks as learnings
from reflectd.rules import hooks as rules
from reflectd.seeds import hooks as seeds
from reflectd.sessions import hooks as sessions
from reflectd.sessions.hook_call import HookCall, Part, merged
from reflectd.system import hurry
from reflectd.tasks import hooks as tasks
from reflectd.text import log
from reflectd.thinking import hooks as thinking

Hook = Callable[[HookCall], Part]
Send = Callable[[str], bool]

RECORDED: dict[Kind, Sequence[Hook]] = {
    "start": (
        sessions.doubtful_exclusions,
        sessions.full_disk,
        sessions.prepare_host,
        checks.announce_changes,
        lost_hook.at_the_start,
        checks.switched_off,
        checks.load_ahead,
        rules.start_note,
        corrections.ask_for_corrections,
        tasks.recall_open_task,
        learnings.carry_forward,  # it takes the room that is left
        sessions.waiting_notices,  # after those that post one
        seeds.recall_stale,
        jobs.listen,
        sessions.count_start,
    ),
    "call": (checks.judge,),
    "stop": (
        sessions.read_turn,
        sessions.doubtful_exclusions,
        rules.unsent,
        checks.unchecked_subagent,
        checks.switched_off,
        sessions.full_disk,
        rules.missed_note,
        spooling.catch_up,  # first saves what the next one shows
        corrections.show_offers,
        seeds.mention_anchored,
        checks.hold_turn,  # before a nudge, which then waits
        sessions.nudge,
        lost_hook.at_a_turns_end,
        rules.catch_up,
    ),
    "command": (seeds.seed_command, corrections.keep_command, thinking.enhance_command),
    "before-compaction": (learnings.ask_the_summariser,),
    "after-compaction": (partial(learnings.harvest, proposed=proposals.waiting_texts),),
    "subagent-start": (rules.subagent_note, seeds.brief_subagent, sessions.open_subagent),
    "subagent-stop": (sessions.close_subagent,),
    "file-changed": (jobs.tell,),
    "end": (corrections.pass_on_unseen, checks.close_session, rules.catch_up),
}

# Nothing is stored, and what the user has approved still holds.
_PAUSED: dict[Kind, Sequence[Hook]] = {
    "start": (
        rules.start_note,
        lost_hook.at_the_start,
        paused.tell_why,
        sessions.doubtful_exclusions,
    ),
    "call": (checks.judge, paused.tell_why),
    "stop": (
        paused.tell_why,
        sessions.doubtful_exclusions,
        rules.unsent,
        checks.unchecked_subagent,
        checks.switched_off,
        rules.missed_note,
        checks.hold_turn,
        lost_hook.at_a_turns_end,
    ),
    "command": (paused.refuse_command,),
    "subagent-start": (rules.subagent_note,),
    "end": (paused.forget_session,),
}

# The user's own settings want nothing here.
_KEPT_OUT: dict[Kind, Sequence[Hook]] = {
    "start": (paused.tell_why, sessions.doubtful_exclusions),
    "stop": (paused.tell_why, sessions.doubtful_exclusions),
    "command": (paused.refuse_command,),
    "end": (paused.forget_session,),
}

# A typed command may write a team's file, and git knows whether the team will get it.
_SECONDS_FOR_GIT: dict[Kind, float] = {"command": 0.4}


def reply(call: HookCall, send: Send) -> list[Part]:
    """Sends the merged parts. One that fails is logged, and the others still go out."""
    parts = []
    with hurry.within(_SECONDS_FOR_GIT.get(call.event.kind, 0)):
        for hook in _hooks(call):
            with log.guard(f"a part of the {call.event.kind} hook"):
                parts.append(hook(call))
        whole = merged(parts)
        rendered = call.host.events.render(call.event, _as_reply(whole))
        if send(rendered + LINGER.decode() if whole.lingers else rendered):
            call.heard = whole.to_model
            if whole.when_heard:
                whole.when_heard()
    return parts


def finish(parts: list[Part]) -> None:
    for step in filter(None, (part.afterwards for part in parts)):
        with log.guard("the work after a reply"):
            step()


def _hooks(call: HookCall) -> Sequence[Hook]:
    kind = call.event.kind
    if kind == "stop" and not call.has_user:
        return ()
    if call.pause is None:
        return RECORDED[kind]
    table = _PAUSED if call.pause.settings else _KEPT_OUT
    return table.get(kind, ())


def _as_reply(whole: Part) -> Reply:
    lines = "\n".join(map(_signed, whole.to_user))
    return Reply(whole.to_model, lines, whole.verdict, whole.watch, whole.refused)


def _signed(line: str) -> str:
    return line if line.startswith("reflectd is ") else f"reflectd: {line}"
