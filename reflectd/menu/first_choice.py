"""The user's choice on the first page, while the rest of the menu loads behind it.

Loading takes a few tenths of a second. Esc, a search and the editor do not wait for that.
"""

import json
import threading
from contextlib import suppress
from functools import cached_property

from reflectd.menu import first_paint, fzf, serving, terminal
from reflectd.menu.editor import Editor
from reflectd.menu.first_paint import NoMenu, Painted

# What fzf prints for Enter on the first row: no key's name, and then the row.
_OWN_EDITOR = "\nedit:0\t"


def settle(prompt: str, tty: int, mode: terminal.Without, reply: Painted | NoMenu) -> int | None:
    """Returns the exit status, or None for what `client` has to act on."""
    if isinstance(reply, NoMenu):
        return _only_edit(prompt, mode, reply)
    loading = _Loading(prompt, tty, reply)
    serving.serve(reply.server, loading.answer)
    status, output = reply.fzf.wait()
    mode.let_go()
    if status == fzf.ABORTED and not reply.fzf.was_stopped:
        reply.close()
        return 0
    if output.startswith(_OWN_EDITOR) and reply.editor:
        reply.close()
        with suppress(OSError):  # `client` meets it again, and tells
            return Editor(*json.loads(reply.editor)).edit_from_menu(tty, prompt)
    loading.thread.join()
    return None


def _only_edit(file: str, mode: terminal.Without, reply: NoMenu) -> int | None:
    if reply.is_prompt:
        mode.let_go()
    else:
        mode.restore()
    try:
        return Editor(*json.loads(reply.editor)).edit(file)
    except OSError:  # `client` meets it again, and tells
        return None


class _Loading:
    def __init__(self, prompt: str, tty: int, painted: Painted) -> None:
        self._prompt = prompt
        self._tty = tty
        self._painted = painted
        self._loaded: serving.Answer | None = None
        self.thread = threading.Thread(target=self._load, daemon=True)
        self.thread.start()

    def answer(self, request: serving.Request) -> bytes:
        """Until it has its rows, fzf filters nothing, and Enter would take the first."""
        if request.what == "rows" and not request.subject.strip():
            return self._painted.lines
        if request.what == "rows" and self._loaded is None and self._daemons_rows:
            return self._daemons_rows
        self.thread.join()
        return self._loaded(request) if self._loaded else b""

    @cached_property
    def _daemons_rows(self) -> bytes:
        return first_paint.rows_to_search(self._prompt, self._tty)

    def _load(self) -> None:
        try:
            from reflectd.menu import client  # the slow part

            self._loaded = client.answers_for(self._prompt, self._tty)
        except Exception:  # the main thread meets it again, and tells
            self._painted.fzf.stop()
