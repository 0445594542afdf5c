"""Reading a syntax tree into commands, each a list of words with the quotes taken off.

The grammar hangs the words after a redirection on the redirection, and sometimes runs one line
into the next. So its tokens are read in order, and a command ends where the shell would end it.
"""

import codecs
import re
from collections.abc import Iterable

from tree_sitter import Node

from reflectd.checks.budget import Budget, TooHard
from reflectd.checks.shell import syntax, wrappers

Words = list[str]

_DEEPEST = 40
_MOST_COMMANDS = 20_000
_ENDS = {";", "&", "&&", "||", "|", "|&", "(", ")", "((", "))", ";;", ";&", ";;&", "do", "$(", "`"}
_REDIRECTS = {"<", ">", ">>", "&>", "&>>", "<&", ">&", ">|"}
_SKIPPED = {"comment", "file_descriptor", "<&-", ">&-"}
_SUBSTITUTIONS = {"command_substitution", "process_substitution"}
_WHOLE_WORDS = {
    *_SUBSTITUTIONS,
    *("string", "translated_string", "simple_expansion", "expansion", "brace_expression"),
    *("arithmetic_expansion", "variable_assignment"),
}
_ONLY_EXPANDED = {"test_command", "binary_expression", "unary_expression", "postfix_expression"}
_KEYWORDS = {"if", "then", "elif", "else", "fi", "while", "until", "do", "done", "esac", "coproc"}
_KEYWORDS |= {"!", "{", "}"}
_MAY_RUN = re.compile(rb"\$\(|`|[<>]\(")
_MESSAGE = re.compile(rb'("\$\(cat ?)<<[^\n;|&]{1,200}\n\s*\)"')
_SHORT_OPTIONS = re.compile("-[A-Za-z]+")
_BACKTICKS = re.compile(rb"(?s)`((?:[^`\\]++|\\.)*+)`")


def parse(text: str, budget: Budget) -> list[Words]:
    """In the order in which they would run. A wrapper comes before the command behind it."""
    script = _Script(budget)
    script.read(text.encode(errors="replace"), 0)
    return script.commands


class _Words:
    """The command that is being read. One word may come in several pieces, as in a"b"."""

    def __init__(self) -> None:
        self.words: Words = []
        self.awaits_target = False
        """The next word belongs to a redirection, and is left out."""
        self._open: Words | None = None
        """The list whose last word the next piece continues."""

    def end_word(self) -> None:
        self._open = None

    def add(self, kind: str, piece: str, gap: bytes) -> None:
        if gap or self._open is None:
            self._open = [] if self.awaits_target else self.words
            self._open.append("")
            self.awaits_target = False
        if kind in ("string", "raw_string") and _SHORT_OPTIONS.fullmatch(self._open[-1]):
            self._open[-1] += "="  # the letters of -m"Mend" are no more options
        self._open[-1] += piece


class _Script:
    def __init__(self, budget: Budget) -> None:
        self.commands: list[Words] = []
        self._functions: dict[str, list[Words]] = {}
        self._budget = budget

    def read(self, text: bytes, depth: int) -> None:
        tree = syntax.parse(text, self._budget)
        self._walk(tree, [tree.root], depth)

    def _walk(self, tree: syntax.Tree, nodes: list[Node], depth: int) -> None:
        if depth > _DEEPEST:
            raise TooHard
        command = _Words()
        end = nodes[0].start_byte if nodes else 0
        waiting = nodes[::-1]
        while waiting:
            self._budget.check()
            node = waiting.pop()
            kind = node.type
            if kind not in _WHOLE_WORDS and node.child_count:
                waiting += reversed(self._inside(tree, node, command.words, depth))
                continue
            piece = tree.source[node.start_byte : node.end_byte].lstrip()
            gap = tree.source[end : node.end_byte - len(piece)].replace(b"\\\n", b"")
            end = node.end_byte
            if b"\n" in gap or kind in _ENDS:
                self._finish(command.words, depth)
                command.awaits_target = False
            if kind in _ENDS or kind in _SKIPPED or not piece:
                command.end_word()
            elif kind in _REDIRECTS:
                command.end_word()
                command.awaits_target = True
                self._expand_heredoc(tree, node, depth)
            else:
                if _MAY_RUN.search(piece):
                    self._expand(tree, [node], depth)
                command.add(kind, _message(tree, node) or _unquoted(kind, piece), gap)
        self._finish(command.words, depth)

    def _expand_heredoc(self, tree: syntax.Tree, redirect: Node, depth: int) -> None:
        heredoc = tree.heredocs.get(redirect.start_byte)
        if heredoc and heredoc.is_expanded and _MAY_RUN.search(heredoc.body):
            self.read(b'x="%s"' % syntax.as_string(heredoc.body), depth + 1)

    def _inside(self, tree: syntax.Tree, node: Node, words: Words, depth: int) -> list[Node]:
        """The children that hold commands and their words."""
        kind = node.type
        children = node.children
        if kind in _ONLY_EXPANDED or children[0].type == "((":
            self._finish(words, depth)
            self._expand(tree, children, depth)
            return []
        if kind == "case_item":
            patterns = next((n for n, child in enumerate(children) if child.type == ")"), 0)
            return children[patterns:]
        if kind == "function_definition" and (name := node.child_by_field_name("name")):
            self._finish(words, depth)
            start = len(self.commands)
            self._walk(tree, children[children.index(name) + 1 :], depth + 1)
            called = _unquoted("word", tree.source[name.start_byte : name.end_byte])
            self._functions[called] = self.commands[start:]
            del self.commands[start:]
            return []
        return children

    def _expand(self, tree: syntax.Tree, nodes: Iterable[Node], depth: int) -> None:
        """Runs the substitutions in text that is otherwise no command."""
        waiting = list(nodes)[::-1]
        while waiting:
            self._budget.check()
            node = waiting.pop()
            if node.type not in _SUBSTITUTIONS:
                waiting += reversed(node.children)
                continue
            text = tree.source[node.start_byte : node.end_byte]
            if text.lstrip().startswith(b"`"):
                for script in _BACKTICKS.findall(text):
                    self.read(re.sub(rb"\\([`$\\])", rb"\1", script), depth + 1)
            else:
                self._walk(tree, node.children[1:], depth + 1)

    def _finish(self, words: Words, depth: int) -> None:
        """Notes the command and those that it wraps, and empties `words` for the next."""
        command = _from_the_program(words)
        words.clear()
        while command:
            self._budget.check()
            self.commands += [command, *self._functions.get(command[0], ())]
            if len(self.commands) > _MOST_COMMANDS:
                raise TooHard
            inner = wrappers.inner(command)
            if isinstance(inner, str):
                if inner:
                    self._budget.check()
                    self.read(inner.encode(), depth + 1)
                return
            command = _from_the_program(inner)


def _from_the_program(words: Words) -> Words:
    for position, word in enumerate(words):
        if word not in _KEYWORDS and not wrappers.ASSIGNMENT.match(word):
            return [] if word in ("for", "select", "case") else words[position:]
    return []


def _message(tree: syntax.Tree, node: Node) -> str:
    """Agents pass a commit's message as "$(cat <<'EOF' …)". That word is the heredoc's body."""
    if not tree.heredocs:
        return ""
    found = _MESSAGE.fullmatch(tree.source, node.start_byte, node.end_byte)
    if not found or found.end(1) not in tree.heredocs:
        return ""
    return tree.heredocs[found.end(1)].body.rstrip(b"\n").decode(errors="replace")


def _unquoted(kind: str, piece: bytes) -> str:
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
