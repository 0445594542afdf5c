"""One run of fzf. Importing `subprocess` for it would add half to the time of the first paint."""

import os

NO_MATCH = 1
ABORTED = 130
_SIGTERM = 15


class Fzf:
    def __init__(self, command: list[bytes], lines: bytes) -> None:
        its_input, rows = os.pipe()
        self._answer, its_output = os.pipe()
        # Unless it finds all its rows and their end at once, fzf sleeps before it looks again.
        os.set_blocking(rows, False)
        rest = lines[os.write(rows, lines) :]
        if not rest:
            os.close(rows)
        self._pid = _spawn(command, its_input, its_output)
        if rest:
            _send(rows, rest)
        # If the menu is killed, an orphaned fzf would go on taking the host's keys.
        lifeline, self._held = os.pipe()
        self._guard = _spawn([b"/bin/sh", b"-c", b"read -r _ || kill -9 %d" % self._pid], lifeline)
        self.was_stopped = False
        self._has_answered = False
        self._outcome: tuple[int, str] | None = None

    def wait(self) -> tuple[int, str]:
        """Its exit status, and what it printed."""
        if self._outcome is None:
            self._outcome = self._see_out()
        return self._outcome

    def stop(self) -> None:
        """If it still runs, it gives the terminal back."""
        if not self._has_answered:
            self.was_stopped = True
            os.kill(self._pid, _SIGTERM)

    def _see_out(self) -> tuple[int, str]:
        with open(self._answer, "rb") as stdout, open(self._held, "wb") as all_is_well:
            output = stdout.read().decode(errors="replace")
            self._has_answered = True
            all_is_well.write(b"\n")
        os.waitpid(self._guard, 0)
        _, status = os.waitpid(self._pid, 0)
        return os.waitstatus_to_exitcode(status), output


def _send(pipe: int, content: bytes) -> None:
    os.set_blocking(pipe, True)
    try:
        with open(pipe, "wb") as stdin:
            stdin.write(content)
    except BrokenPipeError:  # the user has chosen already
        pass


def _spawn(command: list[bytes], *streams: int) -> int:
    """`streams` become its standard input and output, and are closed here."""
    moves = [(os.POSIX_SPAWN_DUP2, stream, number) for number, stream in enumerate(streams)]
    pid = os.posix_spawnp(command[0], command, _environment(), file_actions=moves)
    for stream in streams:
        os.close(stream)
    return pid


def _environment() -> dict[bytes, bytes]:
    # The user's own defaults, such as --select-1 or --tmux, would change what a key does.
    env = {key: value for key, value in os.environb.items() if not key.startswith(b"FZF_")}
    env[b"SHELL"] = b"/bin/sh"
    # With more threads or an early collection, its reader may miss the end of the rows, and sleep.
    env[b"GOMAXPROCS"] = b"1"
    env[b"GOGC"] = b"800"
    return env
