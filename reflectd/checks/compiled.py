"""A check that is ready to match. Each library loads with the first check that needs it."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import Any, NamedTuple

from reflectd.checks import patterns
from reflectd.checks.definition import Definition, Refused
from reflectd.checks.patterns import Command

Globs = Callable[[str], bool]


class Compiled(NamedTuple):
    run: tuple[Command, ...]
    excepted_commands: tuple[Command, ...]
    steps: dict[str, Command]
    since: str
    """Names the set of files whose edits make the steps owed."""
    files: Globs
    """Those of `since`, or of `edit` less the exceptions."""
    text: Any
    """An RE2 pattern over bytes, or None."""

    def covers(self, command: Command) -> bool:
        if not any(pattern.matches(command) for pattern in self.run):
            return False
        return not any(pattern.matches(command) for pattern in self.excepted_commands)


@lru_cache(maxsize=256)
def compile_check(definition: Definition) -> Compiled:
    """Raises `Refused` for a bad pattern, or for keys that contradict each other."""
    return _on_commands(definition) if definition.run else _on_files(definition)


def _on_commands(definition: Definition) -> Compiled:
    check = Compiled(
        run=tuple(patterns.parse("run", text) for text in definition.run),
        excepted_commands=tuple(patterns.parse("unless", text) for text in definition.unless),
        steps={text: patterns.parse("needs", text) for text in definition.needs},
        since="\n".join(definition.since),
        files=_globs("since", definition.since),
        text=None,
    )
    if not any(map(check.covers, check.run)):
        raise Refused("unless excepts all of run, so nothing would be stopped", "unless")
    for text, step in check.steps.items():
        if check.covers(step):
            raise Refused(f"needs has {text!r}, which run would stop as well", "needs")
    return check


def _on_files(definition: Definition) -> Compiled:
    chosen = _globs("edit", definition.edit)
    excepted = _globs("unless", definition.unless)
    if definition.unless and _excepts_all(definition, chosen, excepted):
        raise Refused("unless excepts all the files, so nothing would be stopped", "edit")

    def chosen_less_exceptions(name: str) -> bool:
        return chosen(name) and not excepted(name)

    return Compiled(
        run=(),
        excepted_commands=(),
        steps={},
        since="",
        files=chosen_less_exceptions if definition.unless else chosen,
        text=_regex(definition.text) if definition.text else None,
    )


def _excepts_all(definition: Definition, chosen: Globs, excepted: Globs) -> bool:
    if definition.edit and set(definition.edit) <= set(definition.unless):
        return True
    globs = definition.edit or ("*",)
    samples = [name for glob in globs for name in _samples(glob)]
    return all(chosen(name) and excepted(name) for name in samples)


def _globs(key: str, globs: tuple[str, ...]) -> Globs:
    if not globs:
        return lambda name: not name.startswith(".git/")

    from pathspec import GitIgnoreSpec  # slow to load, and only a check with globs needs it

    example = "since" if key == "since" else "edit"
    for glob in globs:
        if cause := _fault_in(glob):
            raise Refused(f"{key} has {glob!r}, which {cause}", example)
    if all(glob.startswith("!") for glob in globs):
        raise Refused(f"{key} only takes files away with !, and names none", example)
    try:
        spec = GitIgnoreSpec.from_lines(globs, backend="re2")
    except Exception as error:  # pathspec, re and re2 each have their own
        raise Refused(f"{key} has a bad glob ({error})", example) from None
    if any(pattern.include is None for pattern in spec.patterns):
        cause = "has a glob that can match nothing, such as one with an open ["
        raise Refused(f"{key} {cause}", example)
    return lru_cache(maxsize=64)(spec.match_file)


def _fault_in(glob: str) -> str:
    if re.match(r"!?(\.\.?|~)/|.*/\.\./", glob):
        return "should start from the project's root"
    if re.search(r"\{[^{},]*,[^{}]*\}", glob):
        return "has braces, which .gitignore lacks: list each"
    if re.search(r"\w\\\w|\n", glob):
        return "should be one path, with forward slashes"
    if glob.startswith("#"):
        return r"is a comment in .gitignore: write \#"
    return ""


def _samples(glob: str) -> list[str]:
    """Files that the glob names, and that no narrower one would."""
    name = re.sub(r"/$", "/**", glob).replace("**", "*/*")
    name = name.replace("*", "¤¤").replace("?", "¤").removeprefix("/")
    return [name] if "/" in glob.rstrip("/") else [name, f"¤/{name}"]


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
