"""Which commands the daemon runs for the sandbox. Both ends of the spool go by this.

None of them writes a rule, approves a check, or touches a file that its caller names.
"""

from typing import Any, NamedTuple

import click

from reflectd.cli import reflectd

SAVING = (
    *("seed add", "seed archive", "rule propose", "check add", "check remove"),
    *("task start", "task phase", "task defect", "task fix", "task accept"),
    *("task candidates", "task postmortem", "task improve"),
)


class Command(NamedTuple):
    name: str
    """Such as "seed add"."""
    given: dict[str, Any]

    @property
    def is_allowed(self) -> bool:
        match self.name:
            case "check remove":
                return bool(self.given["draft"])
            case "seed archive":
                return not (self.given["stale"] or self.given["every"])
            case "task improve":
                return bool(self.given["form"] == "seed")
            case "task candidates" | "task postmortem":
                return self.given["transcript"] is None and not self.names_a_file
        return self.name in SAVING

    @property
    def names_a_file(self) -> bool:
        """One that the agent can as well read or write by itself."""
        if self.name != "task postmortem":
            return False
        return self.given["output"] is not None or self.given["review"] not in (None, "-")

    @property
    def reads_input(self) -> bool:
        match self.name:
            case "seed add":
                return self.given["why"] is None
            case "task start":
                return self.given["requirements"] is None
            case "task postmortem":
                return bool(self.given["review"] == "-")
        return self.name == "task improve"


def parse(arguments: list[str]) -> Command:
    """By click's own parser, so that no spelling of an option slips past. Nothing runs."""
    command: click.Command = reflectd
    context = click.Context(reflectd, info_name="reflectd", **reflectd.context_settings)
    names = []
    rest = list(arguments)
    while isinstance(command, click.Group) and rest:
        inner = command.get_command(context, rest[0])
        if inner is None:
            return Command("", {})
        names.append(rest.pop(0))
        command = inner
        if isinstance(command, click.Group):
            context = click.Context(command, context, names[-1])
    if isinstance(command, click.Group):
        return Command("", {})
    return Command(" ".join(names), command.make_context(names[-1], rest, context).params)
