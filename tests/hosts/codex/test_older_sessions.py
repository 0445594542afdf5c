"""Sessions that are archived, compressed or from an older release."""

import json
from pathlib import Path

from reflectd.conversation.entries import not_rewound
from reflectd.hosts import transcripts
from tests.harness.responses import function, script, shell

# From the real client, less its instructions and most of its counts of tokens.
SAMPLE = Path(__file__).with_name("written-by-0.136.jsonl")
OLD = json.loads(SAMPLE.read_text().splitlines()[0])["payload"]["id"]
LATER = "01a2c048-1536-7aa1-b120-e2a7518c2d88"


def put(codex, thread, text):
    path = codex.folder / f"sessions/2026/12/29/rollout-2026-12-29T05-26-22-{thread}.jsonl"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text.replace("/home/ada", str(codex.world.home)))
    return path


def backtest_of_pushes(world):
    rule = world.json("rule", "add", "Never push, because the user reviews first.")["id"]
    check = world.json("check", "add", rule, "--run", "git push")["id"]
    return lambda: world.json("check", "test", check)


def pushes(result):
    return sorted(hit["summary"].split()[-1] for hit in result["hits"])


def test_an_older_transcript_reads_as_it_happened(world, codex):
    entries = not_rewound(transcripts.read(put(codex, OLD, SAMPLE.read_text())))
    told = [
        "failed" if entry.failed else entry.text or Path(entry.path).name or entry.kind
        for entry in entries
    ]
    assert told == [
        *("mend the total", "git push origin main", "failed", "cat cart.py", "result"),
        *("cart.py", "result", "cart.py", "failed", "a.txt", "result"),
        *("sleep 2; echo late; exit 3", "failed", "Done one"),
        *("publish it", "npm publish", "rejection", "interrupt"),
        *("wait a bit", "sleep 30", "failed", "interrupt"),
        *("no, always use pnpm", "Done two"),
    ]
    assert entries[3].cwd == str(world.project / "src") and "return 0" in entries[5].edits[0].new


def test_an_older_fork_and_subagent_add_only_their_own_calls(world, codex):
    put(codex, OLD, SAMPLE.read_text())
    opening = json.loads(SAMPLE.read_text().splitlines()[0])
    copied = SAMPLE.read_text().replace('"timestamp":"2026-12-29T05', '"timestamp":"2026-12-29T06')
    spawned = {"subagent": {"thread_spawn": {"parent_thread_id": OLD}}}
    for thread, source, branch in ((LATER, "cli", "fork"), (LATER[:-1] + "9", spawned, "child")):
        opening["payload"] |= {"id": thread, "forked_from_id": OLD, "source": source}
        own = copied.partition("\n")[2].replace("01a2c043", "01a2c049").replace("call_5", "call_6")
        put(codex, thread, f"{json.dumps(opening)}\n{copied}{own.replace('main', branch)}")
    assert pushes(backtest_of_pushes(world)()) == ["child", "fork", "main"]


def test_each_call_counts_once_wherever_the_client_moves_or_rewrites_its_file(world, codex):
    codex.install()
    put(codex, OLD, SAMPLE.read_text())
    codex.exec("go on", shell("git push origin resumed"), options=["resume", OLD])
    codex.api.on("look around", shell("git push origin child"), "Looked.")
    start = f"{codex.reflectd} task start 'Add tax' --estimate 5 --requirements 'It adds up.'"
    task = {"task_name": "scout", "message": "look around", "fork_turns": "none"}
    before = set(codex.transcripts())
    codex.exec(
        "begin",
        shell(start),
        shell("git push origin new"),
        function("spawn_agent", "collaboration", **task),
        function("wait_agent", "collaboration"),
    )
    new = min(set(codex.transcripts()) - before)
    direct = function("exec_command", cmd="git push origin direct")
    codex.exec("as in the older form", direct, options=["--model", "gpt-5.5"])
    backtest = backtest_of_pushes(world)
    assert pushes(backtest()) == ["child", "direct", "main", "new", "resumed"]

    world.exec("codex", "migrate-rollouts", "--apply")
    for thread in (OLD, new.stem[-36:]):
        world.exec("codex", "archive", thread)
    assert not new.exists()
    assert pushes(backtest()) == ["child", "direct", "main", "new", "resumed"]
    assert world.json("task", "postmortem")["time_measured"]

    [old] = codex.folder.glob(f"archived_sessions/*{OLD}.jsonl")
    old.rename(compressed := old.with_suffix(".jsonl.zst")).write_bytes(b"\x28\xb5\x2f\xfd")
    result = backtest()
    assert (pushes(result), result["unreadable"]) == (["child", "direct", "new"], [str(compressed)])


def test_an_older_session_that_is_resumed_shows_its_commands_however_a_script_runs_them(
    world, codex
):
    put(codex, OLD, SAMPLE.read_text())
    scripts = [
        r"""await tools.exec_command({cmd: 'echo "it\'s"; git push origin single'});""",
        "await tools.exec_command({cmd: `git push origin backtick`});",
        'const r = await tools.exec_command({cmd: "git push origin thrown"}); text(r.no.such);',
        '// @exec: {"yield_time_ms": 100}\n'
        'await tools.exec_command({cmd: "sleep 1; git push origin slow"});',
    ]
    codex.exec("go on", *map(script, scripts), options=["resume", OLD])
    assert pushes(backtest_of_pushes(world)()) == ["backtick", "main", "single", "slow", "thrown"]


def test_the_earliest_shell_tool_is_read(world, codex):
    """The rows are as 0.50 writes them."""
    words = {"command": ["bash", "-lc", "git push origin early"]}
    output = json.dumps({"output": "refused", "metadata": {"exit_code": 1}}, separators=(",", ":"))
    rows = [
        ("session_meta", {"id": OLD, "cwd": str(world.project), "source": "cli"}),
        ("event_msg", {"type": "user_message", "message": "ship it"}),
        (
            "response_item",
            {
                "type": "function_call",
                "name": "shell",
                "arguments": json.dumps(words),
                "call_id": "c",
            },
        ),
        ("response_item", {"type": "function_call_output", "call_id": "c", "output": output}),
    ]
    at = "2026-12-29T05:26:22.000Z"
    lines = (json.dumps({"timestamp": at, "type": kind, "payload": row}) for kind, row in rows)
    path = put(codex, OLD, "\n".join(lines) + "\n")
    assert pushes(backtest_of_pushes(world)()) == ["early"] and transcripts.read(path)[-1].failed
