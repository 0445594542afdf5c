import json

import pytest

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
