"""Hooking reflectd into a host, checking that, and undoing it."""

from typing import Protocol


class Setup(Protocol): ...
