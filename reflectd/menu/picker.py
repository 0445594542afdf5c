"""Letting the user pick a row, or answer a question."""

import os
from collections.abc import Sequence

from reflectd.menu import fzf_command, terminal
from reflectd.menu.fzf import ABORTED, NO_MATCH, Fzf
from reflectd.menu.page import Choice, Page, as_lines
from reflectd.menu.state import MenuState
from reflectd.system.errors import ReflectdError


class Picker:
    def __init__(self, menu: MenuState, socket: str) -> None:
        """`socket` is that of the menu's server."""
        self._menu = menu
        self._socket = socket

    def pick(self, page: Page, messages: list[str], position: int) -> Choice | None:
        command = fzf_command.for_page(page, messages, position, self.columns, self._socket)
        return self._run(command, page.lines)

    def choose(self, question: str, answers: dict[str, str], facts: Sequence[str] = ()) -> str:
        """Each answer has a key of its own. Returns that, or nothing for Esc."""
        if facts:
            self._menu.facts = "\n".join(facts)
            lines = os.get_terminal_size(self._menu.tty).lines
            command = fzf_command.for_question_with_facts(
                question, list(answers), self.columns, lines, self._socket
            )
        else:
            command = fzf_command.for_question(question, list(answers), self.columns)
        rows = [(key, f"{key}  {answer}") for key, answer in answers.items()]
        choice = self._run(command, as_lines(rows))
        if choice is None:
            return ""
        return choice.key or choice.row

    def confirm(self, question: str, yes: str, facts: Sequence[str] = ()) -> bool:
        return self.choose(question, {"n": "No", "y": yes}, facts) == "y"

    @property
    def columns(self) -> int:
        return terminal.columns(self._menu.tty)

    def choice_in(self, fzf: Fzf) -> Choice | None:
        """Waits for it. None for Esc."""
        status, output = fzf.wait()
        if status == ABORTED:
            return None
        if status not in (0, NO_MATCH):
            raise ReflectdError("fzf failed; the menu needs version 0.38 or later")
        key, _, line = output.partition("\n")
        return Choice(key, line.partition("\t")[0])

    def _run(self, command: list[str], lines: bytes) -> Choice | None:
        return self.choice_in(Fzf([os.fsencode(word) for word in command], lines))
