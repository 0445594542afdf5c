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
        return any(pattern.matches(command) for pattern in self.run) and not any(
            pattern.matches(command) for pattern in self.excepted_commands
        )


@lru_cache(maxsize=256)
def compile_check(definition: Definition) -> Compiled:
    """Raises `Refused` for a bad pattern, or for keys that contradict each other."""
    if not definition.run:
        chosen, excepted = _globs("edit", definition.edit), _globs("unless", definition.unless)
        samples = [name for glob in definition.edit or ("*",) for name in _samples(glob)]
        is_void = all(map(chosen, samples)) and all(map(excepted, samples))
        if definition.unless and (
            is_void or set() < set(definition.edit) <= set(definition.unless)
        ):
            raise Refused("unless excepts all the files, so nothing would be stopped", "edit")

        def files(name: str) -> bool:
            return chosen(name) and not (definition.unless and excepted(name))

        return Compiled((), (), {}, "", files, _regex(definition.text) if definition.text else None)
    check = Compiled(
        tuple(patterns.parse("run", text) for text in definition.run),
        tuple(patterns.parse("unless", text) for text in definition.unless),
        {text: patterns.parse("needs", text) for text in definition.needs},
        "\n".join(definition.since),
        _globs("since", definition.since),
        None,
    )
    if not any(map(check.covers, check.run)):
        raise Refused("unless excepts all of run, so nothing would be stopped", "unless")
    if step := next((text for text, step in check.steps.items() if check.covers(step)), None):
        raise Refused(f"needs has {step!r}, which run would stop as well", "needs")
    return check


def _globs(key: str, globs: tuple[str, ...]) -> Globs:
    if not globs:
        return lambda name: not name.startswith(".git/")

    from pathspec import GitIgnoreSpec

    example = key if key == "since" else "edit"
    for glob in globs:
        causes = (
            (re.match(r"!?(\.\.?|~)/|.*/\.\./", glob), "should start from the project's root"),
            (
                re.search(r"\{[^{},]*,[^{}]*\}", glob),
                "has braces, which .gitignore lacks: list each",
            ),
            (re.search(r"\w\\\w|\n", glob), "should be one path, with forward slashes"),
            (glob.startswith("#"), r"is a comment in .gitignore: write \#"),
        )
        if cause := next((cause for applies, cause in causes if applies), None):
            raise Refused(f"{key} has {glob!r}, which {cause}", example)
    if all(glob.startswith("!") for glob in globs):
        raise Refused(f"{key} only takes files away with !, and names none", example)
    try:
        spec = GitIgnoreSpec.from_lines(globs, backend="re2")
    except Exception as error:  # pathspec, re and re2 each have their own
        raise Refused(f"{key} has a bad glob ({error})", example) from None
    if not all(pattern.include is not None for pattern in spec.patterns):
        raise Refused(
            f"{key} has a glob that can match nothing, such as one with an open [", example
        )
    return lru_cache(maxsize=64)(spec.match_file)


def _samples(glob: str) -> list[str]:
    """Files that the glob names, and that no narrower one would."""
    name = re.sub(r"/$", "/**", glob).replace("**", "*/*")
    name = name.replace("*", "¤¤").replace("?", "¤").removeprefix("/")
    return [name] if "/" in glob.rstrip("/") else [name, f"¤/{name}"]


def _regex(text: str) -> Any:
    import re2

    if "\b" in text or "\f" in text:  # what TOML makes of \b and \f
        raise Refused("text holds a control character: put it in single quotes", "text")
    options = re2.Options()
    options.log_errors, options.never_capture, options.max_mem = False, True, 2**20
    try:
        regex = re2.compile(b"(?m)" + text.encode(), options)
    except re2.error as error:
        cause = error.args[0].decode(errors="replace").replace("(?m)", "")
        hint = (
            "; RE2 has no lookaround or backreference"
            if re.search(r"\(\?<?[=!]|\\\d", text)
            else ""
        )
        raise Refused(f"text is no valid regular expression ({cause}){hint}", "text") from None
    if regex.search(b""):
        raise Refused("text matches the empty string, and so every edit", "text")
    return regex
