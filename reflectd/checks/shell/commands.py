"""Reading a syntax tree into commands, in the order in which they would run.

The grammar hangs the words after a redirection on the redirection, and sometimes runs one line
into the next. So its tokens are read in order, and a command ends where the shell would end it.
"""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from tree_sitter import Node

from reflectd.checks.budget import Budget, TooHard
from reflectd.checks.shell import syntax
from reflectd.checks.shell.running import Run
from reflectd.checks.shell.simple import Simple
from reflectd.checks.shell.words import Draft, message_in, unquoted

_DEEPEST = 40
_ENDS = {";", "&", "&&", "||", "|", "|&", "(", ")", "((", "))", ";;", ";&", ";;&", "do", "$(", "`"}
_REDIRECTS = {"<", ">", ">>", "&>", "&>>", "<&", ">&", ">|"}
_SKIPPED = {"comment", "<&-", ">&-"}
_GROUPS = {"subshell", "compound_statement"}
_SUBSTITUTIONS = {"command_substitution", "process_substitution"}
_WHOLE_WORDS = {
    *_SUBSTITUTIONS,
    *("string", "translated_string", "simple_expansion", "expansion", "brace_expression"),
    *("arithmetic_expansion", "variable_assignment"),
}
_ONLY_EXPANDED = {"test_command", "binary_expression", "unary_expression", "postfix_expression"}
_MAY_RUN = re.compile(rb"\$\(|`|[<>]\(")
_BACKTICKS = re.compile(rb"(?s)`((?:[^`\\]++|\\.)*+)`")


def parse(text: str, budget: Budget) -> list[Simple]:
    """A wrapper comes before the command behind it."""
    script = _Script(budget)
    try:
        script.read(text)
        return script.run.commands
    finally:
        del script.run  # it points back at the script, in a cycle


class _Script:
    def __init__(self, budget: Budget) -> None:
        self.run = Run(self.read, budget)
        self._budget = budget
        self._depth = 0

    def read(self, text: str | bytes) -> None:
        source = text.encode(errors="replace") if isinstance(text, str) else text
        tree = syntax.parse(source, self._budget)
        self._walk(tree, [tree.root])

    @contextmanager
    def _deeper(self) -> Iterator[None]:
        self._depth += 1
        if self._depth > _DEEPEST:
            raise TooHard
        yield
        self._depth -= 1

    def _walk(self, tree: syntax.Tree, nodes: list[Node]) -> None:
        with self._deeper():
            draft = Draft()
            end = nodes[0].start_byte if nodes else 0
            waiting = nodes[::-1]
            while waiting:
                self._budget.check()
                node = waiting.pop()
                if node.type in _WHOLE_WORDS or not node.child_count:
                    draft = self._token(tree, node, draft, end)
                elif _is_one_piece(node):
                    draft = self._piece(tree, node, self.run.finish(draft))
                else:
                    waiting += reversed(_inside(node))
                    continue
                end = node.end_byte
            self.run.finish(draft)

    def _token(self, tree: syntax.Tree, node: Node, draft: Draft, last_end: int) -> Draft:
        """Returns the command that the next token belongs to."""
        kind = node.type
        piece = tree.source[node.start_byte : node.end_byte].lstrip()
        gap = tree.source[last_end : node.end_byte - len(piece)].replace(b"\\\n", b"")
        if b"\n" in gap or kind in _ENDS:
            draft = self.run.finish(draft, is_piped=kind in ("|", "|&"))
        if kind in _ENDS or kind in _SKIPPED or not piece:
            draft.end_word()
        elif kind == "file_descriptor":
            draft.descriptor = piece.decode(errors="replace")
        elif kind in _REDIRECTS:
            draft.redirect(tree, node)
            self._expand_heredoc(tree, node)
        else:
            if _MAY_RUN.search(piece) and not _is_only_a_message(tree, node):
                self._expand(tree, [node])
            draft.add(tree, node, piece, gap)
        return draft

    def _piece(self, tree: syntax.Tree, node: Node, draft: Draft) -> Draft:
        children = node.children
        start = len(self.run.commands)
        if node.type in _ONLY_EXPANDED or children[0].type == "((":
            self._expand(tree, children)
        elif node.type == "compound_statement":
            self._walk(tree, children)
            draft.group = self.run.commands[start:]
        elif name := node.child_by_field_name("name"):
            with self.run.subshell():
                self._walk(tree, children[children.index(name) + 1 :])
            self.run.define(unquoted("word", tree.source[name.start_byte : name.end_byte]), start)
        else:
            with self.run.subshell():
                self._walk(tree, children)
            draft.group = self.run.commands[start:]
        return draft

    def _expand_heredoc(self, tree: syntax.Tree, redirect: Node) -> None:
        heredoc = tree.heredocs.get(redirect.start_byte)
        if heredoc and heredoc.is_expanded and _MAY_RUN.search(heredoc.body):
            with self.run.subshell():
                self.read(b'x="%s"' % syntax.as_string(heredoc.body))

    def _expand(self, tree: syntax.Tree, nodes: Iterable[Node]) -> None:
        """Runs the substitutions in text that is otherwise no command."""
        waiting = list(nodes)[::-1]
        while waiting:
            self._budget.check()
            node = waiting.pop()
            if node.type not in _SUBSTITUTIONS:
                waiting += reversed(node.children)
                continue
            text = tree.source[node.start_byte : node.end_byte]
            with self.run.subshell():
                if text.lstrip().startswith(b"`"):
                    for script in _BACKTICKS.findall(text):
                        self.read(re.sub(rb"\\([`$\\])", rb"\1", script))
                else:
                    self._walk(tree, node.children[1:])


def _is_only_a_message(tree: syntax.Tree, node: Node) -> bool:
    heredoc = message_in(tree, node)
    return heredoc is not None and not heredoc.is_expanded


def _is_one_piece(node: Node) -> bool:
    """A group, a function's definition, or a test or a sum."""
    kind = node.type
    if kind in _GROUPS or kind in _ONLY_EXPANDED or kind == "function_definition":
        return True
    return node.children[0].type == "(("


def _inside(node: Node) -> list[Node]:
    """The children that hold commands and their words."""
    children = node.children
    if node.type != "case_item":
        return children
    patterns = next((n for n, child in enumerate(children) if child.type == ")"), 0)
    return children[patterns:]
