"""What each hook event does. A reply goes out before its session is saved."""

from collections.abc import Callable
from pathlib import Path

from reflectd.corrections import keep
from reflectd.daemon import news, on_command, on_start, on_stop
from reflectd.hosts.events import Kind
from reflectd.learnings import learn
from reflectd.rules import ruleset
from reflectd.sessions.hook_call import Call
from reflectd.store import records
from reflectd.text import prompts

_QUICK_BYTES = 4 * 2**20


def _pre_compact(call: Call) -> None:
    call.reply(prompts.render("prompts/compaction"))


def _post_compact(call: Call) -> None:
    transcript = Path(call.session.transcript)
    if transcript.is_file() and transcript.stat().st_size > _QUICK_BYTES:
        call.reply()  # reading it all takes longer than a hook waits
    rules = ruleset.peek(call.project, call.config, Path(call.session.cwd), call.env)
    learn.harvest(rules, call.event.summary, call.session.id, transcript)


def _subagent_stop(call: Call) -> None:
    """Any reply would replace the subagent's report. A compaction comes here too, with no entry."""
    if subagent := call.session.subagents.get(call.event.subagent):
        subagent.ended = records.now()


def _file_changed(call: Call) -> None:
    call.reply(to_user=news.take(call.event.client_pid))


HANDLERS: dict[Kind, Callable[[Call], None]] = {
    "start": on_start.handle,
    "stop": on_stop.handle,
    "before-compaction": _pre_compact,
    "after-compaction": _post_compact,
    "subagent-start": on_start.handle_subagent,
    "subagent-stop": _subagent_stop,
    "command": on_command.handle,
    "file-changed": _file_changed,
    "end": lambda call: keep.pass_on_unseen(call.context),
}
