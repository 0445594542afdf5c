"""reflectd's hooks among the user's own, in a JSON file."""

import shlex
from pathlib import Path
from typing import Any, NamedTuple

from reflectd.hosts.items import containers
from reflectd.hosts.items.undo import Member, Undo
from reflectd.text import display, jsonedit, jsonread

_ANY = {"matcher": ""}


class Hooks(NamedTuple):
    """Each event has an array under "hooks". Its groups list commands under "hooks" again.

    A host may ask for trust anew when a group's content or position changes. So a group is
    appended once and then left alone, and all that an upgrade changes is inside the script.
    """

    path: Path
    script: Path
    """A command that names it is ours, however the user has changed the rest."""
    groups: dict[str, dict[str, Any]]
    """By event."""
    check: str = ""
    needs_trust: bool = False
    """Then a group that names the script by its path on this machine is left as it is."""

    def preview(self, text: str) -> list[str]:
        return [f"It gets {display.count(len(self.groups), 'hook')}."]

    def fault(self, text: str) -> str:
        for event in self.groups:
            if not any(self.ours_in(group) for group in self._found(text, event)):
                return f"{self.path} lacks the {event} hook"
        return ""

    def matching(self, matcher: str) -> "Hooks":
        groups = {event: {"matcher": matcher} | group for event, group in self.groups.items()}
        return self._replace(groups=groups)

    def matchers_in(self, content: dict[str, Any]) -> list[str]:
        """Of its groups that are otherwise unchanged. An empty one matches every tool."""
        return [
            str(found.get("matcher", ""))
            for event, group in self.groups.items()
            for found in jsonread.list_at(content, ["hooks", event])
            if isinstance(found, dict) and found | _ANY in self._spellings(group | _ANY)
        ]

    def put_in(self, text: str, undo: Undo) -> str:
        for event, group in self.groups.items():
            text = containers.make(text, self.path, ["hooks", event], list, undo)
            will_do = self._spellings(group) if self.needs_trust else [group]
            if not any(found in will_do for found in self._found(text, event)):
                text = jsonedit.push(self._without(text, event), ["hooks", event], group)
        return text

    def take_out(self, text: str, undo: Undo) -> str:
        for event in self.groups:
            text = self._without(text, event)
        return text

    def all_as_added(self) -> Undo:
        """For a file of which nothing was noted."""
        places = [["hooks"], *(["hooks", event] for event in self.groups)]
        return Undo(containers=[Member(keys=keys) for keys in places])

    def ours_in(self, group: object) -> list[dict[str, Any]]:
        ending = f"/{self.script.parent.name}/{self.script.name}"
        hooks = jsonread.list_at(group, ["hooks"])
        return [hook for hook in hooks if ending in _command_of(hook)]

    def _spellings(self, group: dict[str, Any]) -> list[dict[str, Any]]:
        """As it is written, and as release 2 stored it: with the script's own path."""
        [hook] = group["hooks"]
        if "args" in hook:
            by_path = hook | {"command": str(self.script), "args": []}
        else:
            by_path = hook | {"command": shlex.quote(str(self.script))}
        return [group, group | {"hooks": [by_path]}]

    def _without(self, text: str, event: str) -> str:
        """The user may have put a hook of their own beside ours."""
        for group in self._found(text, event):
            ours = self.ours_in(group)
            if not ours:
                continue
            text = jsonedit.pull(text, ["hooks", event], group)
            if theirs := [hook for hook in group["hooks"] if hook not in ours]:
                text = jsonedit.push(text, ["hooks", event], group | {"hooks": theirs})
        return text

    def _found(self, text: str, event: str) -> list[Any]:
        return jsonread.list_at(jsonread.parse(text, self.path), ["hooks", event])


def _command_of(hook: object) -> str:
    words = [jsonread.lookup(hook, ["command"]), *jsonread.list_at(hook, ["args"])]
    return " ".join(map(str, words))
