"""The hook that runs before each tool call, where a check is on."""

from typing import Protocol


class CallHook(Protocol): ...
