"""fzf. It is started without `subprocess`, whose import would hold up the first paint."""

import os
from collections.abc import Callable, Sequence
from contextlib import suppress

from reflectd.menu import keys
from reflectd.menu.page import Choice, Page, as_lines
from reflectd.menu.state import MenuState
from reflectd.system.errors import ReflectdError
from reflectd.text import display

_LOOK = ("--layout=reverse", "--info=inline", "--cycle", "--prompt=reflectd › ", "--no-hscroll")
# Whole words, because among the letters of a long rationale a fuzzy search finds anything.
_SEARCH = ("--exact", "-i", "--tiebreak=begin,index")
# fzf would stop only itself, and so neither the client nor the shell would get the terminal back.
_NO_SUSPEND = "--bind=ctrl-z:ignore"
_COMMAND = ("fzf", *_LOOK, *_SEARCH, _NO_SUSPEND, "--ansi", "--delimiter=\t", "--with-nth=2..")
_BESIDE, _BELOW = "right,50%,border-left,wrap", "down,45%,border-top,wrap"
_SIDE_BY_SIDE_COLUMNS = 100
_NO_MATCH, _ABORTED = 1, 130


class Picker:
    def __init__(self, menu: MenuState, ask: str, once_painted: Callable[[], None]) -> None:
        """`ask` is the command that asks the menu's server."""
        self._menu = menu
        self._ask = ask
        self._once_painted = once_painted

    def pick(self, page: Page, messages: list[str], position: int) -> Choice | None:
        is_wide = self.columns >= _SIDE_BY_SIDE_COLUMNS
        notes = _wrapped([*page.notes, *messages], self.columns // (2 if is_wide else 1))
        options = [
            "--expect=" + ",".join(keys.ALL),
            "--header=" + "\n".join([*page.keys, *notes]),
            f"--preview={self._ask} preview {{1}}",
            f"--preview-window={_BESIDE if is_wide else _BELOW}",
            # The rationales would treble fzf's time to start, so they come with the first letter.
            f"--bind=change:first+reload-sync:{self._ask} rows {{q}}",
        ]
        if position:
            options += ["--sync", f"--bind=start:pos({position + 1})"]
        return self._run(options, page.lines)

    def choose(self, question: str, answers: dict[str, str], facts: Sequence[str] = ()) -> str:
        """Each answer has a key of its own. Returns that, or nothing for Esc."""
        header = _wrapped([question], self.columns)
        header += ["pgdn and pgup scroll · esc back"] if facts else []
        options = ["--header=" + "\n".join(header), "--disabled", "--expect=" + ",".join(answers)]
        if facts:
            room = os.get_terminal_size(self._menu.tty).lines - len(header) - len(answers) - 2
            self._menu.facts = "\n".join(facts)
            options += [
                f"--preview={self._ask} facts all",
                f"--preview-window=down,{max(3, room)},border-top,wrap",
                "--bind=pgdn:preview-page-down,pgup:preview-page-up",
            ]
        rows = [(key, f"{key}  {answer}") for key, answer in answers.items()]
        choice = self._run(options, as_lines(rows))
        return choice.key or choice.row if choice else ""

    def confirm(self, question: str, yes: str, facts: Sequence[str] = ()) -> bool:
        return self.choose(question, {"n": "No", "y": yes}, facts) == "y"

    @property
    def columns(self) -> int:
        return os.get_terminal_size(self._menu.tty).columns or 80

    def _run(self, options: list[str], lines: bytes) -> Choice | None:
        # The user's own defaults, such as --select-1 or --tmux, would change what a key does.
        env = {key: value for key, value in os.environb.items() if not key.startswith(b"FZF_")}
        env[b"SHELL"] = b"/bin/sh"
        # With more threads or an early collection, its reader may lose the race below.
        env[b"GOMAXPROCS"], env[b"GOGC"] = b"1", b"800"
        (its_input, rows_in), (answer, its_output) = os.pipe(), os.pipe()
        # Unless it finds all its rows and their end at once, fzf sleeps before it looks again.
        os.set_blocking(rows_in, False)
        if not (rest := lines[os.write(rows_in, lines) :]):
            os.close(rows_in)
        fzf = _spawn([*_COMMAND, *options], env, its_input, its_output)
        if rest:
            os.set_blocking(rows_in, True)
            with suppress(BrokenPipeError), open(rows_in, "wb") as stdin:
                stdin.write(rest)
        # If the menu is killed, an orphaned fzf would go on taking the client's keys.
        lifeline, held = os.pipe()
        guard = _spawn(["/bin/sh", "-c", f"read -r _ || kill -9 {fzf}"], env, lifeline)
        self._once_painted()
        with open(answer, "rb") as stdout, open(held, "wb") as all_is_well:
            output = stdout.read().decode(errors="replace")
            all_is_well.write(b"\n")
        os.waitpid(guard, 0)
        status = os.waitstatus_to_exitcode(os.waitpid(fzf, 0)[1])
        if status == _ABORTED:
            return None
        if status not in (0, _NO_MATCH):
            raise ReflectdError("fzf failed; the menu needs version 0.38 or later")
        key, _, line = output.partition("\n")
        return Choice(key, line.partition("\t")[0])


def _spawn(command: list[str], env: dict[bytes, bytes], *streams: int) -> int:
    """`streams` become its standard input and output, and are closed here."""
    moves = [(os.POSIX_SPAWN_DUP2, stream, number) for number, stream in enumerate(streams)]
    pid = os.posix_spawnp(command[0], command, env, file_actions=moves)
    for stream in streams:
        os.close(stream)
    return pid


def _wrapped(messages: list[str], columns: int) -> list[str]:
    """As `textwrap`, whose import would hold up the first paint."""
    width, lines = max(20, columns - 4), []
    for rest in (display.line(message, 600) for message in messages):
        while rest:
            end = len(rest) if len(rest) <= width else rest.rfind(" ", 0, width + 1) + 1 or width
            lines.append(f"\x1b[33m{rest[:end].rstrip()}\x1b[0m")
            rest = rest[end:]
    return lines
