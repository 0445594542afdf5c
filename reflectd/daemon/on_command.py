"""reflectd's own slash commands, which end in the hook and so cost no request."""

from collections.abc import Callable

from reflectd.actions import plant
from reflectd.actions.context import Context
from reflectd.daemon.hook_call import Call
from reflectd.hosts.events import Reply
from reflectd.seeds import cards
from reflectd.seeds.record import Seed
from reflectd.text import display, failures

_TITLE_CHARACTERS = 200


def handle(call: Call) -> None:
    if run := _COMMANDS.get(call.event.command):
        try:
            said = "\n".join(run(call.context, call.event.arguments.strip()))
        except Exception as error:
            said = failures.explain(error)
        call.answer(Reply(to_user=f"reflectd: {display.printable(said)}", verdict="stop"))
        cards.read(call.project)  # brings the index up to date for the next reply


def _seed(context: Context, thought: str) -> list[str]:
    if not thought:
        return ["type the thought after the command, as in: the cart rounds twice"]
    title = display.line(thought.partition("\n")[0], _TITLE_CHARACTERS)
    seed = Seed(title=title, rationale="" if title == thought else thought)
    seed, is_new = plant.plant(context, seed, "hand")
    return [f"{'🌱 planted' if is_new else 'already planted as'} {seed.id}; Ctrl-G has it"]


_COMMANDS: dict[str, Callable[[Context, str], list[str]]] = {"seed": _seed}
