"""The terminal that a host lends to its editor."""

import os
import termios
from collections.abc import Iterator
from contextlib import contextmanager, suppress

CTRL_C, ESCAPE = "\x03", "\x1b"
_INPUT_FLAGS, _LOCAL_FLAGS = 0, 3


def open_tty() -> int | None:
    try:
        return os.open("/dev/tty", os.O_RDWR | os.O_NOCTTY)
    except OSError:
        return None


@contextmanager
def without(tty: int, flags: int) -> Iterator[None]:
    saved = termios.tcgetattr(tty)
    changed = list(saved)
    changed[_LOCAL_FLAGS] &= ~flags
    changed[_INPUT_FLAGS] &= ~termios.IXON  # or an early ctrl-s would freeze the screen
    termios.tcsetattr(tty, termios.TCSANOW, changed)
    try:
        yield
    finally:
        with suppress(termios.error):  # the terminal has been closed
            termios.tcsetattr(tty, termios.TCSANOW, saved)


@contextmanager
def single_keys(tty: int) -> Iterator[None]:
    with without(tty, termios.ISIG | termios.ICANON | termios.ECHO):
        yield


def read_key(tty: int, timeout: float | None) -> str:
    """Empty if none came. An arrow key is one longer string, and so is not taken for Esc."""
    import select

    if not select.select([tty], [], [], timeout)[0]:
        return ""
    return os.read(tty, 64).decode(errors="replace") or CTRL_C


def say(tty: int | None, text: str) -> None:
    os.write(2 if tty is None else tty, f"reflectd: {text}\n".encode(errors="replace"))
