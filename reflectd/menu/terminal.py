"""The terminal that a host lends to its editor."""

import os
import termios
from collections.abc import Iterator
from contextlib import contextmanager, suppress

CTRL_C, ESCAPE = "\x03", "\x1b"
_INPUT, _OUTPUT, _LOCAL = 0, 1, 3


def open_tty() -> int | None:
    try:
        return os.open("/dev/tty", os.O_RDWR | os.O_NOCTTY)
    except OSError:
        return None


@contextmanager
def without(tty: int, flags: int) -> Iterator[None]:
    """An ordinary terminal but for these flags. A host may have left it in raw mode."""
    saved = termios.tcgetattr(tty)
    changed = list(saved)
    # With IXON, an early ctrl-s would freeze the screen.
    changed[_INPUT] = (saved[_INPUT] | termios.ICRNL) & ~termios.IXON
    changed[_OUTPUT] |= termios.OPOST | termios.ONLCR
    changed[_LOCAL] = (saved[_LOCAL] | termios.ICANON | termios.ECHO | termios.IEXTEN) & ~flags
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


def clear(tty: int) -> None:
    """The alternate screen, which fzf takes to be empty, and on which a host may have drawn."""
    os.write(tty, b"\x1b[?1049h\x1b[H\x1b[2J")


def say(tty: int | None, text: str) -> None:
    os.write(2 if tty is None else tty, f"reflectd: {text}\n".encode(errors="replace"))


def drop_keys() -> None:
    """Those that were pressed, and that nobody has read."""
    if (tty := open_tty()) is not None:
        with suppress(termios.error):
            termios.tcflush(tty, termios.TCIFLUSH)
        os.close(tty)
