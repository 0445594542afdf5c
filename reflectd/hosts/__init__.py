"""The agents' clients. Nothing outside this package knows a host's formats, files or flags.

A host is a package with one module for each part below. A part's protocol, and the code that
serves every host, are in the module of the same name here. Parts load at their first use, because
the menu has to paint before most of them could.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any, NamedTuple, cast

from reflectd.system.errors import ReflectdError

if TYPE_CHECKING:
    from reflectd.hosts.agents import Agents
    from reflectd.hosts.call_hook import CallHook
    from reflectd.hosts.editor import Editor
    from reflectd.hosts.events import Events
    from reflectd.hosts.instructions import Instructions
    from reflectd.hosts.setup import Setup
    from reflectd.hosts.transcripts import Transcripts


class Host(NamedTuple):
    name: str
    title: str

    @property
    def events(self) -> "Events":
        return cast("Events", self._part("events"))

    @property
    def transcripts(self) -> "Transcripts":
        return cast("Transcripts", self._part("transcripts"))

    @property
    def editor(self) -> "Editor":
        return cast("Editor", self._part("editor"))

    @property
    def instructions(self) -> "Instructions":
        return cast("Instructions", self._part("instructions"))

    @property
    def agents(self) -> "Agents":
        return cast("Agents", self._part("agents"))

    @property
    def setup(self) -> "Setup":
        return cast("Setup", self._part("setup"))

    @property
    def call_hook(self) -> "CallHook":
        return cast("CallHook", self._part("call_hook"))

    def _part(self, name: str) -> Any:
        return import_module(f"{__name__}.{self.name}.{name}")


ALL = (Host("claude", "Claude Code"), Host("codex", "Codex"))
DEFAULT = ALL[0]


def named(name: str) -> Host:
    for host in ALL:
        if host.name == name:
            return host
    known = ", ".join(host.name for host in ALL)
    raise ReflectdError(f"there is no host {name!r}; the hosts are: {known}")
