from contextlib import closing
from pathlib import Path

from tests.harness.api import bash
from tests.harness.codex import Codex, CodexHome
from tests.harness.responses import patch, shell
from tests.harness.terminal import Claude


def test_a_task_begun_in_codex_is_measured_there_and_goes_on_in_claude_code(world):
    world.script("pytest", "test -e tax.py")
    world.settings_file.write_text('{"permissions": {"allow": ["Bash(pytest)"]}}')
    with closing(CodexHome(world)) as home:
        world.install(), home.install(nudge__policy="off")
        Codex(home, trusts=True).say(
            "add the tax with $reflectd:plan now",
            shell(
                f"{home.reflectd} task start 'Add tax' --estimate 5 --requirements 'Tests pass.'"
            ),
            shell("cat src/cart.py"),
            patch("*** Add File: NOTES.md", "+Tax", "*** Add File: rate.py", "+RATE = 2"),
            shell("pytest"),
            shell(f"{home.reflectd} task defect 'No tax' --type 80 --injected code"),
            patch("*** Add File: tax.py", "+TAX = 1"),
            shell(f"{home.reflectd} task fix 1"),
            shell("pytest"),
        )
        assert "under PSP0" in home.api.requests[0].text
        [transcript] = home.transcripts()
    join = bash("reflectd task phase design && reflectd task show")
    Claude(world).say("go on", join, bash("pytest"))
    assert "reflectd task phase design && reflectd task show" in world.api.requests[0].text

    task = world.json("task", "postmortem", "--transcript", transcript)
    phases = ["planning", "design", "code", "test", "design", "test", "postmortem"]
    assert [row["phase"] for row in task["time_log"]] == phases
    assert all(row["net_minutes"] > 0 for row in task["time_log"][:-1])
    assert (task["language"], task["time_measured"]) == ("Python", True)
    [candidate] = world.json("task", "candidates")
    assert (candidate["kind"], candidate["defect"]) == ("failed check", 1)
    assert "Candidates not confirmed" not in Path(task["report"]).read_text()
