"""Programs that run the rest of their command line as another command."""

import re
from typing import NamedTuple

ASSIGNMENT = re.compile(r"[A-Za-z_]\w*(\[[^\]]*\])?\+?=")
SHELLS = ("sh", "bash", "zsh", "dash", "ksh", "ash")


class _Wrapper(NamedTuple):
    letters: str = ""
    """The short options that take a value."""
    names: str = ""
    """The long ones."""
    operands: int = 0
    """The words of its own before the command."""
    looks_up: str = ""
    """The short options with which it runs nothing."""
    modes: str = ""
    """The words of its own that may stand before the command."""


_WRAPPERS = {
    "env": _Wrapper("uCSP", "unset chdir split-string"),
    "sudo": _Wrapper(
        "ugpCDhRrTtU",
        "user group prompt close-from chdir host chroot role command-timeout type other-user",
        looks_up="elvV",
    ),
    "doas": _Wrapper("uC"),
    "time": _Wrapper("fo", "format output"),
    "timeout": _Wrapper("ks", "kill-after signal", operands=1),
    "gtimeout": _Wrapper("ks", "kill-after signal", operands=1),
    "nohup": _Wrapper(),
    "noglob": _Wrapper(),
    "caffeinate": _Wrapper("tw"),
    "arch": _Wrapper(names="arch e d"),
    "rtk": _Wrapper(modes="proxy err test summary"),
    "xargs": _Wrapper(
        "aEdILnPsJRS", "arg-file delimiter max-args max-procs max-chars process-slot-var"
    ),
    "command": _Wrapper(looks_up="vV"),
    "builtin": _Wrapper(),
    "exec": _Wrapper("a"),
    "nice": _Wrapper("n", "adjustment"),
    "setsid": _Wrapper(),
    "stdbuf": _Wrapper("ioe", "input output error"),
}


def program(word: str) -> str:
    return word.rpartition("/")[2]


def inner(words: list[str], stdin: str | None) -> list[str] | str:
    """The command or the script that this command runs. Empty if it is no wrapper."""
    name = program(words[0])
    if name in SHELLS:
        return _script(words, stdin)
    if name == "eval":
        return " ".join(words[1:])
    wrapper = _WRAPPERS.get(name)
    if wrapper is None:
        return []
    options, rest = _split(words, wrapper)
    script = options.get("S") or options.get("split-string")
    if name == "env" and script:
        return " ".join([script, *rest])
    if rest and rest[0] in wrapper.modes.split():
        return rest[1:]
    return rest[wrapper.operands :]


def folder(words: list[str]) -> str:
    """The one that a wrapper changes to, if any."""
    if program(words[0]) != "env":
        return ""
    options, _ = _split(words, _WRAPPERS["env"])
    return options.get("C") or options.get("chdir", "")


def _split(words: list[str], wrapper: _Wrapper) -> tuple[dict[str, str], list[str]]:
    """The values of its options, and the words after them. There are none if it runs nothing."""
    options = {}
    position = 1
    while position < len(words) and words[position].startswith("-"):
        word = words[position]
        position += 1
        if word == "--":
            break
        option, value = _option(word, wrapper)
        if option is None:
            return {}, []
        if option and not value:
            value = words[position] if position < len(words) else ""
            position += 1
        options[option] = value
    return options, words[position:]


def _option(word: str, wrapper: _Wrapper) -> tuple[str | None, str]:
    """The option in `word` that takes a value, and that value if it is attached.

    None if the option makes the wrapper run nothing.
    """
    if word in ("--help", "--version"):
        return None, ""
    if word.startswith("--") or word[1:] in wrapper.names.split():
        name, _, value = word.lstrip("-").partition("=")
        if name in wrapper.names.split():
            return name, value
        return "", value
    for position, letter in enumerate(word[1:], 2):
        if letter in wrapper.looks_up:
            return None, ""
        if letter in wrapper.letters:
            return letter, word[position:]
    return "", ""


def _script(words: list[str], stdin: str | None) -> str:
    """A shell that is given no script and no file reads its commands from its input."""
    rest = iter(words[1:])
    letters = ""
    given = None
    for word in rest:
        if not word.startswith(("-", "+")):
            given = word
            break
        if not word.startswith("--"):
            letters += word
        if word in ("--rcfile", "--init-file") or re.fullmatch(r"[-+][a-z]*[oO]", word):
            next(rest, None)
    if "n" in letters:
        return ""
    if "c" in letters:
        return given or ""
    if given is None or "s" in letters:
        return stdin or ""
    return ""
