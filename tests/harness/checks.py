"""Checks, and a made-up session whose calls pass through the real per-call hook."""

import json
import re
import uuid

from tests.harness.session import Session

LINT = "Run `make lint` before committing, because CI rejects what it flags."
PNPM = "Install packages with pnpm, because the lockfile is pnpm's."
BEFORE_COMMIT = {"run": ["git commit"], "needs": ["make lint"]}
NO_NPM = {"run": ["npm install"]}
GREEN = "Hand back green work, because I merge without looking."
TESTED = {"at": "end", "needs": ["make test"], "since": ["*.py"]}


def flags(keys):
    found = []
    for key, given in keys.items():
        flag = f"--{key.replace('_', '-')}"
        values = given if isinstance(given, list) else [given]
        found += [flag if value is True else f"{flag}={value}" for value in values]
    return found


def draft(world, keys, says=PNPM, *options, **where):
    rule = world.json("rule", "add", says, *options, **where)["id"]
    return world.json("check", "add", rule, *flags(keys), **where)["id"]


def switch_on(world, keys, says=PNPM, *options, **where):
    check = draft(world, keys, says, *options, **where)
    world.run("check", "on", check, "--yes", **where)
    return check


def settings_of(root):
    return root / ".claude/settings.local.json"


def call_hooks(world):
    """The groups that are registered for the project, and then for the user."""
    groups = []
    for path in (settings_of(world.project), world.settings_file):
        if path.exists():
            hooks = json.loads(path.read_text("utf-8-sig")).get("hooks") or {}
            groups += hooks.get("PreToolUse", [])[-1:]
    return groups


def hook_command(world):
    groups = call_hooks(world)
    assert groups, "no per-call hook is registered"
    [hook] = groups[0]["hooks"]
    return [hook["command"], *hook["args"]]


def is_hooked(world, tool):
    """As the client has it: in a plain list, Bash stands for Monitor too."""
    matchers = [group["matcher"] for group in call_hooks(world)]
    listed = "Bash" if tool == "Monitor" else tool
    return any(re.search(m, tool) if "^" in m else listed in m.split("|") for m in matchers)


def changed(path, old="a = 1", new="a = 2", created=False):
    """What the client records of a file that changed during a shell call."""
    lines = [*(f"-{line}" for line in old.splitlines()), *(f"+{n}" for n in new.splitlines())]
    seen = {"files": [{"filePath": str(path), "hunks": [{"lines": lines}]}]}
    seen |= {"changedFiles": [str(path)], "createdFiles": [str(path)] if created else []}
    return {"bashEditDiff": seen}


class Checked(Session):
    def __init__(self, world, cwd=None, **options):
        super().__init__(world, cwd, **options)
        self.hook_env = {"CLAUDE_CODE_SESSION_ATTENDED": "1", "CLAUDE_PROJECT_DIR": str(self.cwd)}
        self.told = self.shown = ""
        self.branch = "master"
        self.last_call = None

    def call_payload(self, tool, given, call_id="toolu_1", **fields):
        return self.payload(
            "PreToolUse", tool_name=tool, tool_input=given, tool_use_id=call_id, **fields
        )

    def tries(self, tool, given, outcome="ok", details=None, **fields):
        """Returns "allow", "deny" or "ask". `outcome` is "ok", "failed", "refused" or None."""
        self.last_call = call_id = f"toolu_{uuid.uuid4().hex}"
        block = {"type": "tool_use", "id": call_id, "name": tool, "input": given}
        self.row("assistant", [block], gitBranch=self.branch)
        output = ""
        if is_hooked(self.world, tool):
            payload = self.call_payload(tool, given, call_id, **fields)
            command = hook_command(self.world)
            output = self.world.exec(*command, stdin=payload, env=self.hook_env).stdout
        assert not (self.world.data / "hook-failed").exists(), self.world.log
        reply = json.loads(output or "{}")
        specific = reply.get("hookSpecificOutput", {})
        assert specific.get("permissionDecision") != "allow", "that would skip the user's dialog"
        verdict = specific.get("permissionDecision", "allow")
        self.told = specific.get("permissionDecisionReason") or specific.get("additionalContext")
        self.shown = reply.get("systemMessage")
        denial = (
            "permission-rule" if verdict == "deny" else outcome == "refused" and "user-rejected"
        )
        result = {"type": "tool_result", "tool_use_id": call_id, "content": ""}
        if outcome:
            result["is_error"] = bool(denial) or outcome == "failed"
            marks = {"toolDenialKind": denial} if denial else {"toolUseResult": details}
            self.row("user", [result], **marks)
        return verdict

    def runs(self, command, outcome="ok", details=None, **fields):
        return self.tries("Bash", {"command": command}, outcome, details, **fields)

    def edits(self, path="src/cart.py", old="a", new="b", outcome="ok"):
        given = {"file_path": str(self.cwd / path), "old_string": old, "new_string": new}
        return self.tries("Edit", given, outcome)

    def writes(self, path, content):
        return self.tries("Write", {"file_path": str(self.cwd / path), "content": content})

    def ends(self, **fields):
        """The agent answers. If that is held, the client notes it."""
        self.answer(answer := f"Done {uuid.uuid4().hex[:6]}.")
        reply = self.hook("Stop", self.hook_env, last_assistant_message=answer, **fields)
        if "model" in reply:
            attachment = {"type": "hook_additional_context", "hookEvent": "Stop"}
            self.row("attachment", "", attachment=attachment)
        return reply

    def compacts(self):
        self.row("system", "", subtype="compact_boundary")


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
            session.call("Bash", command=f"sed -i 's/a = 2/a = 3/' src/part{number}.py")
            message = f"\"$(cat <<'EOF'\nMend part {number}\n\nIt's rounded now.\nEOF\n)\""
            session.call("Bash", "1 file", command=f"git add -A && git commit -m {message}")
    block = session.path.read_text()
    with session.path.open("a") as file:
        for copy in range(megabytes * 2**20 // len(block)):
            file.write(
                block.replace('"uuid": "', f'"uuid": "{copy}')
                .replace("toolu_", f"t{copy}_")
                .replace(" part ", f" part {copy}.")
                .replace("a = 3/", f"a = {copy}/")
                .replace("-q t", f"-q t{copy}_")
            )
