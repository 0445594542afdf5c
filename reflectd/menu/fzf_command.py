"""How fzf is started, for a page or for a question."""

import shlex
import sys
import textwrap
from collections.abc import Iterable

from reflectd.menu import keys
from reflectd.menu.page import Page
from reflectd.system import paths
from reflectd.text import display

_LOOK = ("--layout=reverse", "--info=inline", "--cycle", "--prompt=reflectd › ", "--no-hscroll")
# Whole words, because among the letters of a long rationale a fuzzy search finds anything.
_SEARCH = ("--exact", "-i", "--tiebreak=begin,index")
# fzf would stop only itself, and so neither the client nor the shell would get the terminal back.
_NO_SUSPEND = "--bind=ctrl-z:ignore"
_COMMAND = ("fzf", *_LOOK, *_SEARCH, _NO_SUSPEND, "--ansi", "--delimiter=\t", "--with-nth=2..")
_BESIDE = "right,50%,border-left,wrap"
_BELOW = "down,45%,border-top,wrap"
_SIDE_BY_SIDE_COLUMNS = 100
# What fzf runs to ask the menu's server. A preview then costs one bare interpreter.
_ASKER = """
import _socket, posix, sys
s = _socket.socket(1)
s.connect(sys.argv[1])
columns = posix.environ.get(b"FZF_PREVIEW_COLUMNS", b"80")
s.sendall(b" ".join([sys.argv[2].encode(), columns, sys.argv[3][:200].encode(errors="replace")]))
while b := s.recv(65536): sys.stdout.buffer.write(b)
"""


def socket_of(pid: int) -> str:
    """Where the server of that menu listens."""
    return str(paths.runtime() / f"menu-{pid}.sock")


def for_page(
    page: Page, messages: list[str], position: int, columns: int, socket: str
) -> list[str]:
    is_wide = columns >= _SIDE_BY_SIDE_COLUMNS
    notes = _wrapped([*page.notes, *messages], columns // 2 if is_wide else columns)
    command = [
        *_COMMAND,
        "--expect=" + ",".join(keys.ALL),
        "--header=" + "\n".join([*page.keys, *notes]),
        f"--preview={_ask(socket)} preview {{1}}",
        f"--preview-window={_BESIDE if is_wide else _BELOW}",
        # The rationales would treble fzf's time to start, so they come with the first letter.
        f"--bind=change:first+reload-sync:{_ask(socket)} rows {{q}}",
    ]
    if position:
        command += ["--sync", f"--bind=start:pos({position + 1})"]
    return command


def for_question(question: str, answer_keys: list[str], columns: int) -> list[str]:
    return _question(_wrapped([question], columns), answer_keys)


def for_question_with_facts(
    question: str, answer_keys: list[str], columns: int, lines: int, socket: str
) -> list[str]:
    header = [*_wrapped([question], columns), "pgdn and pgup scroll · esc back"]
    room = lines - len(header) - len(answer_keys) - 2
    return [
        *_question(header, answer_keys),
        f"--preview={_ask(socket)} facts all",
        f"--preview-window=down,{max(3, room)},border-top,wrap",
        "--bind=pgdn:preview-page-down,pgup:preview-page-up",
    ]


def _question(header: list[str], answer_keys: list[str]) -> list[str]:
    expected = ",".join(answer_keys)
    return [*_COMMAND, "--header=" + "\n".join(header), "--disabled", f"--expect={expected}"]


def _ask(socket: str) -> str:
    return "exec " + shlex.join([sys.executable, "-IS", "-c", _ASKER, socket])


def _wrapped(messages: Iterable[str], columns: int) -> list[str]:
    width = max(20, columns - 4)
    lines = []
    for message in messages:
        lines += textwrap.wrap(display.line(message, 600), width, break_on_hyphens=False)
    return [f"\x1b[33m{line}\x1b[0m" for line in lines]
