"""The parts of a reply that ask for corrections, show what was proposed, and keep it."""

from functools import partial

from reflectd.corrections import keep, offer_lines, show
from reflectd.hosts import setup
from reflectd.sessions.hook_call import NOTHING, HookCall, Part, slash_command
from reflectd.system import files, paths
from reflectd.text import prompts

_RUN_INSTALL = "to have your corrections proposed as rules, run `reflectd install` once more"


def ask_for_corrections(call: HookCall) -> Part:
    if not (call.event.attended and call.config.rules.capture):
        return NOTHING
    if setup.agent_may_run(call.host, "rule propose", call.env):
        return Part(call.take_room(prompts.render("prompts/capture")))
    # An upgrade adds no allow rule, and without one each correction would bring a dialog.
    told = paths.receipt(call.host.setup.folder(call.env)).with_suffix(".told")
    if told.exists():
        return NOTHING
    return Part(to_user=[_RUN_INSTALL], when_heard=partial(files.write, told, ""))


def show_offers(call: HookCall) -> Part:
    context = call.context
    event = call.event
    unseen = show.unseen(context)
    lines = offer_lines.lines(context, unseen)
    if not lines:
        return NOTHING
    shown = partial(show.mark_shown, context, unseen, event.turn, event.continued)
    return Part(to_user=lines, when_heard=shown)


def keep_command(call: HookCall) -> Part:
    return slash_command(call, "keep", keep.as_typed)


def pass_on_unseen(call: HookCall) -> Part:
    keep.pass_on_unseen(call.context)
    return NOTHING
