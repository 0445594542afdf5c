"""How much work one call may take. Past that it goes through unjudged."""

import time

from reflectd.system.errors import ReflectdError

_SECONDS = 0.4
_STEPS_A_LOOK = 16


class TooHard(ReflectdError):
    def __init__(self) -> None:
        super().__init__("it was too long or too deeply nested to be judged in time")


class Budget:
    """Counts this thread's own time, so that a busy machine changes no verdict."""

    def __init__(self) -> None:
        self._end = time.thread_time() + _SECONDS
        self._steps = 0

    @property
    def is_spent(self) -> bool:
        return time.thread_time() > self._end

    def check(self) -> None:
        """For each small step of work. Only some look at the clock."""
        self._steps += 1
        if self._steps % _STEPS_A_LOOK == 0 and self.is_spent:
            raise TooHard
