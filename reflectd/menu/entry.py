"""What Ctrl-G runs. It has fzf paint the daemon's page, and loads the rest as the user looks."""

import os
import termios

from reflectd.menu import first_paint, terminal


def run(arguments: list[str]) -> int:
    tty = terminal.open_tty()
    # As a signal, Ctrl-C would quit the host itself.
    with terminal.Without(tty, termios.ISIG) as mode:
        mode.hold_keys()
        reply = None
        if tty is not None and len(arguments) == 1:
            reply = first_paint.from_warm_daemon(arguments[0], tty)
        painted = reply if isinstance(reply, first_paint.Painted) else None
        try:  # each import here takes longer than all that comes before the paint
            if tty is not None and reply:
                from reflectd.menu import first_choice

                status = first_choice.settle(arguments[0], tty, mode, reply)
                if status is not None:
                    return status
            from reflectd.menu import client
        except ImportError as error:  # in mid-upgrade, or a library is broken
            if painted:
                painted.close()
            mode.restore()
            return _any_editor(arguments, error)
        return client.run(arguments, tty, mode, painted)


def _any_editor(arguments: list[str], error: ImportError) -> int:
    terminal.say(None, f"could not load ({error}); install it again")
    if not arguments:
        return 1
    return os.spawnv(os.P_WAIT, "/bin/sh", ["sh", "-c", '${EDITOR:-vi} "$@"', "sh", *arguments])
