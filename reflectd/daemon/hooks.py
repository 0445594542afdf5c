"""What each hook event does. A reply goes out before its session is saved."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from random import Random

from reflectd import hosts
from reflectd.actions import greet, learn, mention
from reflectd.actions.context import Context
from reflectd.config.model import Config
from reflectd.daemon import log, on_command
from reflectd.hosts.events import Event, Kind, Reply
from reflectd.jobs.offers import Caller
from reflectd.seeds import adoption, cards
from reflectd.sessions import dice, following
from reflectd.sessions import record as sessions
from reflectd.sessions.record import Session
from reflectd.store import activity, disk, notices, records
from reflectd.store.projects import Project
from reflectd.text import display, failures, prompts

Send = Callable[[str], bool]
_told_of_the_disk: set[str] = set()


@dataclass
class Call:
    event: Event
    session: Session
    project: Project
    config: Config
    env: dict[str, str]
    send: Send

    @property
    def context(self) -> Context:
        caller = Caller(self.session.id, self.event.client_pid, self.event.host)
        return Context(self.project, self.session.cwd, caller)

    def reply(self, to_model: str = "", to_user: list[str] | None = None) -> bool:
        lines = "\n".join(f"reflectd: {line}" for line in to_user or ())
        return self.answer(Reply(to_model, lines))

    def answer(self, reply: Reply) -> bool:
        return self.send(hosts.named(self.event.host).events.render(self.event, reply))


def _session_start(call: Call) -> None:
    with log.guard("adopting learnings"):
        adoption.sync(call.project)
    learnings = cards.waiting(call.project, "learning")
    note, news = greet.note(call.project, learnings), []
    with log.guard("reading notices"):
        greet.remind_of_a_pile(call.project, len(learnings))
        news = notices.waiting(call.project) if call.event.attended else []
    if call.reply(note, [*_disk_notice(call), *news]) and news:
        with log.guard("marking notices as shown"):
            notices.shown(call.project, news)


def _stop(call: Call) -> None:
    if not call.event.attended or call.event.subagent:
        return
    session = call.session
    edits, touched = following.catch_up(session, call.event.turn), []
    with log.guard("looking for anchored seeds"):
        touched = mention.touched_by(call.project, edits)
    nudged, tally = False, session.tally
    if not call.event.continued:
        nudged, tally = dice.roll(session.tally, call.config, Random())
    rolled = session.model_copy(update={"tally": tally})
    if nudged:
        rolled.nudges, rolled.nudged_at = session.nudges + 1, records.now()
        sessions.save(rolled)  # first, so that a daemon that dies now cannot nudge twice
    # A nudge that nobody heard resets nothing.
    news = [*_disk_notice(call), *map(mention.mention, touched)]
    if call.reply(_nudge(call) if nudged else "", news):
        call.session = rolled
        if nudged:
            activity.note(call.project, "nudge", session.id)
        with log.guard("marking seeds as mentioned"):
            mention.mark_mentioned(call.project, touched)


def _nudge(call: Call) -> str:
    cause, number = dice.cause(call.session.tally, call.config.dice)
    if call.config.nudge.policy == "every-turn":
        cause = "every-turn"
    logs = ", ".join(call.config.nudge.review_logs)
    line = prompts.render(
        "prompts/nudge", cause=prompts.render(f"prompts/nudge-{cause}", count=number)
    )
    return display.line(
        f"{line} {prompts.render('prompts/review-logs', logs=logs) if logs else ''}"
    )


def _disk_notice(call: Call) -> list[str]:
    """Once a session, for as long as the trouble lasts."""
    if not (problem := disk.problem()):
        _told_of_the_disk.clear()
    elif call.event.attended and call.session.id not in _told_of_the_disk:
        _told_of_the_disk.add(call.session.id)
        return [problem]
    return []


def _command(call: Call) -> None:
    if run := on_command.COMMANDS.get(call.event.command):
        try:
            lines = run(call.context, call.event.arguments.strip())
        except Exception as error:
            lines = [failures.explain(error)]
        call.answer(
            Reply(to_user="reflectd: " + display.printable("\n".join(lines)), verdict="stop")
        )


def _pre_compact(call: Call) -> None:
    call.reply(prompts.render("prompts/compaction"))


def _post_compact(call: Call) -> None:
    transcript = Path(call.session.transcript)
    learn.harvest(call.project, call.event.summary, call.session.id, transcript)


def _subagent_start(call: Call) -> None:
    call.reply(prompts.render("prompts/subagent"))
    call.session.open_subagent(call.event.subagent, call.event.subagent_type, records.now())


def _subagent_stop(call: Call) -> None:
    """Any reply would replace the subagent's report. A compaction comes here too, with no entry."""
    if subagent := call.session.subagents.get(call.event.subagent):
        subagent.ended = records.now()


HANDLERS: dict[Kind, Callable[[Call], None]] = {
    "start": _session_start,
    "stop": _stop,
    "before-compaction": _pre_compact,
    "after-compaction": _post_compact,
    "subagent-start": _subagent_start,
    "subagent-stop": _subagent_stop,
    "command": _command,
    "end": lambda _: None,
}
