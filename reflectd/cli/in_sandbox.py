"""A command inside the sandbox: it reads by itself, saves through the spool, or is refused."""

import json
import sys
import time
from pathlib import Path

import click

from reflectd.cli import common, spoolable
from reflectd.cli.spoolable import Command
from reflectd.hosts import spool
from reflectd.hosts.spool import Answer, Request
from reflectd.system import daemon_client, files
from reflectd.system.errors import ReflectdError
from reflectd.text import prompts
from reflectd.text.redact import redact

_READING = (
    *("seed list", "seed show", "rule list", "check list", "check show", "check test"),
    *("task list", "task show", "job list", "job show", "daemon logs", "export", "replay"),
    "config show",
)
_RULE_WRITING = ("rule add", "task improve")
_PATIENCE_SECONDS = 45


def run(arguments: list[str]) -> int | None:
    """The exit status, or None for a command that is to run here as it does anywhere."""
    try:
        command = spoolable.parse(arguments)
    except click.exceptions.Exit as shown_help:
        return shown_help.exit_code
    except click.ClickException:
        return None
    if not command.name or command.name in _READING:
        return None
    if not command.is_allowed:
        raise _refusal(command)
    given = common.standard_input("the input") if command.reads_input else ""
    answer = _ask(spool.request("awaited", arguments, given))
    sys.stdout.write(answer.output)
    sys.stderr.write(answer.errors)
    return answer.status


def _refusal(command: Command) -> ReflectdError:
    if command.names_a_file:
        return ReflectdError(prompts.render("prompts/sandbox-file"))
    _drop(spool.request("refused", command.name.split()))
    said = prompts.render("prompts/sandbox-refused", command=command.name)
    if command.name in _RULE_WRITING:
        said += " " + prompts.render("prompts/sandbox-rule")
    return ReflectdError(said)


def _ask(request: Request) -> Answer:
    if not _is_daemon_up():
        return _leave(request)
    dropped = _drop(request)
    answer = spool.answers() / dropped.name
    give_up = time.monotonic() + _PATIENCE_SECONDS
    while not answer.exists() and time.monotonic() < give_up and _is_daemon_up():
        time.sleep(0.02)
    if answer.exists():
        return Answer(*json.loads(answer.read_bytes()))
    try:
        dropped.unlink()  # whichever side deletes a request has it, so it cannot run twice
    except FileNotFoundError:
        raise ReflectdError(prompts.render("prompts/sandbox-unanswered")) from None
    return _leave(request)


def _leave(request: Request) -> Answer:
    """It may lie on disk for long, where no secret belongs."""
    if any(redact(text) != text for text in (*request.arguments, request.input)):
        raise ReflectdError(prompts.render("prompts/sandbox-secret"))
    _drop(request._replace(kind="left"))
    return Answer(0, "", prompts.render("prompts/sandbox-waits") + "\n")


def _drop(request: Request) -> Path:
    content = json.dumps(request)
    if len(content) > spool.MOST_BYTES:
        raise ReflectdError(f"the command is over {spool.MOST_BYTES:,} bytes; shorten it")
    if len(list(spool.folder().iterdir())) >= spool.MOST_REQUESTS:
        raise ReflectdError("nothing was saved, for too much waits already; try again next turn")
    path = spool.folder() / spool.new_name()
    files.write(path, content)
    return path


def _is_daemon_up() -> bool:
    """By its lock, for the sandbox hides its socket and its process."""
    return files.is_locked(daemon_client.lock_path())
