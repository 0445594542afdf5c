"""fzf."""

import os
import subprocess
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import NamedTuple

from reflectd.menu.rows import Row
from reflectd.system.errors import ReflectdError
from reflectd.text import display

# Not ctrl-a or ctrl-b, which are tmux prefixes.
OTHER_MODE, ARCHIVE, DELETE, REWORD = "ctrl-o", "ctrl-x", "ctrl-d", "ctrl-e"
_KEYS = ("enter choose · ctrl-o other mode · esc back", "ctrl-x archive/restore · ctrl-d delete")
_LOOK = ("--layout=reverse", "--info=inline", "--cycle", "--prompt=reflectd › ", "--no-hscroll")
_COMMAND = ("fzf", *_LOOK, "--ansi", "--delimiter=\t", "--with-nth=2..", "--tiebreak=index")
_BESIDE, _BELOW = "right,50%,border-left,wrap", "down,40%,border-top,wrap"
_SIDE_BY_SIDE_COLUMNS = 100
_NO_MATCH, _ABORTED = 1, 130


class Choice(NamedTuple):
    key: str
    """Empty for Enter."""
    row: str
    position: int


class Picker:
    def __init__(self, tty: int, preview: str, once_painted: Callable[[], None]) -> None:
        self._tty = tty
        self._preview = preview
        self._once_painted = once_painted

    def pick(self, rows: list[Row], messages: list[str], last: Choice | None) -> Choice | None:
        """With the `last` choice, the cursor is where the user left it."""
        is_wide = self._columns >= _SIDE_BY_SIDE_COLUMNS
        header = [*_KEYS, *_wrapped(messages, self._columns // 2 if is_wide else self._columns)]
        options = [
            f"--expect={OTHER_MODE},{ARCHIVE},{DELETE},{REWORD}",
            "--header=" + "\n".join(header),
            f"--preview={self._preview}",
            f"--preview-window={_BESIDE if is_wide else _BELOW}",
        ]
        if last:
            keys = [key for key, _ in rows]
            position = keys.index(last.row) if last.row in keys else last.position
            options += ["--sync", f"--bind=start:pos({position + 1})"]
        return self._run(options, rows)

    def confirm(self, question: str, yes: str) -> bool:
        header = "--header=" + "\n".join(_wrapped([question], self._columns))
        choice = self._run([header, "--expect=y,n"], [("n", "n  No"), ("y", f"y  {yes}")])
        return choice is not None and (choice.key or choice.row) == "y"

    @property
    def _columns(self) -> int:
        return os.get_terminal_size(self._tty).columns or 80

    def _run(self, options: list[str], rows: list[Row]) -> Choice | None:
        # The user's own defaults, such as --select-1 or --tmux, would change what a key does.
        env = {key: value for key, value in os.environ.items() if not key.startswith("FZF_")}
        env["SHELL"] = "/bin/sh"
        reading, writing = os.pipe()
        with subprocess.Popen(
            [*_COMMAND, *options], stdin=reading, stdout=subprocess.PIPE, env=env
        ) as fzf:
            os.close(reading)
            with suppress(BrokenPipeError), open(writing, "wb") as stdin:
                stdin.write(
                    "".join(f"{key}\t{label}\n" for key, label in rows).encode(errors="replace")
                )
            with _not_outliving_us(fzf.pid):
                self._once_painted()
                output = fzf.communicate()[0].decode(errors="replace")
        if fzf.returncode in (_NO_MATCH, _ABORTED):
            return None
        if fzf.returncode:
            raise ReflectdError("fzf failed; the menu needs version 0.38 or later")
        key, line = output.split("\n")[:2]
        row = line.partition("\t")[0]
        return Choice(key, row, [key for key, _ in rows].index(row))


@contextmanager
def _not_outliving_us(pid: int) -> Iterator[None]:
    """If the menu is killed, an orphaned fzf would go on taking Claude Code's keys."""
    command = ["/bin/sh", "-c", f"read -r _ || kill -9 {pid}"]
    with subprocess.Popen(command, stdin=subprocess.PIPE) as guard:
        yield
        guard.communicate(b"\n")


def _wrapped(messages: list[str], columns: int) -> list[str]:
    if not messages:
        return []
    import textwrap

    width = max(20, columns - 4)
    lines = [line for text in messages for line in textwrap.wrap(display.line(text, 600), width)]
    return [f"\x1b[33m{line}\x1b[0m" for line in lines]
