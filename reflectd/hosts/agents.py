"""Starting a host's client as one of reflectd's agents."""

from typing import Protocol


class Agents(Protocol): ...
