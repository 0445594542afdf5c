"""Whether an agent's answer ends in a question to the user."""

import re

from reflectd.text import fences

_END_CHARACTERS = 4000
_INLINE_CODE = re.compile(r"(?<!`)`[^`\n]+`")
_OPTION = re.compile(
    r"[ \t]+\S|[-*+•] |\||[#*_( ]{0,6}(?:(?i:option) \w|(?:\d{1,2}|[A-Za-z])[.):])\W"
)
# In a URL or in code, a word goes on after the mark.
_MARK = re.compile(r"[？؟]|\?[*_)\]\"'”’»]{0,4}(?![!-~])")
_REQUEST = re.compile(
    r"(?i)\b(?:(?:let me know|tell me) (?:which|whether|what|how|if [^.\n]{0,80} or)"
    r"|please (?:confirm|choose|pick)|reply with)\b"
)
_TO_THE_USER = re.compile(r"(?i)\b(?:you|your|which|or|shall|should|want)\b")


def ends_in_one(answer: str) -> bool:
    """Code or options may follow the question, and so may one closing paragraph."""
    without_blocks = fences.BLOCK.sub("", answer[-4 * _END_CHARACTERS :])
    prose = _INLINE_CODE.sub("code", without_blocks[-_END_CHARACTERS:])
    paragraphs = re.split(r"\n[ \t\r]*\n", prose.strip())
    ending = [paragraphs.pop()]
    while paragraphs and (_OPTION.match(ending[-1]) or _has_an_option(paragraphs[-1])):
        ending.append(paragraphs.pop())
    if len(ending) == 1 and paragraphs and _is_put_to_the_user(paragraphs[-1]):
        return True
    return any(_MARK.search(each) or _REQUEST.search(each) for each in ending)


def _has_an_option(paragraph: str) -> bool:
    return any(map(_OPTION.match, paragraph.split("\n")))


def _is_put_to_the_user(paragraph: str) -> bool:
    """And is not one that the agent goes on to answer."""
    last_sentence = paragraph.rstrip("*_ \r").rpartition(". ")[2]
    return last_sentence.endswith(("?", "？")) and _TO_THE_USER.search(last_sentence) is not None
