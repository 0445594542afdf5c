"""The daemon's log."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime

from reflectd.system import files, paths
from reflectd.text import failures
from reflectd.text.redact import redact

_MOST_BYTES = 2**20


def note(line: str) -> None:
    with suppress(OSError):  # a full disk must not stop the daemon
        files.append(paths.log(), f"{datetime.now():%Y-%m-%d %H:%M:%S} {redact(line)}\n")


@contextmanager
def guard(doing: str) -> Iterator[None]:
    """One part's failure is logged, and leaves the rest running."""
    try:
        yield
    except Exception as error:
        note(f"{doing}: {failures.explain(error)}")


def rotate() -> None:
    if paths.log().exists() and paths.log().stat().st_size > _MOST_BYTES:
        paths.log().replace(paths.log().with_suffix(".log.1"))
