"""Programs that run the rest of their command line as another command."""

import re
from typing import NamedTuple

ASSIGNMENT = re.compile(r"[A-Za-z_]\w*(\[[^\]]*\])?\+?=")
_SHELLS = ("sh", "bash", "zsh", "dash", "ksh", "ash")


class _Wrapper(NamedTuple):
    letters: str = ""
    """The short options that take a value."""
    names: str = ""
    """The long ones."""
    operands: int = 0
    """The words of its own before the command."""
    looks_up: str = ""
    """The short options with which it runs nothing."""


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
    "nohup": _Wrapper(),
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


def inner(words: list[str]) -> list[str] | str:
    """The command or the script that this command runs. Empty if it is no wrapper."""
    name = program(words[0])
    if name in _SHELLS:
        return _script(words)
    if name == "eval":
        return " ".join(words[1:])
    wrapper = _WRAPPERS.get(name)
    if wrapper is None:
        return []
    position = 1
    while position < len(words) and words[position].startswith("-"):
        word = words[position]
        position += 1
        if word == "--":
            break
        option, value = _option(word, wrapper)
        if option is None:
            return []
        if option and not value:
            value = words[position] if position < len(words) else ""
            position += 1
        if name == "env" and option in ("S", "split-string"):
            return " ".join([value, *words[position:]])
    return words[position + wrapper.operands :]


def _option(word: str, wrapper: _Wrapper) -> tuple[str | None, str]:
    """The option in `word` that takes a value, and that value if it is attached.

    None if the option makes the wrapper run nothing.
    """
    if word in ("--help", "--version"):
        return None, ""
    if word.startswith("--"):
        name, _, value = word[2:].partition("=")
        if name in wrapper.names.split():
            return name, value
        return "", value
    for position, letter in enumerate(word[1:], 2):
        if letter in wrapper.looks_up:
            return None, ""
        if letter in wrapper.letters:
            return letter, word[position:]
    return "", ""


def _script(words: list[str]) -> str:
    rest = iter(words[1:])
    letters = ""
    for word in rest:
        if not word.startswith(("-", "+")):
            return word if "c" in letters and "n" not in letters else ""
        if not word.startswith("--"):
            letters += word
        if word in ("--rcfile", "--init-file") or re.fullmatch(r"[-+][a-z]*[oO]", word):
            next(rest, None)
    return ""
