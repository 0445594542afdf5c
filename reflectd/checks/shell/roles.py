"""What part a command may have in a change to files that it does not name."""

import re
from typing import Literal

from reflectd.checks.shell import stream_editors, wrappers
from reflectd.checks.shell.command import Command

Role = Literal[
    "reader",
    "git",
    "inline",  # it runs a script that stands in the call
    "editor",  # a script from a file, or a formatter
    "tester",  # by its name, it runs tests or a linter
    "other",
]

MAY_EDIT = re.compile(
    r">(?![>&]|\s*/dev/null)|sh\b|\./"
    r"|\b(?:tee|g?sed|perl|cp|mv|rm|python[\d.]*|node|ruby|php|deno|bun|g?awk|ed|ex|patch|apply"
    r"|fix|write|format|g?o?fmt|black)\b"
)
"""A call without a match names no target, and runs no script and no formatter."""

_READERS = frozenset(
    {
        *(":", "[", "cat", "cd", "cut", "date", "diff", "echo", "export", "false", "find", "grep"),
        *("head", "jq", "ls", "mkdir", "nl", "popd", "printf", "pushd", "pwd", "rg", "sed", "set"),
        *("sleep", "sort", "stat", "tail", "test", "tr", "tree", "true", "uniq", "wc", "which"),
    }
)
_GIT_READERS = ("add", "branch", "diff", "grep", "log", "ls-files", "rev-parse", "show", "status")
_INTERPRETER = re.compile(r"python[\d.]*|node|ruby|perl|php|deno|bun")
_CODE_OPTIONS = {
    "python": "-[A-Za-z]*c",
    "node": "-[ep]|-pe|--eval|--print",
    "bun": "-[ep]|--eval|--print",
    "ruby": "-[a-z]*e",
    "perl": r"-[a-z\d]*[eE]",
    "php": "-r",
}
_SCRIPT_FILE = re.compile(r".*\.(?:py|[mc]?[jt]s|rb|pl|php|sh)")
_TESTS = re.compile(r"(?:test|lint|typecheck)(?::.*)?|pytest|vitest|jest|rspec|mypy|eslint|vet")
_FORMATS = ("--fix", "--write", "format", "fmt", "gofmt", "black")


def role(forms: list[Command], stdin: str | None) -> Role:
    """`forms` has the command, and then those that it may run as a runner."""
    if any(_is_inline(form, stdin) for form in forms):
        return "inline"
    command = forms[0]
    name = command.plain[0]
    if name == "git":
        return "reader" if command.subcommand in _GIT_READERS else "git"
    if name == "gh" and command.plain[1:3] in (["pr", "checkout"], ["pr", "merge"]):
        return "git"
    if name == "find" and {"-exec", "-execdir", "-delete"} & set(command.options):
        return "other"
    if name in _READERS or wrappers.inner(command.words, stdin):
        return "reader"
    if any(map(_is_editor, forms)):
        return "editor"
    return "tester" if any(map(_TESTS.fullmatch, command.plain[:4])) else "other"


def _is_inline(command: Command, stdin: str | None) -> bool:
    name = command.plain[0]
    words = command.words
    if name == "find" and "-exec" in words:
        return bool(stream_editors.in_place(words[words.index("-exec") + 1 :]))
    if stream_editors.in_place(words) or (name in ("awk", "gawk") and "inplace" in words):
        return True
    if name in ("ed", "ex", "patch") or (name == "git" and command.subcommand == "apply"):
        return stdin is not None
    if not _INTERPRETER.fullmatch(name):
        return False
    if words[1:2] in (["-"], ["eval"]) or (len(command.plain) == 1 and stdin is not None):
        return stdin is not None or name == "deno"
    own = words[1 : command.positions[1]] if command.subcommand else words[1:]
    option = _CODE_OPTIONS.get(name.rstrip("0123456789."), "--eval")
    return any(re.fullmatch(option, word.partition("=")[0]) for word in own)


def _is_editor(command: Command) -> bool:
    name = command.plain[0]
    if name == "patch" or _SCRIPT_FILE.fullmatch(name):
        return True
    if _INTERPRETER.fullmatch(name) or name in wrappers.SHELLS:
        return "-m" not in command.options and bool(_SCRIPT_FILE.fullmatch(command.subcommand))
    return any(word in _FORMATS for word in (*command.plain[:3], *command.options))
