"""The user's choice on the first page, while the rest of the menu loads behind it.

Loading takes a few tenths of a second. Esc, and Enter on the first row, do not wait for that.
"""

import json
import threading
from contextlib import suppress

from reflectd.menu import fzf
from reflectd.menu.editor import Editor
from reflectd.menu.first_paint import Painted

# What fzf prints for Enter on the first row: no key's name, and then the row.
_OWN_EDITOR = "\nedit:0\t"


def settle(prompt: str, tty: int, painted: Painted) -> int | None:
    """Returns the exit status, or None for a choice that `client` has to act on."""
    loader = threading.Thread(target=_load, args=(prompt, tty, painted), daemon=True)
    loader.start()
    status, output = painted.fzf.wait()
    if status == fzf.ABORTED and not painted.fzf.was_stopped:
        painted.close()
        return 0
    if output.startswith(_OWN_EDITOR) and painted.editor:
        painted.close()
        with suppress(OSError):  # `client` meets it again, and tells
            return Editor(*json.loads(painted.editor)).edit_from_menu(tty, prompt)
    loader.join()
    return None


def _load(prompt: str, tty: int, painted: Painted) -> None:
    try:
        from reflectd.menu import client  # the slow part

        client.serve_previews(prompt, tty, painted)
    except Exception:  # the main thread meets it again, and tells
        painted.fzf.stop()
