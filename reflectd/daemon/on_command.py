"""reflectd's own slash commands, which end in the hook and so cost no request."""

from collections.abc import Callable

from reflectd.corrections import keep
from reflectd.hosts.events import Reply
from reflectd.seeds import cards, plant
from reflectd.sessions.context import Context
from reflectd.sessions.hook_call import Call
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


_COMMANDS: dict[str, Callable[[Context, str], list[str]]] = {"seed": _seed, "keep": keep.as_typed}
