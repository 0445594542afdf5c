"""The parts of a reply that plant a seed, or bring one up."""

from functools import partial

from reflectd.seeds import mention, plant
from reflectd.sessions.context import Context
from reflectd.sessions.hook_call import NOTHING, HookCall, Part, slash_command
from reflectd.store import notices
from reflectd.text import prompts

_DAYS_BETWEEN_RECALLS = 7


def seed_command(call: HookCall) -> Part:
    return slash_command(call, "seed", _jot)


def brief_subagent(call: HookCall) -> Part:
    return Part(prompts.render("prompts/subagent"))


def mention_anchored(call: HookCall) -> Part:
    touched = mention.touched_by(call.project, call.edits)
    return Part(
        to_user=[mention.mention(seed) for seed in touched],
        when_heard=partial(mention.mark_mentioned, call.project, touched),
    )


def recall_stale(call: HookCall) -> Part:
    if not call.has_user or call.event.source == "compact":
        return NOTHING
    if notices.days_since(call.project, "stale") < _DAYS_BETWEEN_RECALLS:
        return NOTHING
    line = mention.oldest_stale(call.project, call.config.seeds)
    if not line:
        return NOTHING
    return Part(to_user=[line], when_heard=partial(notices.came_up, call.project, "stale"))


def _jot(context: Context, thought: str) -> list[str]:
    if not thought:
        return ["type the thought after the command, as in: the cart rounds twice"]
    seed, is_new = plant.jot(context, thought, "hand")
    verb = "🌱 planted" if is_new else "already planted as"
    said = f"{verb} {seed.id}; Ctrl-G has it"
    if plant.loses_a_secret(thought):
        said += ", without what looks like a secret"
    return [said]
