"""The options and the ways of printing and asking that commands share."""

import json
import os
import shutil
import sys
from collections.abc import Iterable, Sequence

import click

from reflectd import hosts
from reflectd.jobs.record import Job
from reflectd.system import files, limits
from reflectd.system.errors import ReflectdError
from reflectd.text import columns, display

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
yes_option = click.option("--yes", "-y", is_flag=True, help="Do not ask.")
# So that a script can pass --yes to every command that removes something.
needless_yes_option = click.option("--yes", "-y", is_flag=True, expose_value=False, hidden=True)


def emit(value: object) -> None:
    print(json.dumps(value, ensure_ascii=False, indent=2, default=str))


def say(text: str = "") -> None:
    print(display.printable(text))


def note(text: str) -> None:
    """For what is no part of the answer."""
    print(display.printable(text), file=sys.stderr)


def report(as_json: bool, value: object, *lines: str) -> None:
    if as_json:
        emit(value)
    else:
        say("\n".join(filter(None, lines)))


def job_fields(job: Job) -> dict[str, object]:
    shown = {"id", "agent", "state", "title", "mode", "model", "background", "created", "ended"}
    return job.model_dump(mode="json", include=shown | {"cost_usd", "result", "error", "warning"})


def table(header: Sequence[str], rows: Iterable[Sequence[object]], wraps: int = -1) -> None:
    """Only the column `wraps` gives way on a narrow screen."""
    is_screen = sys.stdout.isatty()
    cells = [list(header), *([display.line(str(cell)) for cell in row] for row in rows)]
    room = shutil.get_terminal_size().columns if is_screen else None
    first, *others = columns.lay_out(cells, wraps, room)
    click.secho(first, dim=True)
    print("".join(f"{line}\n" for line in others), end="")


def is_attended() -> bool:
    if sys.stdin is None or sys.stdin.closed:
        return False
    return sys.stdin.isatty() and sys.stderr.isatty()


def confirm(question: str, yes: bool, *, default: bool = False) -> None:
    try:
        agreed = yes or click.confirm(display.line(question), default=default, err=True)
    except click.Abort:
        note("")
        raise ReflectdError(
            "nothing was changed; pass --yes to go ahead without being asked"
        ) from None
    if not agreed:
        raise ReflectdError("nothing was changed")


def is_no_secret(value: str) -> bool:
    """Only the user can say so, at a terminal. An agent's shell can have a terminal too."""
    _, session, _ = hosts.caller(os.environ)
    if session or not is_attended():
        return False
    try:
        return click.confirm(f"“{value}” looks like a secret. Is it safe to store?", err=True)
    except click.Abort:
        note("")
        raise ReflectdError("nothing was changed") from None


def standard_input(what: str) -> str:
    if sys.stdin is None or sys.stdin.isatty():
        return ""
    content = sys.stdin.buffer.read(limits.RATIONALE_BYTES + 1)
    if len(content) > limits.RATIONALE_BYTES:
        raise ReflectdError(
            f"{what} is over the limit of {limits.RATIONALE_BYTES:,} bytes; shorten it"
        )
    return files.plain(files.decode(content, "standard input"))
