"""What each hook event does. A reply goes out before anything is saved."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from random import Random

from reflectd import display, notices, records, texts
from reflectd.actions import carry, garden
from reflectd.claude import events
from reflectd.claude.events import Event
from reflectd.config import Config
from reflectd.daemon import journal
from reflectd.project import Project
from reflectd.seeds import adoption, cards
from reflectd.sessions import dice
from reflectd.sessions.record import Session

Send = Callable[[str], bool]


@dataclass
class Call:
    event: Event
    session: Session
    project: Project
    config: Config
    attended: bool
    send: Send

    def reply(self, to_model: str = "", to_user: list[str] | None = None) -> bool:
        lines = "\n".join(f"reflectd: {line}" for line in to_user or ())
        return self.send(events.reply(self.event, to_model=to_model, to_user=lines))


def _session_start(call: Call) -> None:
    with journal.guard("adopting learnings"):
        adoption.sync(call.project)
    learnings = cards.waiting(call.project, "learning")
    note, news = carry.note(call.project, learnings), []
    with journal.guard("reading notices"):
        carry.remind_of_a_pile(call.project, len(learnings))
        news = notices.waiting(call.project) if call.attended else []
    if call.reply(note, news) and news:
        notices.shown(call.project, news)


def _stop(call: Call) -> None:
    if not call.attended or call.event.agent_id:
        return
    session = call.session
    edits, touched = session.follow(call.event.prompt_id or ""), []
    with journal.guard("looking for anchored seeds"):
        touched = garden.touched_by(call.project, edits)
    # `stop_hook_active` means that a hook, ours or another, caused this answer.
    nudged, tally = False, session.tally
    if not call.event.stop_hook_active:
        nudged, tally = dice.roll(session.tally, call.config, Random())
    # A nudge that nobody heard resets nothing.
    if call.reply(_nudge(call) if nudged else "", [garden.mention(seed) for seed in touched]):
        session.tally, session.nudges = tally, session.nudges + nudged
        garden.mark_mentioned(call.project, touched)


def _nudge(call: Call) -> str:
    cause, number = dice.cause(call.session.tally, call.config.dice)
    if call.config.nudge.policy == "every-turn":
        cause = "every-turn"
    logs = ", ".join(call.config.nudge.review_logs)
    line = texts.render("prompts/nudge", cause=texts.render(f"prompts/nudge-{cause}", count=number))
    return display.line(f"{line} {texts.render('prompts/review-logs', logs=logs) if logs else ''}")


def _pre_compact(call: Call) -> None:
    call.reply(texts.render("prompts/compaction"))


def _post_compact(call: Call) -> None:
    transcript = Path(call.session.transcript)
    carry.harvest(call.project, call.event.compact_summary, call.session.id, transcript)


def _subagent_start(call: Call) -> None:
    call.reply(texts.render("prompts/subagent"))
    call.session.open_subagent(
        call.event.agent_id or "", call.event.agent_type or "", records.now()
    )


def _subagent_stop(call: Call) -> None:
    """Any reply would replace the subagent's report. A compaction comes here too, with no entry."""
    if subagent := call.session.subagents.get(call.event.agent_id or ""):
        subagent.ended = records.now()


HANDLERS: dict[str, Callable[[Call], None]] = {
    "SessionStart": _session_start,
    "Stop": _stop,
    "PreCompact": _pre_compact,
    "PostCompact": _post_compact,
    "SubagentStart": _subagent_start,
    "SubagentStop": _subagent_stop,
    "SessionEnd": lambda _: None,
}
