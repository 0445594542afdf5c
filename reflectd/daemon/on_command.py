"""reflectd's own slash commands, which end in the hook and so cost no request."""

from collections.abc import Callable

from reflectd.actions import plant
from reflectd.actions.context import Context
from reflectd.seeds.record import Seed
from reflectd.text import display

_TITLE_CHARACTERS = 200


def _seed(context: Context, thought: str) -> list[str]:
    if not thought:
        return ["type the thought after the command, as in: the cart rounds twice"]
    title = display.line(thought.partition("\n")[0], _TITLE_CHARACTERS)
    seed = Seed(title=title, rationale="" if title == thought else thought)
    seed, is_new = plant.plant(context, seed, "hand")
    return [f"{'🌱 planted' if is_new else 'already planted as'} {seed.id}; Ctrl-G has it"]


COMMANDS: dict[str, Callable[[Context, str], list[str]]] = {"seed": _seed}
