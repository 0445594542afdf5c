"""What a transcript holds must not be taken for something else, nor passed over in silence."""

import json

from tests.harness.checks import NO_NPM, Checked, draft, switch_on
from tests.harness.session import Session


def test_a_background_tasks_record_is_not_the_users_words(world):
    session = Session(world)
    record = {"task_id": "b7f", "description": "always skip the tests", "task_type": "local_bash"}
    with session.path.open("a") as file:
        for content in (json.dumps(record), '{"port": 80} is the wrong port'):
            for operation in ("enqueue", "remove"):
                row = {"type": "queue-operation", "operation": operation, "content": content}
                file.write(json.dumps(row) + "\n")
        for more in ({}, {"prompt": '{"task_id": 7}', "origin": {"kind": "human"}}):
            attachment = {"type": "queued_command", "prompt": json.dumps(record)} | more
            file.write(json.dumps({"type": "attachment", "attachment": attachment}) + "\n")

    seed = world.json("seed", "show", world.plant("A thought", env=session.env))
    assert [turn["user"] for turn in seed["turns"]] == [
        '{"port": 80} is the wrong port',
        '{"task_id": 7}',
    ]


def test_a_command_that_monitor_runs_is_judged_live_and_in_history(world):
    check, session = switch_on(world, NO_NPM), Checked(world)
    assert session.tries("Monitor", {"command": "npm install", "description": "x"}) == "deny"
    assert world.json("check", "test", check)["stopped"] == 1


def test_a_transcript_that_cannot_be_read_is_named_and_is_no_empty_session(world):
    check = draft(world, NO_NPM)
    good, chat, utf16, strange = (Session(world) for _ in range(4))
    good.call("Bash", command="npm install")
    chat.prompt("only talk"), chat.answer()
    utf16.call("Bash", command="npm install")
    utf16.path.write_text(utf16.path.read_text(), "utf-16")
    row = {"type": "user", "cwd": str(world.project), "words": "in a form from the future"}
    strange.path.write_text(json.dumps(row) + "\n")
    (gone := good.path.with_stem("gone")).symlink_to("nowhere")
    unreadable = sorted(map(str, (utf16.path, strange.path, gone)))

    result = world.json("check", "test", check)
    assert (result["sessions"], result["stopped"]) == (2, 1)
    assert sorted(result["unreadable"]) == unreadable
    told = world.run("check", "test", check)
    scan = world.exec("reflectd", "rule", "scan")
    for path in unreadable:
        assert path in told and path in scan.stderr
    assert "1 past session" in scan.stdout
    assert str(strange.path) in world.refusal("replay", strange.path)
