"""Accepting a proposed rule. In all else a proposal is a seed."""

from functools import partial

from rich.text import Text

from reflectd.checks import describe_moves
from reflectd.corrections import accept as accepting
from reflectd.corrections import storage
from reflectd.corrections.record import Proposal
from reflectd.menu import keys, rules, secrets, seeds
from reflectd.menu.page import Choice
from reflectd.menu.picker import Picker
from reflectd.menu.state import MenuState
from reflectd.seeds.describe import describe
from reflectd.system import scratch
from reflectd.text.secrets import cleared


def preview(menu: MenuState, row: Choice) -> tuple[str, Text]:
    project, proposal = seeds.chosen(menu, row)
    last = "restore" if proposal.archived else "reject"
    own = f"enter accept · ctrl-o choose a scope · ctrl-e reword · ctrl-x {last}"
    return own, describe(project, proposal, menu.context().config)


def act(menu: MenuState, picker: Picker, choice: Choice) -> str | None:
    proposal = storage.proposals_of(menu.project).get(seeds.chosen(menu, choice)[1].id)
    match choice.key:
        case keys.ENTER:
            return _accept(menu, picker, proposal)
        case keys.OTHER:
            scope = rules.ask_scope(picker, proposal.title)
            return _accept(menu, picker, proposal, scope=scope) if scope else ""
        case keys.EDIT:
            name = f"proposal-{menu.project.id}-{proposal.id}"
            with scratch.edited(name, proposal.title, menu.edit) as text:
                return _accept(menu, picker, proposal, text)
    return seeds.act(menu, picker, choice)


def _accept(
    menu: MenuState, picker: Picker, proposal: Proposal, text: str = "", scope: str | None = None
) -> str:
    accept = partial(accepting.accept, menu.context(), proposal, text, scope)
    done = cleared.asking(accept, secrets.asker(picker))
    return "\n".join(describe_moves.remembered(done))
