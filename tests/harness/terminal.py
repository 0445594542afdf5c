"""A terminal, by way of a private tmux server, and the real client in it."""

import re
import shlex
import time
import uuid

from tests.harness.world import eventually


class Terminal:
    """Shows what the user would see. With `in_tmux`, that is a second tmux with its status bar."""

    def __init__(self, world, *command, in_tmux=False, env=None, cwd=None, size=(120, 36)):
        self.world = world
        self._socket = world.base / f"screen-{uuid.uuid4().hex[:6]}"
        self.users_socket = f"{self._socket}-user"
        if in_tmux:
            own = ["tmux", "-u", "-f", "/dev/null", "-S", self.users_socket]
            command = [*own, "set", "-s", "escape-time", "0", ";", "new-session", "env", *command]
        given = [f"{key}={value}" for key, value in (env or {}).items()]
        line = shlex.join(["env", "-u", "TMUX", "-u", "TMUX_PANE", *given, *map(str, command)])
        self._tmux(
            *("-f", "/dev/null", "new-session", "-d", "-x", size[0], "-y", size[1]),
            *("/bin/sh", "-c", f'{line}; echo "[exit $?]"; exec sleep 600'),
            cwd=cwd,
        )

    def _tmux(self, *arguments, cwd=None):
        return self.world.exec("tmux", "-u", "-S", self._socket, *arguments, cwd=cwd).stdout

    def users_tmux(self, *arguments):
        return self.world.exec("tmux", "-u", "-S", self.users_socket, *arguments).stdout

    def capture(self, *options):
        return self._tmux("capture-pane", "-p", *options)

    @property
    def screen(self):
        return self.capture()

    @property
    def tty(self):
        return self._tmux("display-message", "-p", "#{pane_tty}").strip()

    def until(self, probe, what):
        return eventually(probe, lambda: f"{what}\n{self.screen}\n{self.world.log}")

    def see(self, text):
        return self.until(lambda: text in (screen := self.screen) and screen, repr(text))

    def press(self, *keys):
        self._tmux("send-keys", *keys)

    def type(self, text):
        self._tmux("send-keys", "-l", "--", text)

    def paste(self, text):
        self._tmux("set-buffer", "--", text)
        self._tmux("paste-buffer", "-p")

    def answer(self, dialog, key="Enter"):
        """A dialog that has only just opened ignores keys, so the key is repeated until it acts."""
        self.see(dialog)
        for _ in range(20):
            time.sleep(0.5)
            self.press(key)
            for _ in range(40):
                if dialog not in self.screen:
                    return
                time.sleep(0.05)
        raise AssertionError(f"the dialog stays open\n{self.screen}")

    def choose(self, text, key="Enter"):
        """Finds a row of the menu by typing, and presses a key on it."""
        self.see("esc back")
        self.press("C-u")
        self.until(lambda: re.search(r"reflectd ›\s+< (\d+)/\1\b", self.screen), "the whole list")
        self.type(text)
        self.see(f"reflectd › {text}")
        narrowed = rf"(?s)< (1/1\b|(\d+)/(?!\2\b)).*\n> [^\n│]*{re.escape(text)}"
        self.until(lambda: re.search(narrowed, self.screen), f"the row {text}")
        self.press(key)


class Claude(Terminal):
    def __init__(self, world, *arguments, mode="manual", **options):
        permissions = ["--permission-mode", mode] if mode else []
        super().__init__(world, "claude", *permissions, *arguments, **options)
        self.see("❯")

    @property
    def box(self):
        """What stands in the input box."""
        parts = re.split(r"(?m)^─{3}.*─{17}.*$", self.screen)
        return " ".join(parts[-2].replace("❯", "").split()) if len(parts) > 2 else ""

    @property
    def status(self):
        """reflectd's line under the input box."""
        line = re.search(r"⚠ reflectd: ([^│\n]*)", self.screen)
        return line[1].strip() if line else ""

    def see_status(self, text):
        return self.until(lambda: text in (line := self.status) and line, f"the status {text!r}")

    def clear_box(self):
        self.press("C-c")
        self.until(lambda: not self.box, "an empty box")

    def see_in_box(self, text):
        return self.until(lambda: text in (box := self.box) and box, f"{text!r} in the box")

    def draft(self, text):
        self.type(text)
        self.see_in_box(text)

    def submit(self, text):
        self.draft(text)
        # An Enter that comes in one read with the text is taken as part of a paste.
        time.sleep(0.2)
        self.press("Enter")

    def say(self, text, *steps):
        """One turn, scripted to end in a word that is then awaited."""
        word = f"done-{uuid.uuid4().hex[:6]}"
        self.world.api.on(text, *steps, word)
        self.submit(text)
        self.see(word)
        self.idle()

    def idle(self):
        self.until(
            lambda: not re.search("esc to interrupt|running .*hook", self.screen), "idleness"
        )

    def menu(self):
        self.press("C-g")
        return self.see("ctrl-o other mode")

    def quit(self):
        self.submit("/exit")
        self.see("[exit 0]")
