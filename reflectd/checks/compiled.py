"""A check that is ready to match. Each library loads with the first check that needs it."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Any, NamedTuple

from reflectd.checks import globs, patterns, steps
from reflectd.checks.definition import Definition, Refused
from reflectd.checks.globs import Globs
from reflectd.checks.shell.command import Command, fits
from reflectd.checks.steps import Step

_JUDGED_OTHERWISE = {
    **dict.fromkeys(("Bash", "Monitor", "exec_command", "shell"), "run"),
    **dict.fromkeys(("Edit", "Write", "MultiEdit", "NotebookEdit", "apply_patch"), "edit"),
}


class Compiled(NamedTuple):
    definition: Definition
    run: tuple[Command, ...]
    excepted_commands: tuple[Command, ...]
    steps: dict[str, Step]
    files: Globs
    """Those of `since` or of `edit`, less the exceptions."""
    wanted: Globs | None
    """Those of `needs_edit`."""
    text: Any
    """An RE2 pattern over bytes, or None."""

    @property
    def since_key(self) -> str:
        """It names the files whose edits make something owed. Checks with the same share it."""
        exceptions = self.definition.unless if self.definition.at else ()
        return "\n".join([*self.definition.since, *(f"unless {glob}" for glob in exceptions)])

    @property
    def wanted_key(self) -> str:
        return "\n".join(self.definition.needs_edit)

    @property
    def run_key(self) -> str:
        exceptions = (f"unless {text}" for text in self.definition.unless)
        return "\n".join([*self.definition.run, *exceptions])

    def covers(self, command: Command) -> bool:
        if not any(pattern.matches(command) for pattern in self.run):
            return False
        return not any(pattern.matches(command) for pattern in self.excepted_commands)

    def covers_tool(self, name: str) -> bool:
        return _is_among(name, self.definition.tool) and not _is_among(name, self.definition.unless)


@lru_cache(maxsize=256)
def compile_check(definition: Definition) -> Compiled:
    """Raises `Refused` for a bad pattern, or for keys that contradict each other."""
    command_exceptions = definition.unless if definition.run else ()
    file_exceptions = () if definition.run or definition.tool else definition.unless
    files_key = "since" if definition.watches_edits else "edit"
    check = Compiled(
        definition,
        run=tuple(patterns.parse("run", text) for text in definition.run),
        excepted_commands=tuple(patterns.parse("unless", text) for text in command_exceptions),
        steps={text: steps.parse(text) for text in definition.needs},
        files=globs.chosen(files_key, definition.since or definition.edit, file_exceptions),
        wanted=globs.chosen("needs_edit", definition.needs_edit) if definition.needs_edit else None,
        text=_regex(definition.text) if definition.text else None,
    )
    if definition.run:
        _require_commands_to_stop(check)
    if definition.tool:
        _require_tools_to_stop(check)
    if definition.needs_edit and set(definition.needs_edit) >= set(definition.since or ["*"]):
        raise Refused("needs_edit has all of since, so every edit pays for itself", "needs_edit")
    for name in definition.branch:
        if re.search(r"[\s~^:?\[\\,|]|^refs/|^!", name):
            cause = f"branch has {name!r}, which should be one name, with * as the only wildcard"
            raise Refused(cause, "branch")
    return check


def _require_commands_to_stop(check: Compiled) -> None:
    if not any(map(check.covers, check.run)):
        raise Refused("unless excepts all of run, so nothing would be stopped", "unless")
    for text, step in check.steps.items():
        if all(map(check.covers, step.written)):
            raise Refused(f"needs has {text!r}, which run would stop as well", "needs")


def _require_tools_to_stop(check: Compiled) -> None:
    for name in check.definition.tool + check.definition.unless:
        if key := _JUDGED_OTHERWISE.get(name):
            raise Refused(f"tool is for other tools than {name}, whose calls {key} judges", key)
        if not re.fullmatch(r"[\w*-]+", name, re.ASCII):
            cause = f"tool has {name!r}, which should be one name, with * as the only wildcard"
            raise Refused(cause, "tool")
    if not any(map(check.covers_tool, check.definition.tool)):
        raise Refused("unless excepts all of tool, so nothing would be stopped", "tool")


def _is_among(tool: str, names: Iterable[str]) -> bool:
    """One host keeps a dash in a server's name, and another makes it an underscore."""
    return any(fits(name.replace("-", "_"), tool.replace("-", "_")) for name in names)


def _regex(text: str) -> Any:
    import re2  # megabytes of the daemon's memory, which only a check on files needs

    if "\b" in text or "\f" in text:  # what TOML makes of \b and \f
        raise Refused("text holds a control character: put it in single quotes", "text")
    options = re2.Options()
    options.log_errors = False
    options.never_capture = True
    options.max_mem = 2**20
    try:
        regex = re2.compile(b"(?m)" + text.encode(), options)
    except re2.error as error:
        cause = error.args[0].decode(errors="replace").replace("(?m)", "")
        message = f"text is no valid regular expression ({cause})"
        if re.search(r"\(\?<?[=!]|\\\d", text):
            message += "; RE2 has no lookaround or backreference"
        raise Refused(message, "text") from None
    if regex.search(b""):
        raise Refused("text matches the empty string, and so every edit", "text")
    return regex
