"""How `reflectd check` prints."""

import re
import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from reflectd.checks import describe_backtest, transfer
from reflectd.checks.backtest import Backtest, Progress
from reflectd.checks.catalog import Check
from reflectd.checks.standings import Standing
from reflectd.cli import common
from reflectd.text import columns


def fields(one: Check, standing: Standing) -> dict[str, object]:
    found = transfer.fields(one) | {
        "file": str(one.file),
        "undecided": one.is_undecided,
        "change": one.change or None,
        "rule_state": standing.flag or None,
        "problem": one.problem or None,
    }
    if one.approved and one.change:
        found["enforced"] = one.approved.given()
    return found


def tested(one: Check, result: Backtest) -> dict[str, object]:
    hits = [
        {
            "transcript": str(each.transcript),
            "call_id": each.call_id,
            "at": each.at.isoformat() if each.at else None,
            "summary": each.summary,
            "owed": each.hit.owed.steps,
            "owes_edit": each.hit.owed.edit,
        }
        for each in result.hits
    ]
    return {key: value for key, value in vars(result).items() if key != "hosts"} | {
        "since": result.since.isoformat() if result.since else None,
        "hits": hits,
        "unreadable": list(map(str, result.unreadable)),
        "gaps": describe_backtest.gaps(one.latest, result),
    }


@contextmanager
def progress_bar() -> Iterator[Progress | None]:
    if not sys.stderr.isatty():
        yield None
        return

    # These are slow to load, and only a terminal shows a bar.
    from rich import progress
    from rich.console import Console

    parts = ("Reading past sessions", progress.BarColumn(), progress.DownloadColumn())
    with progress.Progress(*parts, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("", total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)


def width() -> int:
    return shutil.get_terminal_size().columns if sys.stdout.isatty() else 220


def report(as_json: bool, value: object, lines: list[str]) -> None:
    if as_json:
        common.emit(value)
    else:
        say(lines)


def say(lines: Iterable[str], *, aside: bool = False) -> None:
    show = common.note if aside else common.say
    for line in lines:
        show(_wrapped(line) if sys.stdout.isatty() else line)


def _wrapped(line: str) -> str:
    """A sentence wraps between words. A pattern, an example and a command to type stay whole."""
    label = _label(line)
    if columns.width(line) <= width() or (line.startswith(" ") and not label):
        return line
    glued = re.sub("`[^`]{1,60}`", lambda found: found[0].replace(" ", "\0"), line[len(label) :])
    parts = columns.wrap(glued, width() - len(label))
    line_break = "\n" + " " * len(label)
    return label + line_break.join(parts).replace("\0", " ")


def _label(line: str) -> str:
    """What stands to the left of a wrapped sentence."""
    if line.startswith("  says"):
        return line[:13]
    if line.startswith("⚠"):
        return line[:2]
    return ""
