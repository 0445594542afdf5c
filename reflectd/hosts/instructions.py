"""The instruction files that a host sends to the model."""

from typing import Protocol


class Instructions(Protocol): ...
