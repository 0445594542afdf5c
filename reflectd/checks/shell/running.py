"""Going through a script's commands as the shell would: its folder, its pipes and its wrappers."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext

from reflectd.checks.budget import Budget, TooHard
from reflectd.checks.shell import printing, wrappers
from reflectd.checks.shell.simple import Place, Simple
from reflectd.checks.shell.words import Draft

_MOST_COMMANDS = 20_000
_KEYWORDS = {"if", "then", "elif", "else", "fi", "while", "until", "do", "done", "esac", "coproc"}
_KEYWORDS |= {"!", "{", "}"}
_DECLARES = ("export", "local", "declare", "readonly")


class Run:
    def __init__(self, read: Callable[[str], None], budget: Budget) -> None:
        """`read` takes a script that one of the commands hands to a shell."""
        self.commands: list[Simple] = []
        self._place = Place()
        self._functions: dict[str, list[Simple]] = {}
        self._read = read
        self._budget = budget

    @contextmanager
    def subshell(self) -> Iterator[None]:
        place = self._place
        yield
        self._place = place

    def define(self, name: str, start: int) -> None:
        """The commands from `start` on are a function's, and run only where it is called."""
        self._functions[name] = self.commands[start:]
        del self.commands[start:]

    def finish(self, draft: Draft, *, is_piped: bool = False) -> Draft:
        """Returns the next command's draft."""
        if draft.is_empty:
            return draft
        words = _from_the_program(draft.words)
        self._assign(draft.words, words)
        if words:
            last = self._command(words, draft)
        elif draft.group is None and not draft.words:
            last = self._add(Simple([], self._place, prints="", outputs=draft.outputs))
        else:
            last = self._group(draft.group or [], draft)
        return Draft(last if is_piped else None)

    def _command(self, words: list[str], draft: Draft) -> Simple:
        """Notes it and those that it wraps. The innermost has the redirections."""
        place = self._place
        stdin = draft.stdin
        while inner := wrappers.inner(words, stdin):
            self._add(Simple(words, place))
            if isinstance(inner, str):
                return self._script(inner, draft, is_apart=words[0] != "eval")
            if folder := wrappers.folder(words):
                place = place.entering(folder)
            if wrappers.program(words[0]) == "xargs":
                stdin = None
            words = _from_the_program(inner)
            if not words:
                return self._group([], draft)
        self._move(words)
        prints = printing.printed(words, stdin)
        return self._add(Simple(words, place, stdin, prints, draft.outputs, draft.feeder))

    def _script(self, text: str, draft: Draft, *, is_apart: bool) -> Simple:
        start = len(self.commands)
        with self.subshell() if is_apart else nullcontext():
            self._read(text)
        return self._group(self.commands[start:], draft)

    def _group(self, commands: list[Simple], draft: Draft) -> Simple:
        texts = [each.prints for each in commands if each.prints is not None]
        prints = "".join(texts) if commands and len(texts) == len(commands) else None
        feeder = commands[-1] if commands else None
        return self._add(Simple([], self._place, None, prints, draft.outputs, feeder))

    def _add(self, command: Simple) -> Simple:
        self._budget.check()
        if command.words:
            self.commands += [command, *self._functions.get(command.words[0], ())]
        elif command.outputs:
            self.commands.append(command)
        if len(self.commands) > _MOST_COMMANDS:
            raise TooHard
        return command

    def _move(self, words: list[str]) -> None:
        if words[0] == "popd":
            self._place = self._place.entering("-")
        elif words[0] in ("cd", "pushd"):
            named = [word for word in words[1:] if word == "-" or not word.startswith("-")]
            self._place = self._place.entering(named[0] if named else "~")

    def _assign(self, written: list[str], words: list[str]) -> None:
        """An assignment before a command is that command's alone."""
        if words and words[0] not in _DECLARES:
            return
        if "for" in written[:-1]:
            name, *rest = written[written.index("for") + 1 :]
            self._place = self._place.looping(name, rest[1:])
            return
        for word in filter(wrappers.ASSIGNMENT.match, written):
            self._budget.check()
            name, _, value = word.partition("=")
            self._place = self._place.setting(name, value)


def _from_the_program(words: list[str]) -> list[str]:
    for position, word in enumerate(words):
        if word not in _KEYWORDS and not wrappers.ASSIGNMENT.match(word):
            return [] if word in ("for", "select", "case") else words[position:]
    return []
