"""The client's tools: what a call does, and what came of it."""

import os
from collections.abc import Iterator
from datetime import datetime
from typing import Any

from reflectd.conversation.entries import Action, Edit, Entry
from reflectd.conversation.reader import Row

ACTIONS: dict[str, Action] = {
    **dict.fromkeys(("Bash", "Monitor"), "shell"),
    **dict.fromkeys(("Edit", "Write", "MultiEdit", "NotebookEdit"), "edit"),
    **dict.fromkeys(("Read", "Grep", "Glob", "Skill", "TodoWrite"), "read"),
    **dict.fromkeys(("Task", "Agent", "TaskOutput"), "delegate"),
    "AskUserQuestion": "ask",
    "EnterPlanMode": "enter-plan",
    "ExitPlanMode": "offer-plan",
}
SEARCHES = ("Grep", "Glob")


def call(
    name: Any,
    given: Row,
    call_id: Any = "",
    cwd: Any = "",
    at: datetime | None = None,
    branch: str = "",
) -> Entry:
    """A transcript and a hook's payload describe a call in the same way."""
    tool = text_of(name)
    action = ACTIONS.get(tool, "other")
    path = text_of(given.get("file_path") or given.get("notebook_path"))
    text = text_of(given.get("command") or given.get("pattern"))
    searched = text_of(given.get("path")) if tool in SEARCHES else ""
    if action == "ask":
        text = " ".join(text_of(each.get("question")) for each in given.get("questions") or ())
    return Entry(
        "call",
        at,
        text=text,
        action=action,
        tool=tool,
        path=path,
        edits=tuple(_edits(tool, path, given)) if action == "edit" else (),
        call_id=text_of(call_id),
        skill=text_of(given.get("skill")).lstrip("/") if tool == "Skill" else "",
        cwd=os.path.join(text_of(cwd), searched) if searched else text_of(cwd),
        branch=branch,
    )


def _edits(tool: str, path: str, given: Row) -> Iterator[Edit]:
    if tool == "Write":
        yield Edit(path, new=text_of(given.get("content")), whole=True)
        return
    if tool == "NotebookEdit":
        cell = "" if given.get("edit_mode") == "insert" else text_of(given.get("cell_id"))
        yield Edit(path, new=text_of(given.get("new_source")), cell=cell)
        return
    for each in given.get("edits") or [given]:
        old = text_of(each.get("old_string"))
        new = text_of(each.get("new_string"))
        yield Edit(path, old, new, everywhere=bool(each.get("replace_all")))


def result(row: Row, block: Row, base: Entry) -> Iterator[Entry]:
    base = base._replace(kind="result", call_id=text_of(block.get("tool_use_id")))
    denial = row.get("toolDenialKind")
    if has_passed(row, block):
        # Whatever a file or a web page says, it is never taken for the user's word.
        details = details_of(row)
        yield base._replace(before=held_before(details, block))
        if "questions" in details and isinstance(details.get("answers"), dict):
            yield base._replace(kind="choice", text=_chosen(details))
        return
    text = text_of(block.get("content"))
    if denial == "user-rejected" or text.startswith("The user doesn't want to"):
        reason = text_of(row.get("userFeedback")) or text.partition("the user said:")[2].strip()
        is_the_clients = reason.lstrip().startswith("The user wants to clarify")
        yield base._replace(kind="rejection", text="" if is_the_clients else reason)
    else:
        yield base._replace(failed=True, blocked=bool(denial), text=text[:2000])


def has_passed(row: Row, block: Row) -> bool:
    return not (block.get("is_error") or row.get("toolDenialKind"))


def details_of(row: Row) -> Row:
    details = row.get("toolUseResult")
    return details if isinstance(details, dict) else {}


def held_before(details: Row, block: Row) -> str | None:
    """What the file of an edit held. An older client records no details of a subagent's call."""
    if not details:
        content = block.get("content")
        is_new = isinstance(content, str) and content.startswith("File created successfully")
        return "" if is_new else None
    before = "" if details.get("type") == "create" else details.get("originalFile")
    if before is None and details.get("type") == "update":
        before = _unpatched(text_of(details.get("content")), details.get("structuredPatch"))
    return before if isinstance(before, str) else None


def changes_seen(seen: Row) -> Iterator[Edit]:
    """The files that changed during a shell call. Of many, only the first have their lines."""
    hunks = {each["filePath"]: each.get("hunks") for each in seen.get("files") or ()}
    created = seen.get("createdFiles") or ()
    for path in dict.fromkeys([*(seen.get("changedFiles") or ()), *hunks]):
        lines = [text_of(line) for hunk in hunks.get(path) or () for line in hunk["lines"]]
        old = "\n".join(line[1:] for line in lines if line.startswith((" ", "-")))
        new = "\n".join(line[1:] for line in lines if line.startswith((" ", "+")))
        yield Edit(text_of(path), old, new, creates=path in created)


def _unpatched(content: str, hunks: Any) -> str:
    """What a large file held before a Write. The client records only the difference."""
    lines = content.split("\n")
    old: list[str] = []
    position = 0
    for hunk in hunks or ():
        start = max(position, hunk["newStart"] - 1)
        old += lines[position:start]
        position = start
        for line in map(text_of, hunk["lines"]):
            if line.startswith(" "):
                # The patch has spaces for leading tabs, so what stayed is taken from the file.
                old += lines[position : position + 1]
                position += 1
            elif line.startswith("+"):
                position += 1
            elif line.startswith("-"):
                old.append(line[1:])
    return "\n".join(old + lines[position:])


def _chosen(details: Row) -> str:
    notes = [each.get("notes") for each in (details.get("annotations") or {}).values()]
    return "\n".join(filter(None, map(text_of, [*details["answers"].values(), *notes])))


def blocks_of(content: Any) -> list[Row]:
    return [{"type": "text", "text": content}] if isinstance(content, str) else list(content)


def text_of(content: Any) -> str:
    if isinstance(content, list):
        content = "\n".join(block["text"] for block in content if block.get("type") == "text")
    if not isinstance(content, str):
        return ""
    # The client cuts long strings, sometimes through the middle of a surrogate pair.
    return content if content.isascii() else content.encode(errors="replace").decode()
