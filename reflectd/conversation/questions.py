"""Whether an agent's answer ends in a question to the user."""

import re

_END_CHARACTERS = 4000
_CODE = re.compile(r"(?s)(`{3,}|~{3,}).*?(?:\1|\Z)|`[^`\n]*`")
_OPTION = re.compile(r"[ \t]+\S|[-*+•] |\||[*_(]{0,3}(?:(?i:option) )?(?:\d{1,2}|[A-Za-z])[.):]\W")
# In a URL or in code, a word goes on after the mark.
_MARK = re.compile(r"[？؟]|\?[*_)\]\"'”’»]{0,4}(?![!-~])")
_REQUEST = re.compile(
    r"(?i)\b(?:(?:let me know|tell me) (?:which|whether|what|how)"
    r"|please (?:confirm|choose|pick)|reply with)\b"
)


def ends_in_one(answer: str) -> bool:
    """Options may follow the question, and a recommendation may follow those."""
    prose = _CODE.sub(_in_place_of, answer)[-_END_CHARACTERS:]
    paragraphs = re.split(r"\n[ \t\r]*\n", prose.strip())
    ending = [paragraphs.pop()]
    while paragraphs and (_opens_with_an_option(ending[-1]) or _ends_in_an_option(paragraphs[-1])):
        ending.append(paragraphs.pop())
    return any(_MARK.search(each) or _REQUEST.search(each) for each in ending)


def _in_place_of(code: re.Match[str]) -> str:
    """A block after a question is what it asks about, so that ends no answer."""
    return "" if code[1] else "code"


def _opens_with_an_option(paragraph: str) -> bool:
    return _OPTION.match(paragraph) is not None


def _ends_in_an_option(paragraph: str) -> bool:
    return _opens_with_an_option(paragraph.rpartition("\n")[2])
