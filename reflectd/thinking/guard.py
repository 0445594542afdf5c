"""Puts back the parts of a draft that a rewrite must not leave out."""

import os
import re
from collections import Counter
from pathlib import Path

from reflectd.hosts import Host
from reflectd.text import fences, prompts

_COMMAND = re.compile(r"(?:/\w|\$[a-z])[\w:-]*(?=\s|$)")
# A client takes it for a mention only after a space, so not in backticks or brackets.
_MENTION = re.compile(r"""(?<!\S)@(?:"[^"\n]+"|[^\s'’，。、；：！？]*[\w/])""")
_PARAGRAPH = re.compile(r"(?m)^[^\S\n]*+\S.*+(?:\n[^\S\n]*+\S.*+)*+")
_SENTENCE = re.compile(r"\w.*[.?!:。？！：]")
_OF_DATA = re.compile(r"""[\d{}\[\]<>":;=/]""")
_PASTE_LINES = 10
_PASTE_CHARACTERS = 800
_TYPED = 200  # the characters that may be the user's own, at either end of a pasted line
_FEW_LINES = 2
_TELLING_CHARACTERS = 16


def made_whole(rewrite: str, draft: str, host: Host, cwd: Path) -> str:
    """A leading command goes first again, and all else after the rewrite."""
    whole = prompts.join(rewrite, _left_out(paste(draft), rewrite, draft))
    kept = _words(whole)
    blocks = [each for each in fences.BLOCK.finditer(draft) if each["content"].strip()]
    lost = [block[0].strip() for block in blocks if _words(block["content"]) not in kept]
    lost += [line for line in _long_data(draft) if _words(line[_TYPED:-_TYPED]).strip() not in kept]
    whole = prompts.join(whole, *lost)

    mentions = _mentions(draft, whole, cwd)
    tokens = [token for token in host.require_editor().attachments(draft) if token not in whole]
    whole = prompts.join(whole, " ".join(dict.fromkeys(mentions + tokens)))
    return _with_command(whole, draft, host)


def paste(draft: str) -> str:
    """The long run of lines in a draft, if any. A paste arrives as plain text.

    What is typed into the box has one line to a paragraph, and is mostly sentences. So the run is
    all that stands between such sentences at the draft's two ends.
    """
    paragraphs = list(_PARAGRAPH.finditer(fences.masked(draft)))
    if not any("\n" in each[0] for each in paragraphs):
        return ""
    pasted = [each for each in paragraphs if not _SENTENCE.fullmatch(each[0].rstrip())]
    run = draft[pasted[0].start() : pasted[-1].end()].rstrip()
    return run if len(_lines(run)) >= _PASTE_LINES else ""


def _left_out(run: str, rewrite: str, draft: str) -> str:
    """Where the rewrite has nearly all of it, only the other lines."""
    lines = _lines(run)
    if not lines:
        return ""
    kept = _words(rewrite)
    # The user's own words may stand at either end, and the rewrite may reword those.
    if draft.startswith(run) or lines[0].rstrip().endswith((":", "：")):
        del lines[0]
    if lines[-1].endswith(("?", "？")) or _has_most_of(lines[-1], run, kept):
        del lines[-1]
    missing = []
    for line, times in Counter(lines).items():
        missing += [line] * (times - kept.count(_words(line).strip()))
    return run if len(missing) > _FEW_LINES else "\n".join(missing)


def _has_most_of(line: str, run: str, kept: str) -> bool:
    """Other lines of the run may start in the same way."""
    words = _words(line)
    start = words[: max(_TELLING_CHARACTERS, len(words) * 2 // 3)]
    return kept.count(start) >= _words(run).count(start)


def _long_data(draft: str) -> list[str]:
    """Such as JSON on one line, which the client shows as a paste too."""
    long = [line for line in _lines(draft) if len(line) > _PASTE_CHARACTERS]
    return [line for line in long if len(_OF_DATA.findall(line)) > len(line) / 10]


def _mentions(draft: str, rewrite: str, cwd: Path) -> list[str]:
    """A word such as @property attaches nothing, so the rewrite may have it in any form."""
    mentioned = set(_MENTION.findall(rewrite))
    lost = [each for each in _MENTION.findall(fences.masked(draft)) if each not in mentioned]

    def attaches(name: str) -> bool:
        return bool(re.search(r'^agent-|[.:"]', name)) or os.path.exists(cwd / name)

    return [each for each in lost if each[1:] not in rewrite or attaches(each[1:])]


def _with_command(rewrite: str, draft: str, host: Host) -> str:
    signs = ("/", host.setup.invocation("")[0])
    command = _COMMAND.match(draft) if draft.startswith(signs) else None
    if command is None or rewrite.split()[:1] == [command[0]]:
        return rewrite
    return f"{command[0]} {rewrite}"


def _lines(text: str) -> list[str]:
    """Outside the blocks, which are guarded as wholes."""
    return [line for line in fences.BLOCK.sub("", text).split("\n") if line.strip()]


def _words(text: str) -> str:
    """With a space on either side of each, so that a search finds only whole words."""
    return f" {' '.join(text.replace('`', ' ').split())} "
