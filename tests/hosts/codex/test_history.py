from reflectd.hosts import transcripts
from tests.harness.codex import Codex
from tests.harness.replies import findings
from tests.harness.responses import function, patch, shell
from tests.harness.session import Session

OPTIONS = [{"label": label, "description": label} for label in ("pnpm", "npm")]
QUESTION = {"id": "tool", "header": "Tool", "question": "Never use yarn?", "options": OPTIONS}


def test_sessions_from_before_the_install_are_read_with_claude_codes(world, codex):
    world.script("pytest", "exit 1")
    terminal = Codex(codex, "--no-daemon")
    edit = patch("*** Update File: src/cart.py", "@@", "-    return sum(items)", "+    return 0")
    terminal.say("mend the total", edit, shell("echo 'FAILED test_total'; pytest"))
    terminal.press("BTab")
    codex.api.on("plan the rest", function("request_user_input", questions=[QUESTION]), "Planned.")
    terminal.submit("plan the rest")
    terminal.answer("enter to submit")
    terminal.see("Planned.")
    [path] = codex.transcripts()
    said = [(entry.kind, entry.words) for entry in transcripts.read(path) if entry.words]
    assert said == [("prompt", "mend the total"), ("prompt", "plan the rest"), ("choice", "pnpm")]

    claude = Session(world)
    claude.prompt("said to the other client"), claude.call("Bash", command="pytest -x")
    world.run("install", "--host", "claude", "--host", "codex", "--yes")
    assert "FAILED test_total" in world.run("task", "candidates", "--transcript", path)
    rule = world.json("rule", "add", "Run the tests with make, because it sets the path.")["id"]
    check = world.json("check", "add", rule, "--run", "pytest")["id"]
    hits = world.json("check", "test", check)["hits"]
    assert {hit["transcript"] for hit in hits} == {str(path), str(claude.path)}
    world.api.on("<digest>", findings())
    world.run("rule", "scan", "--yes")
    assert world.api.seen("mend the total") and world.api.seen("said to the other client")
