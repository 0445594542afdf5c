"""Putting a command's words and redirections together from the tokens of a syntax tree."""

import codecs
import re

from tree_sitter import Node

from reflectd.checks.shell import syntax
from reflectd.checks.shell.simple import Expanded, Output, Simple

_MESSAGE = re.compile(rb'("\$\(cat ?)<<[^\n;|&]{1,200}\n\s*\)"')
_SHORT_OPTIONS = re.compile("-[A-Za-z]+")
_EXPANSION = re.compile(rb"(?<!\\)[$`]")
_NEVER_EXPANDED = ("raw_string", "ansi_c_string")
_WRITING = (">", ">>", "&>", "&>>", ">|")


class Draft:
    """The command that is being read. One word may come in several pieces, as in a"b"."""

    def __init__(self, feeder: Simple | None = None) -> None:
        self.words: list[str] = []
        self.feeder = feeder
        self.group: list[Simple] | None = None
        """The commands in the brackets that stand in place of its words."""
        self.descriptor = ""
        """That of the next redirection, if it names one."""
        self._heredoc: str | None = None
        self._redirections: list[tuple[str, str, list[str]]] = []
        """Each with its descriptor, its operator and the word after that."""
        self._awaits_target = False
        self._open: list[str] | None = None
        """The list whose last word the next piece continues."""

    @property
    def is_empty(self) -> bool:
        return not (self.words or self._redirections or self.group)

    @property
    def stdin(self) -> str | None:
        for _, operator, target in self._redirections:
            if operator == "<<<":
                return "".join(target) + "\n"
            if operator == "<":
                return self._heredoc
        return self.feeder.prints if self.feeder else None

    @property
    def outputs(self) -> tuple[Output, ...]:
        return tuple(
            Output(target[0], operator.endswith(">>"), descriptor in ("", "1"))
            for descriptor, operator, target in self._redirections
            if target and operator in _WRITING
        )

    def end_word(self) -> None:
        self._open = None

    def redirect(self, tree: syntax.Tree, node: Node) -> None:
        """The tree has `<` for a heredoc and a here-string too."""
        is_string = tree.source.startswith(b"<<<", node.start_byte)
        self._redirections.append((self.descriptor, "<<<" if is_string else node.type, []))
        if heredoc := tree.heredocs.get(node.start_byte):
            self._heredoc = heredoc.body.decode(errors="replace")
        self.descriptor = ""
        self._open = None
        self._awaits_target = True

    def add(self, tree: syntax.Tree, node: Node, piece: bytes, gap: bytes) -> None:
        kind = node.type
        if gap or self._open is None:
            self._open = self._redirections[-1][2] if self._awaits_target else self.words
            self._open.append("")
            self._awaits_target = False
        word = self._open[-1]
        expands = isinstance(word, Expanded)
        if kind in ("string", "raw_string") and _SHORT_OPTIONS.fullmatch(word):
            word += "="  # the letters of -m"Mend" are no more options
        if kind == "string" and (message := message_in(tree, node)):
            word += message.body.rstrip(b"\n").decode(errors="replace")
            expands |= message.is_expanded
        else:
            word += unquoted(kind, piece)
            expands |= kind not in _NEVER_EXPANDED and bool(_EXPANSION.search(piece))
        self._open[-1] = Expanded(word) if expands else word


def message_in(tree: syntax.Tree, node: Node) -> syntax.Heredoc | None:
    """Agents pass a commit's message as "$(cat <<'EOF' …)". That word is the heredoc's body."""
    found = tree.heredocs and _MESSAGE.fullmatch(tree.source, node.start_byte, node.end_byte)
    return tree.heredocs.get(found.end(1)) if found else None


def unquoted(kind: str, piece: bytes) -> str:
    if kind == "raw_string":
        piece = piece[1:-1]
    elif kind == "ansi_c_string":
        escape = rb"""\\(?:[abfnrtv\\'"]|x[0-9a-fA-F]{2}|[0-3][0-7]{2})"""
        piece = re.sub(escape, lambda found: codecs.escape_decode(found[0])[0], piece[2:-1])
    elif kind in ("string", "translated_string"):
        piece = re.sub(rb'\\\n|\\([$`"\\])', rb"\1", piece.removeprefix(b"$")[1:-1])
    elif b"\\" in piece:
        piece = re.sub(rb"\\\n|\\(.)", rb"\1", piece)
    return piece.decode(errors="replace")
