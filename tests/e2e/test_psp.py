import json
import time
from datetime import datetime
from pathlib import Path

from tests.harness.api import bash, tool
from tests.harness.replies import question
from tests.harness.terminal import Claude

START = "reflectd task start 'Add tax' --estimate 5 <<'EOF'\nDone when the tests pass.\nEOF"
REVIEW = "reflectd task postmortem --review - <<'EOF'\n### Tax was forgotten\nAdd a check.\nEOF"


def prepare(world):
    world.script("pytest", "test -e tax.py")
    world.settings_file.write_text('{"permissions": {"allow": ["Bash(pytest)", "Write"]}}')
    world.install(nudge__policy="off")
    write = tool("Write", file_path=str(world.project / "tax.py"), content="RATE = 2\n")
    return [bash("pytest"), write, bash("pytest")]


def test_a_task_runs_from_plan_to_postmortem_across_two_sessions(world):
    fail_edit_pass = prepare(world)
    world.api.on(
        "under PSP0: add tax",
        bash(START),
        bash("reflectd task phase code"),
        bash("reflectd task defect 'Rate is missing' --type Data --injected design"),
        "planned and begun",
    )
    world.api.on("Hold the postmortem", bash("reflectd task candidates"), "back to work")
    claude = Claude(world)
    claude.submit("/reflectd:plan add tax")
    claude.see("planned and begun")
    claude.idle()
    claude.submit("/reflectd:postmortem")
    claude.see("back to work")
    assert "defect 1 (Rate is missing)" in world.api.requests[-1].latest
    claude.quit()

    claude = Claude(world)
    claude.say(
        "go on", bash("reflectd task phase test"), *fail_edit_pass, bash("reflectd task fix 1")
    )
    assert '"Add tax", in the phase code; unfixed defects: 1' in world.api.seen("go on")[-1].text
    world.api.on(
        "Hold the postmortem",
        bash("reflectd task candidates"),
        bash("reflectd task defect 'No tax file' --type 80 --injected code --candidate 1"),
        bash(REVIEW),
        question("Keep it?", "Yes"),
        bash("reflectd task improve 'Check that tax is covered' --as seed"),
        "postmortem over",
    )
    claude.submit("/reflectd:postmortem")
    claude.see("Keep it?")
    claude.answer("enter to select")
    claude.see("postmortem over")

    task = world.json("task", "show")
    assert [
        (d["type"], d["injected"], d["removed"], d["fix_measured"]) for d in task["defects"]
    ] == [
        (70, "design", "test", True),
        (80, "code", "test", True),
    ]
    assert [row["phase"] for row in task["time_log"]] == ["planning", "code", "test", "postmortem"]
    assert all(row["net_minutes"] > 0 for row in task["time_log"])
    assert task["time_log"][1]["interruption_minutes"] > 0
    assert (task["language"], task["time_measured"]) == ("Python", True)
    assert world.api.seen("pytest failed, and passed after 1 edit")
    assert world.api.seen(f"The report is in {task['report']}")
    assert "### Tax was forgotten" in Path(task["report"]).read_text()
    assert [seed["origin"]["source"] for seed in world.seeds()] == ["postmortem"]


def test_a_small_task_takes_one_bookkeeping_call_and_a_mark_can_ride_along(world):
    fail_edit_pass = prepare(world)
    start = "reflectd task start 'Add tax' --estimate 5 --requirements 'The tests pass.'"
    read = tool("Read", file_path=str(world.project / "src/cart.py"))
    write = tool("Write", file_path=str(world.project / "rate.py"), content="")
    world.api.on("under PSP0: add tax", bash(start), read, write, *fail_edit_pass, "it is done")
    claude = Claude(world, size=(80, 40))
    claude.submit("/reflectd:plan add tax")
    claude.see("it is done")
    claude.idle()
    assert "task phase" not in world.api.seen("under PSP0")[0].latest

    def phases():
        return [row["phase"] for row in world.json("task", "show")["time_log"]]

    assert phases() == ["planning", "design", "code", "test"]
    claude.say("once more", bash("reflectd task phase compile && pytest"))
    assert phases()[-2:] == ["design", "compile"]
    [candidate] = world.json("task", "candidates")
    assert candidate["description"] == "pytest failed, and passed after 1 edit"


def test_a_postmortem_needs_no_task(world):
    fail_edit_pass = prepare(world)
    claude = Claude(world)
    claude.say("add the tax", *fail_edit_pass)
    confirm = "reflectd task defect 'No tax file' --type function --injected code --candidate 1"
    steps = bash("reflectd task candidates"), bash(confirm), bash(REVIEW), "postmortem over"
    world.api.on("Hold the postmortem", *steps)
    claude.submit("/reflectd:postmortem")
    claude.see("postmortem over")
    task = world.json("task", "show")
    assert (task["title"], task["estimate_minutes"], task["state"]) == (
        "add the tax",
        None,
        "finished",
    )
    assert [defect["removed"] for defect in task["defects"]] == ["test"]


def test_the_plugins_agent_runs_a_whole_session_under_psp(world):
    world.install()
    Claude(world, "--agent", "reflectd:psp").say("add tax", bash(START))
    assert "reflectd reads the time and the phases" in str(world.api.requests[0].body["system"])
    assert world.json("task", "show")["title"] == "Add tax"


def test_an_open_permission_dialog_is_interruption(world):
    world.install()
    claude = Claude(world)
    world.api.on("add tax", bash(START), bash("touch tax.py"), "touched it")
    claude.submit("add tax")
    claude.see("Do you want to proceed?")
    time.sleep(3)
    claude.answer("Do you want to proceed?")
    claude.see("touched it")
    claude.quit()
    rows = [json.loads(row) for row in next(world.home.glob(".claude/projects/*/*.jsonl")).open()]
    ended = max(row["timestamp"] for row in rows if row["type"] == "assistant")
    [stint] = world.json("task", "show")["time_log"]
    elapsed = datetime.fromisoformat(ended) - datetime.fromisoformat(stint["start"])
    assert 0 < stint["net_minutes"] * 60 <= elapsed.total_seconds() - 3
