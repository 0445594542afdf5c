"""Shows the menu until a choice takes the user back to their prompt."""

import os
from contextlib import closing
from functools import partial

from reflectd.menu import answers, first_page, fzf_command, keys, serving, terminal
from reflectd.menu.fzf import Fzf
from reflectd.menu.page import Choice
from reflectd.menu.picker import Picker
from reflectd.menu.server import Server
from reflectd.menu.state import MenuState
from reflectd.system.errors import ReflectdError

_BACK = Choice(keys.ENTER, "page:")


def answers_on_first_page(menu: MenuState) -> serving.Answer:
    menu.shown = first_page.page(menu.context())
    return partial(answers.answer, menu)


def show(menu: MenuState, first: Fzf | None = None) -> int:
    """`first` has shown the daemon's page, if there was one, and holds the user's choice."""
    with closing(Server(fzf_command.socket_of(os.getpid()))) as server:
        serving.serve(server, answers_on_first_page(menu))
        picker = Picker(menu, server.path)
        choice = picker.choice_in(first) if first else _pick(menu, picker, [], 0)
        while choice or menu.page:
            if choice and choice.kind == "edit" and choice.key == keys.ENTER:
                return menu.edit(str(menu.prompt), int(choice.subject))
            page = menu.page
            message = _act(menu, picker, choice or _BACK)
            if message is None:
                break
            # If the row has gone, the cursor stays where it was.
            position = menu.shown.position_of(menu.cursor, 0) if menu.page == page else 0
            messages = _turn_page(menu) or message.split("\n")
            choice = _pick(menu, picker, messages, menu.shown.position_of(menu.cursor, position))
    return 0


def _pick(menu: MenuState, picker: Picker, messages: list[str], position: int) -> Choice | None:
    if menu.caller.client_pid:
        terminal.clear(menu.tty)
    return picker.pick(menu.shown, messages, position)


def _turn_page(menu: MenuState) -> list[str]:
    """Builds the page that is to be shown. If that fails, it is the first, and this says why."""
    from reflectd.menu import topics  # see `_act`

    problems = []
    if menu.page:
        try:
            menu.shown = topics.page(menu)
            return []
        except ReflectdError as error:
            problems.append(f"⚠ {error}")
    menu.page = ""
    menu.shown = first_page.page(menu.context())
    return problems


def _act(menu: MenuState, picker: Picker, choice: Choice) -> str | None:
    """Returns a line for the menu to show, or None to go back to the prompt."""
    from reflectd.menu import topics  # a quarter more to load, even where no menu is wanted

    menu.cursor = choice.row
    try:
        return topics.act(menu, picker, choice)
    except ReflectdError as error:
        return f"⚠ {error}"
