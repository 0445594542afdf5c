"""A made-up session: a transcript in the client's format, and the real hook."""

import json
import re
import uuid
from datetime import UTC, datetime, timedelta


class Session:
    def __init__(self, world, cwd=None, start=None):
        self.world = world
        self.id = str(uuid.uuid4())
        self.cwd = cwd or world.project
        self.clock = start
        self.prompt_id = None
        folder = world.home / ".claude/projects" / re.sub(r"[^A-Za-z0-9]", "-", str(self.cwd))
        folder.mkdir(parents=True, exist_ok=True)
        self.path = folder / f"{self.id}.jsonl"
        self.env = {"CLAUDE_CODE_SESSION_ID": self.id}

    def row(self, kind, content, after=0, **fields):
        """With a `start`, time moves only by `after` seconds."""
        if self.clock:
            self.clock += timedelta(seconds=after)
        row = {
            "type": kind,
            "uuid": str(uuid.uuid4()),
            "timestamp": (self.clock or datetime.now(UTC)).isoformat(),
            "cwd": str(self.cwd),
            "message": {"role": kind, "content": content},
            **({"promptId": self.prompt_id} if kind == "user" else {}),
            **fields,
        }
        with self.path.open("a") as file:
            file.write(json.dumps(row) + "\n")

    def prompt(self, text="go on", after=0):
        self.prompt_id = str(uuid.uuid4())
        self.row("user", text, after, origin={"kind": "human"})

    def skill(self, name, after=0):
        self.prompt(
            f"<command-message>x</command-message>\n<command-name>/{name}</command-name>", after
        )

    def answer(self, text="ok", after=0):
        self.row("assistant", [{"type": "text", "text": text}], after)

    def call(self, tool="Read", output="", failed=False, after=0, takes=0, marks=None, **given):
        call_id = f"toolu_{uuid.uuid4().hex}"
        self.row(
            "assistant", [{"type": "tool_use", "id": call_id, "name": tool, "input": given}], after
        )
        result = {
            "type": "tool_result",
            "tool_use_id": call_id,
            "content": output,
            "is_error": failed,
        }
        self.row("user", [result], takes, **marks or {})

    def reject(self, reason="", **given):
        marks = {"toolDenialKind": "user-rejected", "userFeedback": reason}
        self.call("Bash", "The user doesn't want to proceed", True, marks=marks, **given)

    def payload(self, event, **fields):
        usual = {"session_id": self.id, "transcript_path": str(self.path), "cwd": str(self.cwd)}
        return json.dumps(usual | {"hook_event_name": event, "prompt_id": self.prompt_id} | fields)

    def hook(self, event, env=None, **fields):
        """Fired once, as the client fires it."""
        env = {"CLAUDE_CODE_SESSION_ATTENDED": "1"} | (env or {})
        payload = self.payload(event, **fields)
        output = self.world.exec(*self.world.hook_command, stdin=payload, env=env).stdout
        assert not (self.world.data / "hook-failed").exists(), self.world.log
        if not output.startswith("{"):
            return {"model": output} if output else {}
        reply = json.loads(output)
        model = reply.get("hookSpecificOutput", {}).get("additionalContext")
        return {k: v for k, v in {"model": model, "user": reply.get("systemMessage")}.items() if v}

    def settle(self):
        """The daemon notes what was shown after its reply, and before the session's next hook."""
        self.hook("FileChanged")

    def start(self, **options):
        return self.hook("SessionStart", source="startup", **options)

    def turn(self, text="go on", **options):
        self.prompt(text)
        self.answer()
        return self.hook("Stop", **options)

    @property
    def status(self):
        return next((s for s in self.world.json("status")["sessions"] if s["id"] == self.id), None)
