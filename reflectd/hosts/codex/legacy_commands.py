"""The commands of a legacy turn. They have no items: only what the model sent, and was told."""

import json
import os
import re
from itertools import zip_longest

from reflectd.conversation.entries import Entry
from reflectd.conversation.reader import Row
from reflectd.hosts.codex import items, raw_calls
from reflectd.hosts.codex.items import text_of

_EXITED = re.compile(r"(?m)^(?:Process exited with code|Exit code:) (-?\d+)$")
_RUNNING = re.compile(r"(?m)^Process running with session ID (\d+)$")
_EXITED_IN_A_SCRIPT = re.compile(r'"exit_code":(-?\d+)')


class Commands:
    def __init__(self) -> None:
        self._running: dict[str, str] = {}
        """The ids of the calls that have not ended, by the number of their terminal."""

    def entries(self, sent: Row, told: Row, began: Entry, ended: Entry) -> list[Entry]:
        """Empty for what is no command, or was stopped before it ran.

        `began` has the call's time and folder, and `ended` the time of its output.
        """
        output = text_of(told["output"])
        began = began._replace(call_id=text_of(told["call_id"]))
        match sent.get("name"):
            case "exec_command" | "shell_command":
                return self._started(json.loads(sent["arguments"]), output, began, ended)
            case "shell":
                return _of_a_shell(json.loads(sent["arguments"]), output, began, ended)
            case "write_stdin":
                return self._polled(json.loads(sent["arguments"]), output, ended)
            case "exec" if _has_run(sent, told, began):
                return _of_a_script(text_of(sent["input"]), output, began, ended)
        return []

    def _started(self, arguments: Row, output: str, began: Entry, ended: Entry) -> list[Entry]:
        command = text_of(arguments.get("cmd") or arguments["command"])
        calls = _calls(command, _folder(arguments, began), began)
        if not calls:
            return []
        heading, _, printed = output.partition("\nOutput:\n")
        if exited := _EXITED.search(heading):
            return [*calls, _result(began.call_id, exited[1], printed, ended)]
        if running := _RUNNING.search(heading):
            self._running[running[1]] = began.call_id
            return calls
        is_asked = arguments.get("sandbox_permissions") == "require_escalated"
        if "aborted by user" in heading and not is_asked:
            return [*calls, ended._replace(kind="result", call_id=began.call_id, failed=True)]
        return []

    def _polled(self, arguments: Row, output: str, ended: Entry) -> list[Entry]:
        heading, _, printed = output.partition("\nOutput:\n")
        terminal = str(arguments["session_id"])
        exited = _EXITED.search(heading)
        if not exited or terminal not in self._running:
            return []
        return [_result(self._running.pop(terminal), exited[1], printed, ended)]


def _has_run(sent: Row, told: Row, began: Entry) -> bool:
    """A script also fails when one of its calls is stopped."""
    output = text_of(told["output"])
    if output.startswith("Script failed"):
        return not any(raw_calls.entries(sent, told, (), began, began.cwd))
    return output.startswith(("Script completed", "Script running"))


def _of_a_shell(arguments: Row, output: str, began: Entry, ended: Entry) -> list[Entry]:
    """The tool of the earliest releases, which takes a list of words."""
    exited = _EXITED.search(output) or _EXITED_IN_A_SCRIPT.search(output)
    calls = _calls(items.as_typed(arguments["command"]), _folder(arguments, began), began)
    if not exited or not calls:
        return []
    return [*calls, _result(began.call_id, exited[1], output, ended)]


def _of_a_script(source: str, output: str, began: Entry, ended: Entry) -> list[Entry]:
    """A script need not print a command's status, and then the command counts as a success."""
    commands = raw_calls.commands_in(source)
    statuses = _EXITED_IN_A_SCRIPT.findall(output)[: len(commands)]
    found = []
    for command, status in zip_longest(commands, statuses, fillvalue="0"):
        for call in _calls(command, began.cwd, began):
            found += [call, _result(began.call_id, status, output, ended)]
    return found


def _folder(arguments: Row, began: Entry) -> str:
    return os.path.normpath(os.path.join(began.cwd, arguments.get("workdir") or ""))


def _calls(command: str, folder: str, began: Entry) -> list[Entry]:
    """None for a patch, which has an event of its own even if it was sent as a command."""
    call = items.shell_call(command, folder, began.call_id)
    if call.is_edit:
        return []
    return [call._replace(at=began.at, turn=began.turn, context_tokens=began.context_tokens)]


def _result(call_id: str, status: str, printed: str, ended: Entry) -> Entry:
    result = ended._replace(kind="result", call_id=call_id)
    return result if status == "0" else result._replace(failed=True, text=printed[:2000])
