"""Checks, and a made-up session whose calls pass through the real per-call hook."""

import json
import uuid

from tests.harness.session import Session

LINT = "Run `make lint` before committing, because CI rejects what it flags."
PNPM = "Install packages with pnpm, because the lockfile is pnpm's."
BEFORE_COMMIT = {"run": ["git commit"], "needs": ["make lint"]}
NO_NPM = {"run": ["npm install"]}


def flags(keys):
    pairs = ((k, v) for k, given in keys.items() for v in ([given] if k == "text" else given))
    return [f"--{key}={value}" for key, value in pairs]


def draft(world, keys, says=PNPM, *options, **where):
    rule = world.json("rule", "add", says, *options, **where)["id"]
    return world.json("check", "add", rule, *flags(keys), **where)["id"]


def switch_on(world, keys, says=PNPM, *options, **where):
    check = draft(world, keys, says, *options, **where)
    world.run("check", "on", check, "--yes", **where)
    return check


def settings_of(root):
    return root / ".claude/settings.local.json"


def hook_command(world):
    """As it is registered for the project, or else for the user."""
    for path in (settings_of(world.project), world.settings_file):
        if path.exists() and (hooks := json.loads(path.read_text("utf-8-sig")).get("hooks")):
            return [hooks["PreToolUse"][-1]["hooks"][0]["command"]]
    raise AssertionError("no per-call hook is registered")


class Checked(Session):
    def __init__(self, world, cwd=None, **options):
        super().__init__(world, cwd, **options)
        self.hook_env = {"CLAUDE_CODE_SESSION_ATTENDED": "1", "CLAUDE_PROJECT_DIR": str(self.cwd)}
        self.told = self.shown = ""

    def call_payload(self, tool, given, call_id="toolu_1", **fields):
        return self.payload(
            "PreToolUse", tool_name=tool, tool_input=given, tool_use_id=call_id, **fields
        )

    def tries(self, tool, given, outcome="ok", **fields):
        """Returns "allow", "deny" or "ask". `outcome` is "ok", "failed", "refused" or None."""
        call_id = f"toolu_{uuid.uuid4().hex}"
        self.row("assistant", [{"type": "tool_use", "id": call_id, "name": tool, "input": given}])
        payload = self.call_payload(tool, given, call_id, **fields)
        output = self.world.exec(*hook_command(self.world), stdin=payload, env=self.hook_env).stdout
        assert not (self.world.data / "hook-failed").exists(), self.world.log
        reply = json.loads(output or "{}")
        specific = reply.get("hookSpecificOutput", {})
        assert specific.get("permissionDecision") != "allow", "that would skip the user's dialog"
        verdict = specific.get("permissionDecision", "allow")
        self.told, self.shown = specific.get("permissionDecisionReason"), reply.get("systemMessage")
        denial = (
            "permission-rule" if verdict == "deny" else outcome == "refused" and "user-rejected"
        )
        result = {"type": "tool_result", "tool_use_id": call_id, "content": ""}
        if outcome:
            result["is_error"] = bool(denial) or outcome == "failed"
            self.row("user", [result], **{"toolDenialKind": denial} if denial else {})
        return verdict

    def runs(self, command, outcome="ok", **fields):
        return self.tries("Bash", {"command": command}, outcome, **fields)

    def edits(self, path="src/cart.py", old="a", new="b", outcome="ok"):
        given = {"file_path": str(self.cwd / path), "old_string": old, "new_string": new}
        return self.tries("Edit", given, outcome)

    def writes(self, path, content):
        return self.tries("Write", {"file_path": str(self.cwd / path), "content": content})


def long_history(session, megabytes):
    """With the mix of real sessions: many small rows, and most of the bytes in files read."""
    for number in range(40):
        session.prompt("go on with the cart"), session.answer("I will look at it first. " * 8)
        session.call("Read", "    return sum(items)  # a line of the file\n" * 120)
        path = str(session.cwd / f"src/part{number}.py")
        session.call(
            "Edit", "ok", file_path=path, old_string="a = 1\n" * 9, new_string="a = 2\n" * 9
        )
        session.call("Bash", "ok\n" * 200, command=f"cd src && pytest -q t{number}.py 2>&1 | tail")
        if number % 5 == 0:
            message = f"\"$(cat <<'EOF'\nMend part {number}\n\nIt's rounded now.\nEOF\n)\""
            session.call("Bash", "1 file", command=f"git add -A && git commit -m {message}")
    block = session.path.read_text()
    with session.path.open("a") as file:
        for copy in range(megabytes * 2**20 // len(block)):
            file.write(
                block.replace('"uuid": "', f'"uuid": "{copy}')
                .replace("toolu_", f"t{copy}_")
                .replace(" part ", f" part {copy}.")
                .replace("-q t", f"-q t{copy}_")
            )
