"""Receipts of formats 1 and 2 change shape, and lose nothing that an uninstall needs."""

import json
from pathlib import Path

import pytest

from reflectd import hosts
from reflectd.hosts.call_hook import CallHooks
from reflectd.hosts.items.undo import Entry, Member, Undo
from reflectd.hosts.receipt import Receipt
from reflectd.store import records

TESTS = Path(__file__).parents[1]
ALLOW = ["permissions", "allow"]


def added(*places):
    return [Member(keys=keys) for keys in places]


@pytest.mark.parametrize(
    ("sample", "folder"),
    [
        ("format-1/data/installs/bda51aad.json", ""),
        ("format-2/data/installs/4a76390d.json", "/home/ada/.claude"),
    ],
)
def test_a_receipt_for_claude_code_keeps_all_that_it_noted(sample, folder):
    rules = json.loads((TESTS / sample).read_text())["added_rules"]
    undo = Undo(
        containers=added(["permissions"], ALLOW),
        values=[Member(keys=["env", "VISUAL"], was='"nano"')],
        entries=[Entry(keys=ALLOW, value=rule) for rule in rules],
    )
    expected = Receipt(
        folder=folder,
        visual="nano",
        replaced_visual="nano",
        folders=["/home/ada/.claude/skills"],
        files={"settings.json": undo},
    )
    assert Receipt.load(TESTS / sample).model_dump() == expected.model_dump()


def test_a_receipt_for_codex_keeps_all_that_it_noted():
    events = ("SessionStart", "Stop", "SubagentStart", "SubagentStop", "SessionEnd")
    containers = added(["hooks"], *(["hooks", event] for event in events))
    expected = Receipt(
        host="codex",
        folder="/home/ada/.codex",
        folders=["/home/ada/.codex/skills", "/home/ada/.codex/rules"],
        files={
            "hooks.json": Undo(is_new=True, blank="", containers=containers),
            ".env": Undo(is_new=True),
        },
    )
    loaded = Receipt.load(TESTS / "format-2/data/installs/ec4b1f3c.json")
    assert loaded.model_dump() == expected.model_dump()


def test_the_note_of_the_checks_hook_keeps_all_that_it_noted():
    local, users = CallHooks.load(TESTS / "format-2/data/call-hooks-claude.json").files
    containers = added(["hooks"], ["hooks", "PreToolUse"])
    assert (local.owners, users.owners) == (["shop-a5a9a9d1"], [""])
    assert local.is_folder_new and local.excluded == "/.claude/settings.local.json\n"
    assert (
        local.undo.model_dump() == Undo(is_new=True, blank="", containers=containers).model_dump()
    )
    assert users.undo.model_dump() == Undo(containers=containers).model_dump()
    assert not users.is_folder_new and not local.model_extra


@pytest.mark.parametrize(
    ("head", "was", "tail", "filled", "created"),
    [
        ("{", " ", "}", '"hooks": {"PreToolUse": [%s]}', ["hooks", "PreToolUse"]),
        ('{"hooks":', "null", "}", '{"PreToolUse": [%s]}', ["hooks", "PreToolUse"]),
        ('{"hooks": {"PreToolUse": [', "\n", "]}}", "%s", []),
    ],
)
def test_a_file_that_format_2_spliced_the_hook_into_comes_back_whole(
    world, head, was, tail, filled, created
):
    hook = hosts.DEFAULT.call_hook.item(world.settings_file.parent, None)
    inside = filled % json.dumps(hook.groups["PreToolUse"])
    hook.path.write_text(head + inside + tail)
    noted = {
        "path": str(hook.path),
        "created": created,
        "written": records.digest(head + inside + tail),
        "undo": [len(head), len(head + inside), was],
    }
    (record := world.home / "old.json").write_text(json.dumps({"format": 2, "files": [noted]}))
    [file] = CallHooks.load(record).files
    file.remove(hook)
    assert hook.path.read_text() == head + was + tail
