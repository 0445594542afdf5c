"""The start of a session or a subagent: the note for the model, and the news for the user."""

from pathlib import Path

from reflectd.checks import changes
from reflectd.daemon import news
from reflectd.hosts import setup
from reflectd.learnings import adoption, greet
from reflectd.rules import health, reach, ruleset
from reflectd.seeds import cards
from reflectd.sessions.hook_call import Call
from reflectd.store import activity, notices, records
from reflectd.system import files, paths
from reflectd.text import log, prompts

_RUN_INSTALL = "to have your corrections proposed as rules, run `reflectd install` once more"
_MISSED = "this session missed its start note, and so some of your rules; /clear sends them"


def handle(call: Call) -> None:
    project, attended = call.project, call.event.attended
    learnings, lines, waiting = [], call.disk_notice(), []
    captures = must_install = False
    watch: tuple[str, ...] = ()
    with log.guard("preparing the session"):
        lines += call.host.events.prepare(call.event)
    with log.guard("reading the learnings"):
        learnings = adoption.learnings(project)
    if attended:
        with log.guard("looking for changed checks"):
            lines += changes.announce(project, call.host, call.env)
        with log.guard("reading notices"):
            greet.remind_of_a_pile(project, len(learnings))
            waiting = notices.waiting(project)
        with log.guard("making a file to watch"):
            watch = news.listen(call.event.client_pid)
        with log.guard("looking for the allow rule"):
            # An upgrade adds none, and without it each correction would bring a dialog.
            wanted = call.config.rules.capture
            captures = wanted and setup.agent_may_run(call.host, "rule propose", call.env)
            must_install = wanted and not captures and not _told_to_install(call).exists()
    lines += [_RUN_INSTALL] * must_install
    capture = prompts.render("prompts/capture") if captures else ""
    carried = greet.note(project, learnings, max(greet.LIMIT - len(capture) - 2, greet.LIMIT // 2))
    note = prompts.join(_rules_note(call, lines if attended else None), capture, carried)
    call.session.lacks_note = not call.reply(note, [*lines, *waiting], watch)
    if attended and not call.session.lacks_note:
        activity.note(project, "session", call.session.id, amount=len(note))
        with log.guard("marking notices as shown"):
            notices.shown(project, waiting)
            if must_install:
                files.write(_told_to_install(call), "")
    with log.guard("adopting learnings"):
        adoption.sync(project)
        cards.catch_up(project)
    with log.guard("noting where the rules stand"):
        folder = Path(call.session.cwd)
        rules = ruleset.read(project, call.config, folder, strict=False, env=call.env)
        if attended:
            call.session.unsent_rules = health.unsent(rules)


def handle_subagent(call: Call) -> None:
    call.reply(prompts.join(_rules_note(call), prompts.render("prompts/subagent")))
    call.session.open_subagent(call.event.subagent, call.event.subagent_type, records.now())


def missed_rules(call: Call) -> list[str]:
    """Only a start can carry the note without costing a request."""
    lacked, call.session.lacks_note = call.session.lacks_note, False
    return [_MISSED] if lacked and _rules_note(call) else []


def _rules_note(call: Call, problems: list[str] | None = None) -> str:
    return reach.note(call.project, call.config, call.host, call.session.cwd, call.env, problems)


def _told_to_install(call: Call) -> Path:
    return paths.receipt(call.host.setup.folder(call.env)).with_suffix(".told")
