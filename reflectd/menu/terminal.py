"""The terminal that a host lends to its editor."""

import os
import select
import termios

CTRL_C = "\x03"
ESCAPE = "\x1b"
# The places of the flags in what `tcgetattr` returns.
_INPUT = 0
_OUTPUT = 1
_LOCAL = 3
_LINE_EDITING = termios.ICANON | termios.ECHO | termios.IEXTEN


def open_tty() -> int | None:
    try:
        return os.open("/dev/tty", os.O_RDWR | os.O_NOCTTY)
    except OSError:
        return None


class Without:
    """An ordinary terminal but for these flags. A host may have left it in raw mode."""

    def __init__(self, tty: int | None, flags: int) -> None:
        self._tty = tty
        self._flags = flags

    def __enter__(self) -> "Without":
        if self._tty is None:
            return self
        self._saved = termios.tcgetattr(self._tty)
        self._set(self._flags)
        return self

    def hold_keys(self) -> None:
        """Until `let_go`, what is typed ahead reaches fzf as it was typed."""
        self._set(self._flags | _LINE_EDITING, turns_enter=False)

    def let_go(self) -> None:
        self._set(self._flags)

    def _set(self, flags: int, *, turns_enter: bool = True) -> None:
        if self._tty is None:
            return
        changed = list(self._saved)
        changed[_INPUT] &= ~termios.IXON  # or an early ctrl-s would freeze the screen
        changed[_INPUT] &= ~termios.ICRNL
        if turns_enter:
            changed[_INPUT] |= termios.ICRNL
        changed[_OUTPUT] |= termios.OPOST | termios.ONLCR
        changed[_LOCAL] |= _LINE_EDITING
        changed[_LOCAL] &= ~flags
        try:
            termios.tcsetattr(self._tty, termios.TCSANOW, changed)
        except termios.error:  # the terminal has been closed
            self._tty = None

    def __exit__(self, *_: object) -> None:
        self.restore()

    def restore(self) -> None:
        if self._tty is None:
            return
        try:
            termios.tcsetattr(self._tty, termios.TCSANOW, self._saved)
        except termios.error:  # the terminal has been closed
            pass
        finally:
            self._tty = None


def single_keys(tty: int) -> Without:
    return Without(tty, termios.ISIG | termios.ICANON | termios.ECHO)


def read_key(tty: int, timeout: float | None) -> str:
    """Empty if none came. An arrow key is one longer string, and so is not taken for Esc."""
    if not select.select([tty], [], [], timeout)[0]:
        return ""
    return os.read(tty, 64).decode(errors="replace") or CTRL_C


def columns(tty: int) -> int:
    return os.get_terminal_size(tty).columns or 80


def clear(tty: int) -> None:
    """The alternate screen, which fzf takes to be empty, and on which a host may have drawn."""
    os.write(tty, b"\x1b[?1049h\x1b[H\x1b[2J")


def say(tty: int | None, text: str) -> None:
    line = f"reflectd: {text}\n".encode(errors="replace")
    if tty is None:
        os.write(2, line)
    else:
        os.write(tty, b"\r\x1b[K" + line)  # a host may have left the cursor after its own words


def drop_keys() -> None:
    """Those that were pressed, and that nobody has read."""
    tty = open_tty()
    if tty is None:
        return
    try:
        termios.tcflush(tty, termios.TCIFLUSH)
    except termios.error:  # the terminal has been closed
        pass
    finally:
        os.close(tty)
