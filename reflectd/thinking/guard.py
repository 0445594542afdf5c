"""Puts back the parts of a draft that a rewrite must not leave out."""

import re
from collections.abc import Iterator

from reflectd.text import prompts

_COMMAND = re.compile(r"[/$][A-Za-z][\w:-]*(?=\s|$)")
_BLOCK = re.compile(r"(?s)(`{3,}+|~{3,}+)[^\n`]*\n(.*?)(?:\1|\Z)")
# A client takes it for a mention only after a space, so not in backticks or brackets.
_MENTION = re.compile(r'(?<!\S)@(?:"[^"\n]+"|[^\s，。、；：！？]*[\w/])')
_SENTENCE = re.compile(r"\w.*[.?!:。？！：]")
_PASTE_LINES = 10
_FEW_LINES = 2


def made_whole(rewrite: str, draft: str, attachments: list[str]) -> str:
    """A leading command goes first again, and all else after the rewrite."""
    kept = _squeezed(rewrite)
    blocks = [block[0] for block in _BLOCK.finditer(draft) if _squeezed(block[2]) not in kept]
    outside_blocks = _BLOCK.sub("\n\nCode.\n\n", draft)
    pastes = list(_pastes(outside_blocks))
    of_pastes = [_left_out(paste, kept, opens=draft.startswith(paste)) for paste in pastes]
    whole = prompts.join(rewrite, *blocks, *of_pastes)

    mentioned = _MENTION.findall(whole)
    mentions = [each for each in _MENTION.findall(outside_blocks) if each not in mentioned]
    tokens = [token for token in attachments if token not in whole]
    return _with_command(prompts.join(whole, " ".join(dict.fromkeys(mentions + tokens))), draft)


def _with_command(rewrite: str, draft: str) -> str:
    command = _COMMAND.match(draft)
    if command is None or rewrite.split()[:1] == [command[0]]:
        return rewrite
    return f"{command[0]} {rewrite}"


def _pastes(draft: str) -> Iterator[str]:
    """A paste arrives as plain text. It may have blank lines, and a lone sentence ends it."""
    stretches: list[list[str]] = [[]]
    for paragraph in re.split(r"(?<=\n)(?=[ \t]*\n)", draft):
        if _SENTENCE.fullmatch(paragraph.strip("\n").rstrip()):
            stretches.append([])
        else:
            stretches[-1].append(paragraph)
    for paragraphs in stretches:
        stretch = "".join(paragraphs).strip("\n")
        lines = len(_lines(stretch))
        # What is typed into the box has one line to a paragraph.
        if lines >= _PASTE_LINES and lines > len(paragraphs):
            yield stretch


def _left_out(paste: str, kept: str, *, opens: bool) -> str:
    """Where the rewrite has nearly all of it, only the other lines."""
    first, *others = _lines(paste)
    is_first_typed = opens or first.rstrip().endswith((":", "："))
    pasted = others if is_first_typed else [first, *others]
    missing = [line for line in pasted if _squeezed(line) not in kept]
    return paste if len(missing) > _FEW_LINES else "\n".join(missing)


def _lines(text: str) -> list[str]:
    return [line for line in text.split("\n") if line.strip()]


def _squeezed(text: str) -> str:
    return " ".join(text.split())
