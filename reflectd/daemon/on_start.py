"""The start of a session or a subagent: the note for the model, and the news for the user."""

from reflectd.actions import greet
from reflectd.daemon import log, news
from reflectd.daemon.hook_call import Call
from reflectd.seeds import adoption, cards
from reflectd.store import activity, notices, records
from reflectd.text import prompts


def handle(call: Call) -> None:
    project, attended = call.project, call.event.attended
    learnings, waiting = [], []
    watch: tuple[str, ...] = ()
    with log.guard("reading the learnings"):
        learnings = adoption.learnings(project)
    if attended:
        with log.guard("reading notices"):
            greet.remind_of_a_pile(project, len(learnings))
            waiting = notices.waiting(project)
        with log.guard("making a file to watch"):
            watch = news.listen(call.event.client_pid)
    note = greet.note(project, learnings)
    if call.reply(note, [*call.disk_notice(), *waiting], watch) and attended:
        activity.note(project, "session", call.session.id, amount=len(note))
        with log.guard("marking notices as shown"):
            notices.shown(project, waiting)
    with log.guard("adopting learnings"):
        adoption.sync(project)
        cards.read(project)  # brings the index up to date for the next reply


def handle_subagent(call: Call) -> None:
    call.reply(prompts.render("prompts/subagent"))
    call.session.open_subagent(call.event.subagent, call.event.subagent_type, records.now())
