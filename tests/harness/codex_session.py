"""A Codex session that goes on without the client, by repeating one of its real turns."""

import json
import uuid

from tests.harness.codex import Codex
from tests.harness.responses import shell


class CodexSession:
    def __init__(self, home):
        self.world = home.world
        terminal = Codex(home, "--no-daemon", trusts=True)
        terminal.say("first")
        [self.path] = home.transcripts()
        terminal.say("second", shell("cat src/cart.py"))
        terminal.submit("/quit")
        terminal.see("[exit 0]")
        lines = self.path.read_text().splitlines(keepends=True)
        began = max(n for n, line in enumerate(lines) if '"type":"task_started"' in line)
        self.id = json.loads(lines[0])["payload"]["id"]
        self._rows, self._first_turn = "".join(lines[began:]), json.loads(lines[began])["payload"]
        self._turn = ""
        hook = json.loads((home.folder / "hooks.json").read_text())["hooks"]["Stop"][0]["hooks"][0]
        self.hook_command = [self.world.env["SHELL"], "-c", hook["command"]]

    def add_turn(self):
        self._turn = str(uuid.uuid4())
        with self.path.open("a") as file:
            file.write(self._rows.replace(self._first_turn["turn_id"], self._turn))

    def payload(self, event, **fields):
        usual = {"session_id": self.id, "transcript_path": str(self.path), "turn_id": self._turn}
        return json.dumps(
            usual | {"cwd": str(self.world.project), "hook_event_name": event} | fields
        )

    def hook(self, event, **fields):
        output = self.world.exec(*self.hook_command, stdin=self.payload(event, **fields)).stdout
        return json.loads(output or "{}")
