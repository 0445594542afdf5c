"""Accepting a proposed rule. In all else a proposal is a seed."""

from rich.text import Text

from reflectd.actions import remember
from reflectd.menu import keys, seeds
from reflectd.menu.page import Choice
from reflectd.menu.picker import Picker
from reflectd.menu.state import MenuState
from reflectd.seeds.describe import describe
from reflectd.seeds.record import Seed
from reflectd.system import scratch


def preview(menu: MenuState, row: Choice) -> tuple[str, Text]:
    project, proposal = seeds.chosen(menu, row)
    last = "restore" if proposal.archived else "reject"
    return f"enter accept · ctrl-e edit · ctrl-x {last}", describe(
        project, proposal, menu.context().config
    )


def act(menu: MenuState, picker: Picker, choice: Choice) -> str | None:
    proposal = seeds.chosen(menu, choice)[1]
    match choice.key:
        case keys.ENTER:
            return _accept(menu, proposal)
        case keys.EDIT:
            with scratch.edited(f"rule-{proposal.id}", proposal.title, menu.edit) as text:
                return _accept(menu, proposal, text)
        case keys.OTHER:
            return ""
    return seeds.act(menu, picker, choice)


def _accept(menu: MenuState, proposal: Seed, text: str = "") -> str:
    rule = remember.accept(menu.context(), proposal, text).rule
    return f"Added the rule under {rule.category}. `reflectd rule undo` takes it back."
