"""The real Codex client in a world: its config folder, `codex exec`, and its terminal."""

import importlib.util
import json
import re
import shlex
import uuid
from pathlib import Path

from tests.harness.responses import Responses
from tests.harness.terminal import Claude, Terminal

CLIENT = Path(importlib.util.find_spec("codex_cli_bin").origin).parent / "bin" / "codex"
KEY = "dummy-key-for-the-scripted-api"
# The scratch home is in the temporary folder, which the sandbox could otherwise write to.
_CONFIG = """\
model_provider = "scripted"
check_for_update_on_startup = false
analytics.enabled = false
tui.animations = false

[features]
apps = false
plugins = false

[model_providers.scripted]
name = "scripted"
base_url = "{url}"
env_key = "SCRIPTED_KEY"

[sandbox_workspace_write]
exclude_slash_tmp = true
"""


class CodexHome:
    """Puts Codex on the world's machine. Its background server ends with the world."""

    def __init__(self, world, folder=None):
        self.world = world
        self.api = Responses()
        self.folder = folder or world.home / ".codex"
        self.folder.mkdir(parents=True)
        self.launcher = self.folder / "skills/reflectd/bin/reflectd"
        self.reflectd = shlex.join(["/bin/sh", str(self.launcher)])
        self.config = self.folder / "config.toml"
        self.config.write_text(_CONFIG.format(url=self.api.url))
        self.trust(world.project)
        (world.bin / "codex").symlink_to(CLIENT)
        self._pin_the_server()
        # The agent's shell is a login shell, which resets the PATH.
        (world.home / ".profile").write_text(f"export PATH='{world.env['PATH']}'\n")
        world.env["SCRIPTED_KEY"] = KEY
        if folder:
            world.env["CODEX_HOME"] = str(folder)

    def _pin_the_server(self):
        """Left alone, it copies the client's 400 MB into the folder, and looks for updates."""
        current = self.folder / "packages/app-server-daemon/current"
        current.parent.mkdir(parents=True)
        current.symlink_to(CLIENT.parents[1])
        (self.folder / "app-server-daemon").mkdir(mode=0o700)
        settings = {"updater": {"autoUpdateEnabled": False}}
        (self.folder / "app-server-daemon/settings.json").write_text(json.dumps(settings))

    def trust(self, project):
        self.append(f'[projects.{json.dumps(str(project))}]\ntrust_level = "trusted"')

    def append(self, tables):
        self.config.write_text(f"{self.config.read_text()}\n{tables}\n")

    def prepend(self, keys):
        self.config.write_text(f"{keys}\n{self.config.read_text()}")

    def install(self, **settings):
        self.world.configure(**settings)
        return self.world.run("install", "--host", "codex", "--yes")

    def exec(self, prompt, *steps, options=(), **more):
        """One unattended run, with the hooks as if trusted. Returns its requests."""
        self.api.on(prompt, *steps)
        before = len(self.api.requests)
        self.world.exec(
            "codex", "exec", "--dangerously-bypass-hook-trust", *options, "-", stdin=prompt, **more
        )
        return self.api.requests[before:]

    def transcripts(self):
        return sorted((self.folder / "sessions").rglob("*.jsonl"))

    def close(self):
        self.api.close()


class Codex(Terminal):
    """With `trusts`, it expects the dialog about new hooks, and trusts them as a user would."""

    see_in_box, draft, submit, menu = Claude.see_in_box, Claude.draft, Claude.submit, Claude.menu

    def __init__(self, home, *arguments, trusts=False, size=(80, 30), **options):
        super().__init__(home.world, "codex", *arguments, size=size, **options)
        self.api = home.api
        if trusts:
            self.see("Hooks need review")
            self.until(lambda: self.press("2") or "› 2. Trust all" in self.screen, "the choice")
            self.press("Enter")
        # The input box is drawn before any dialog, and the folder only once the session is open.
        self.until(lambda: re.search(r"(?m)^  GPT-.* · [~/]", self.screen), "the status line")

    @property
    def box(self):
        """What stands in the input box."""
        _, mark, rest = self.screen.rpartition("\n› ")
        return " ".join(rest.partition("\n  GPT-")[0].split()) if mark else ""

    def say(self, text, *steps):
        """One turn, with its hooks and whatever they add to it."""
        word = f"done-{uuid.uuid4().hex[:6]}"
        self.api.on(text, *steps, word)
        self.submit(text)
        return self.until(
            lambda: re.search(rf"(?s){word}.*Worked for", screen := self.screen) and screen, word
        )
