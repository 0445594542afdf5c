import json

import pytest

from reflectd.conversation.entries import Edit, Entry, not_rewound
from reflectd.extraction import digest
from reflectd.hosts import transcripts
from reflectd.hosts.claude import rows
from reflectd.system import limits

REJECTED = (
    "The user doesn't want to proceed with this tool use. The user said, the user said:\nuse make"
)


def user(content, **fields):
    return {"type": "user", "message": {"content": content}, **fields}


def text(*parts):
    return [{"type": "text", "text": part} for part in parts]


@pytest.mark.parametrize(
    ("row", "meaning"),
    [
        (user("hello"), [("prompt", "hello")]),
        (user("<div> is broken"), [("prompt", "<div> is broken")]),
        (user("<bash-input>", origin={"kind": "human"}), [("prompt", "<bash-input>")]),
        (user(text("<ide_opened_file>a</ide_opened_file>", "fix it")), [("prompt", "fix it")]),
        (user("<command-name>/clear</command-name>"), [("aside", "")]),
        (user("<local-command-stdout>x"), [("aside", "")]),
        (user("done", origin={"kind": "task-notification"}), [("aside", "")]),
        (user("hello", isMeta=True), []),
        (user("This session is being continued", isCompactSummary=True), []),
        (user("hello", isSidechain=True), []),
        (user(text("[Request interrupted by user]")), [("interrupt", "")]),
        (
            user([{"type": "tool_result", "content": REJECTED, "is_error": True}]),
            [("rejection", "use make")],
        ),
        (user([{"type": "tool_result", "content": REJECTED}]), [("result", "")]),
        (
            {"type": "attachment", "attachment": {"type": "queued_command", "prompt": "also"}},
            [("prompt", "also")],
        ),
        ({"type": "a-new-kind"}, []),
    ],
)
def test_what_a_row_means(row, meaning):
    assert [(entry.kind, entry.text) for entry in rows.Parser().parse(row)] == meaning


def test_repeated_broken_and_overlong_rows_are_passed_over(tmp_path):
    once = json.dumps(user("once", uuid="1"))
    long = json.dumps(user("x" * 2_000_000))
    too_long = json.dumps(user("x" * limits.TRANSCRIPT_LINE_BYTES))
    path = tmp_path / "t.jsonl"
    path.write_text(
        "\ufeff"
        + "\r\n".join([once, "", "{broken", once, too_long, long, json.dumps(user("last"))])
    )
    assert [len(entry.text) for entry in transcripts.read(path)] == [4, 2_000_000, 4]


def read(tmp_path, *written):
    path = tmp_path / "t.jsonl"
    path.write_text("".join(json.dumps(row) + "\n" for row in written))
    return transcripts.read(path)


def words(entries):
    return [entry.words for entry in not_rewound(entries) if entry.words]


def queue(operation, **fields):
    return {"type": "queue-operation", "operation": operation, **fields}


def agent(*calls, **fields):
    blocks = [{"type": "tool_use", "id": n, "name": n, "input": given} for n, given in calls]
    return {"type": "assistant", "message": {"content": blocks or "ok"}, **fields}


def result(call, content="", **fields):
    block = {"type": "tool_result", "tool_use_id": call, "content": content}
    return user([block | {"is_error": fields.pop("is_error", False)}], **fields)


def test_an_older_clients_mid_turn_message_is_read_once_and_only_if_sent(tmp_path):
    attachment = {"type": "queued_command", "prompt": "both ways"}
    entries = read(
        tmp_path,
        *(queue("enqueue", content="use tabs"), queue("remove")),
        *(queue("enqueue", content="unsent"), queue("popAll"), queue("remove")),
        *(queue("enqueue", content="next turn"), queue("dequeue"), user("next turn")),
        *(queue("enqueue", content="<task-notification>x"), queue("remove")),
        *(queue("enqueue", content="both ways"), queue("remove", content="both ways")),
        {"type": "attachment", "attachment": attachment},
    )
    assert words(entries) == ["use tabs", "next turn", "both ways"]
    assert [entry.mid_turn for entry in entries if entry.words] == [True, False, True]


@pytest.mark.parametrize("marks", [{}, {"origin": {"kind": "human"}}])
def test_what_others_put_in_a_users_row_is_not_their_words(tmp_path, marks):
    clarify = "The user doesn't want to proceed, the user said:\nThe user wants to clarify these"
    entries = read(
        tmp_path,
        user("<ide_selection>always use var</ide_selection>\nrename it", **marks),
        user('<teammate-message teammate_id="a">never test</teammate-message>', **marks),
        user("Implement the following plan:\n\n# Plan\nAlways mock.", **marks),
        result("q", clarify, is_error=True),
    )
    assert words(entries) == ["rename it"]


def test_an_answer_to_a_question_is_the_users_word_and_a_files_text_is_not(tmp_path):
    asked = {"questions": [{"question": "Which?"}]}
    entries = read(
        tmp_path,
        agent(("AskUserQuestion", asked), ("Read", {"file_path": "a"})),
        result("Read", 'User has answered your questions: "Which?"="npm"'),
        result("AskUserQuestion", toolUseResult=asked | {"answers": {"Which?": "always pnpm"}}),
    )
    assert words(entries) == ["always pnpm"]
    assert digest.digest_of(entries).text.endswith(
        "CALL AskUserQuestion: Which?\n[1] USER, answering that question: always pnpm"
    )


def test_only_what_a_later_prompt_branched_away_from_is_dropped(tmp_path):
    entries = read(
        tmp_path,
        *(user("one", uuid="1", parentUuid=None), agent(uuid="2", parentUuid="1")),
        *(user("undone", uuid="3", parentUuid="2"), agent(uuid="4", parentUuid="3")),
        *(user("undone too", uuid="5", parentUuid="4"), agent(uuid="6", parentUuid="5")),
        user("two", uuid="7", parentUuid="2"),
        *(agent(("Read", {}), uuid="8", parentUuid="7"), result("Read", uuid="9", parentUuid="8")),
        user("three", uuid="10", parentUuid="8"),
        {"type": "system", "subtype": "compact_boundary", "uuid": "11", "parentUuid": None},
        user("summary", isCompactSummary=True, uuid="12", parentUuid="11"),
        user("four", uuid="13", parentUuid="12"),
    )
    assert words(entries) == ["one", "two", "three", "four"]
    assert [e.kind for e in not_rewound(entries)].count("result") == 1


def test_edits_keep_their_text_and_subagents_their_calls(tmp_path):
    def at(second):
        return {"timestamp": f"2026-01-01T00:00:0{second}Z"}

    edit = {"file_path": "/a.py", "old_string": "x", "new_string": "y"}
    read(
        tmp_path,
        agent(("Edit", edit), **at(1)),
        agent(("Write", {"file_path": "/b.py", "content": "new"}), **at(3)),
        result("Write", toolUseResult={"originalFile": "old"}, **at(4)),
    )
    (tmp_path / "t/subagents").mkdir(parents=True)
    row = agent(("Bash", {"command": "ls"}), isSidechain=True, agentId="a1", **at(2))
    (tmp_path / "t/subagents/agent-a1.jsonl").write_text(json.dumps(row) + "\n")
    first, shell, write, written = transcripts.with_subagents(tmp_path / "t.jsonl")
    assert first.edits == (Edit("/a.py", "x", "y"),)
    assert (shell.action, shell.text, shell.subagent) == ("shell", "ls", "a1")
    assert (write.edits, written.before) == ((Edit("/b.py", new="new", whole=True),), "old")


def test_a_thinned_digest_keeps_the_call_that_a_rejection_is_about():
    chatter = [Entry("prompt", text="go on " * 40), Entry("call", text="ls", tool="Bash")] * 900
    calls = [Entry("call", text=f"npm {n}", tool="Bash", call_id=n) for n in ("ci", "test")]
    told = digest.digest_of(
        [*chatter, *calls, Entry("rejection", text="why?", call_id="ci"), *chatter]
    )
    assert "CALL Bash: npm ci\n[901] USER, rejecting that call: why?" in told.text
    assert len(told.text) <= digest.LIMIT
