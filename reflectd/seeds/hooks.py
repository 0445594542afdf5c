"""The parts of a reply that plant a seed, or bring one up."""

from functools import partial

from reflectd.seeds import mention, plant
from reflectd.sessions.context import Context
from reflectd.sessions.hook_call import HookCall, Part, slash_command
from reflectd.text import prompts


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


def _jot(context: Context, thought: str) -> list[str]:
    if not thought:
        return ["type the thought after the command, as in: the cart rounds twice"]
    seed, is_new = plant.jot(context, thought, "hand")
    verb = "🌱 planted" if is_new else "already planted as"
    said = f"{verb} {seed.id}; Ctrl-G has it"
    if plant.loses_a_secret(thought):
        said += ", without what looks like a secret"
    return [said]
