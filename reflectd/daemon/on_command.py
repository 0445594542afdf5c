"""reflectd's own slash commands, which end in the hook and so cost no request."""

from collections.abc import Callable

from reflectd.actions import describe_rules, keep, plant
from reflectd.actions.context import Context
from reflectd.daemon.hook_call import Call
from reflectd.hosts.events import Reply
from reflectd.rules.rule import SCOPES
from reflectd.seeds import cards
from reflectd.text import display, failures


def handle(call: Call) -> None:
    if run := _COMMANDS.get(call.event.command):
        try:
            said = "\n".join(run(call.context, call.event.arguments.strip()))
        except Exception as error:
            said = failures.explain(error)
        call.answer(Reply(to_user=f"reflectd: {display.printable(said)}", verdict="stop"))
        cards.catch_up(call.project)


def _seed(context: Context, thought: str) -> list[str]:
    if not thought:
        return ["type the thought after the command, as in: the cart rounds twice"]
    seed, is_new = plant.jot(context, thought, "hand")
    said = f"{'🌱 planted' if is_new else 'already planted as'} {seed.id}; Ctrl-G has it"
    return [said + (", without what looks like a secret" if plant.loses_a_secret(thought) else "")]


def _keep(context: Context, typed: str) -> list[str]:
    words = typed.lower().replace(",", " ").replace("--scope", " ").split()
    scope = next((scope for scope in SCOPES if scope in words), None)
    kept = keep.keep(context, [word for word in words if word != scope], scope)
    return [line for done in kept for line in describe_rules.remembered(done)]


_COMMANDS: dict[str, Callable[[Context, str], list[str]]] = {"seed": _seed, "keep": _keep}
