"""Whether a hook's reply waits for this thread, so that slow work has to be left for later."""

import math
import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_deadline: ContextVar[float | None] = ContextVar("deadline", default=None)


@contextmanager
def within(seconds: float) -> Iterator[None]:
    """All that the block asks of git shares this time. With 0, git is asked nothing."""
    token = _deadline.set(time.monotonic() + seconds)
    try:
        yield
    finally:
        _deadline.reset(token)


def is_on() -> bool:
    return _deadline.get() is not None


def seconds_left() -> float:
    deadline = _deadline.get()
    return math.inf if deadline is None else deadline - time.monotonic()
