"""A syntax tree from tree-sitter-bash, which is shown only what it reads well.

Its scanner misreads heredocs that share a line with `;`, a pipe or one another, and can crash on
them and on characters outside ASCII. So it gets a copy with the bodies cut out and the rest
masked, byte for byte.
"""

import re
from typing import NamedTuple

import tree_sitter_bash
from tree_sitter import Language, Node, Parser

from reflectd.checks.budget import Budget, TooHard

_BASH = Language(tree_sitter_bash.language())
_ASCII = bytes(byte if 0 < byte < 128 else ord("x") for byte in range(256))
_ESCAPED = re.compile(rb"\\[\\\w \t]")
_OPERATOR = re.compile(rb"<<<|<<-?")
_HEREDOC = re.compile(
    rb"""<<<|<<(?=(-?)[ \t]*+((?:[^\s;&|<>()'"`]|'[^'\n]{0,200}'|"[^"\n]{0,200}"){1,200}+))"""
)
_REST_OF_LINE = re.compile(rb"(?s)(?:[^\\\n]++|\\.?)*+\n?")
_IN_BODY = re.compile(rb'(?s)\\.|\$\(|`[^`]*+`|"')
_IN_SUBSTITUTION = re.compile(rb"""(?s)\\.|[()]|'[^']*+'|"(?:[^"\\]++|\\.)*+(?:"|\Z)""")
_CHUNK = 512
_MOST_PIPES = 200


class Heredoc(NamedTuple):
    origin: int
    """Where its `<<` stands in the text that was given."""
    offset: int
    body: bytes
    is_expanded: bool


class Tree(NamedTuple):
    root: Node
    source: bytes
    """What the nodes' offsets refer to."""
    heredocs: dict[int, Heredoc]
    """By the offset of each `<<`."""


def parse(text: bytes, budget: Budget) -> Tree:
    """Takes each `<<` for a heredoc, until the tree shows that one stands in quotes or a sum."""
    mistaken: set[int] = set()
    while True:
        source, heredocs = _without_bodies(text, mistaken, budget)
        root = _parse(source, budget)
        wrong = next((each for each in heredocs if not _redirects(root, each.offset, budget)), None)
        if wrong is None:
            return Tree(root, source, {each.offset: each for each in heredocs})
        mistaken.add(wrong.origin)
        # Its neighbours in the same quotes need no parse of their own.
        whole = _parse(source[: wrong.offset] + text[wrong.origin :], budget)
        around = whole.descendant_for_byte_range(wrong.offset, wrong.offset + 1)
        if around and around.type in ("raw_string", "string_content", "ansi_c_string", "comment"):
            end = wrong.origin + around.end_byte - wrong.offset
            mistaken.update(found.start() for found in _HEREDOC.finditer(text, wrong.origin, end))


def as_string(body: bytes) -> bytes:
    """A heredoc's body as it could stand in double quotes. Those in a substitution stay."""
    kept = bytearray()
    depth = 0
    position = 0
    while True:
        tokens = _IN_SUBSTITUTION if depth else _IN_BODY
        found = tokens.search(body, position)
        if not found:
            return bytes(kept) + body[position:]
        token = found[0]
        if token in (b"$(", b"("):
            depth += 1
        elif token == b")":
            depth -= 1
        kept += body[position : found.start()]
        if depth or token != b'"':
            kept += token
        position = found.end()


def _parse(source: bytes, budget: Budget) -> Node:
    masked = _ESCAPED.sub(b"xx", source.translate(_ASCII))
    masked = _OPERATOR.sub(lambda found: b"<".ljust(len(found[0])), masked) + b"\n"
    if masked.count(b"|") > _MOST_PIPES:  # the parser is quadratic in them, and cannot be stopped
        masked = masked.replace(b"|", b"&")

    def read(offset: int, _: object) -> bytes:
        if offset and budget.is_spent:
            return b""
        return masked[offset : offset + _CHUNK]

    root = Parser(_BASH).parse(read).root_node
    if budget.is_spent:
        raise TooHard
    return root


def _redirects(root: Node, offset: int, budget: Budget) -> bool:
    budget.check()
    node = root.descendant_for_byte_range(offset, offset + 1)
    if node is None or node.type != "<":
        return False
    return node.parent is not None and node.parent.type != "binary_expression"


def _without_bodies(text: bytes, mistaken: set[int], budget: Budget) -> tuple[bytes, list[Heredoc]]:
    kept = bytearray()
    heredocs: list[Heredoc] = []
    position = 0
    while True:
        openings = (each for each in _HEREDOC.finditer(text, position) if each[2])
        first = next((each for each in openings if each.start() not in mistaken), None)
        if first is None:
            return bytes(kept) + text[position:], heredocs
        rest = _REST_OF_LINE.match(text, first.end())
        line_end = rest.end() if rest else 0
        body = line_end
        for opening in _HEREDOC.finditer(text, first.start(), line_end):
            if opening[2] and opening.start() not in mistaken:
                budget.check()
                plain = opening[2].translate(None, b"'\"\\")
                content, body = _body(text, body, plain, indented=bool(opening[1]))
                offset = len(kept) + opening.start() - position
                heredocs.append(Heredoc(opening.start(), offset, content, plain == opening[2]))
        kept += text[position:line_end]
        position = body


def _body(text: bytes, start: int, delimiter: bytes, *, indented: bool) -> tuple[bytes, int]:
    """With where the script goes on."""
    indent = rb"\t*+" if indented else b""
    last_line = rb"(?m)^%s%s(?:\r?\n|\Z|(?=\)))" % (indent, re.escape(delimiter))
    found = re.compile(last_line).search(text, start)
    if not found:
        return text[start:], len(text)
    return text[start : found.start()], found.end()
