"""Puts back the parts of a draft that a rewrite must not leave out."""

import re
from collections.abc import Iterator

from reflectd.text import prompts

_COMMAND = re.compile(r"[/$][A-Za-z][\w:-]*(?=\s|$)")
_BLOCK = re.compile(r"(?s)(?<![`~])(`{3,}+|~{3,}+)[^\n`]*\n(.*?)(?:\1|\Z)")
# A client takes it for a mention only after a space, so not in backticks or brackets.
_MENTION = re.compile(r'(?<!\S)@(?:"[^"\n]+"|[^\s，。、；：！？]*[\w/])')
_SENTENCE = re.compile(r"\w.*[.?!:。？！：]")
_PASTE_LINES = 10
_FEW_LINES = 2


def made_whole(rewrite: str, draft: str, attachments: list[str]) -> str:
    """A leading command goes first again, and all else after the rewrite."""
    kept = _squeezed(rewrite)
    blocks = [block[0] for block in _BLOCK.finditer(draft) if _squeezed(block[2]) not in kept]
    of_pastes = [_left_out(paste, kept, opens=draft.startswith(paste)) for paste in pastes(draft)]
    whole = prompts.join(rewrite, *blocks, *of_pastes)

    mentioned = _MENTION.findall(whole)
    mentions = [each for each in _MENTION.findall(_BLOCK.sub(" ", draft)) if each not in mentioned]
    tokens = [token for token in attachments if token not in whole]
    return _with_command(prompts.join(whole, " ".join(dict.fromkeys(mentions + tokens))), draft)


def _with_command(rewrite: str, draft: str) -> str:
    command = _COMMAND.match(draft)
    if command is None or rewrite.split()[:1] == [command[0]]:
        return rewrite
    return f"{command[0]} {rewrite}"


def pastes(draft: str) -> Iterator[str]:
    """A paste arrives as plain text. What is typed into the box has one line to a paragraph."""
    for outside_blocks in _BLOCK.split(draft)[:: _BLOCK.groups + 1]:
        for paragraphs in _stretches(outside_blocks):
            stretch = _trimmed("".join(paragraphs))
            lines = len(_lines(stretch))
            if lines >= _PASTE_LINES and lines > len(paragraphs):
                yield stretch


def _stretches(text: str) -> list[list[str]]:
    """A lone sentence ends one, unless it stands between longer paragraphs, as in a traceback."""
    paragraphs = re.split(r"(?<=\S)[ \t]*(?=\n[ \t]*\n)", text)
    is_long = [False, *(len(_lines(paragraph)) > 1 for paragraph in paragraphs), False]
    stretches: list[list[str]] = [[]]
    for number, paragraph in enumerate(paragraphs):
        is_enclosed = is_long[number] and is_long[number + 2]
        if _SENTENCE.fullmatch(_trimmed(paragraph)) and not is_enclosed:
            stretches.append([])
        else:
            stretches[-1].append(paragraph)
    return stretches


def _left_out(paste: str, kept: str, *, opens: bool) -> str:
    """Where the rewrite has nearly all of it, only the other lines."""
    first, *others = _lines(paste)
    is_first_typed = opens or first.rstrip().endswith((":", "："))
    pasted = others if is_first_typed else [first, *others]
    missing = [line for line in pasted if _squeezed(line) not in kept]
    return paste if len(missing) > _FEW_LINES else "\n".join(missing)


def _trimmed(text: str) -> str:
    """Without the blank lines round it. The first line keeps its indentation."""
    blank = text.removesuffix(text.lstrip())
    return text[blank.rfind("\n") + 1 :].rstrip()


def _lines(text: str) -> list[str]:
    return [line for line in text.split("\n") if line.strip()]


def _squeezed(text: str) -> str:
    return " ".join(text.split())
