"""The input box, as a host lends it to the editor that Ctrl-G starts."""

from typing import Protocol


class Editor(Protocol): ...
