"""A value that follows a label. The surer the label, the less secret the value has to look.

To stay linear, all that is read around a label is bounded until the value is taken.
"""

import re
from collections.abc import Iterator

from reflectd.text.secrets import labels, values
from reflectd.text.secrets.labels import Names
from reflectd.text.secrets.values import JUDGED_CHARACTERS, Look

_LONGEST_LABEL = 80
_LABEL_END = re.compile(
    rf"""(?x) (?i:{labels.STEMS}) (?P<rest>[A-Za-z0-9_-]{{0,40}}+)
    (?: (?:\\?["'`]\]?|\*\*|\])?
        (?: (?::\ ?[&A-Za-z][\w.\[\]|\ ]{{0,30}}?|\ string)?
            [ \t]{{0,60}}+ (?P<sign>:=|=>|\?=|={{1,3}}) [ \t]{{0,60}}+
          | [ \t]{{0,60}}+ (?P<colon>[:：])(?!:) (?:\*\*)? [ \t]{{0,60}}+
            (?P<below>(?:[|>]-?)?\r?\n\s{{0,60}}+(?:```\w{{0,10}}\n)?)?
          | (?:\ (?:for|of|to|on)(?:\ [\w.@-]{{1,30}}){{1,3}}?)?
            (?:\ (?:is|was|to|ist|(?:should|must|will)\ be|changed\ to)
              (?:\ now|\ set\ to)?:? | ['’]s | :) \ {{1,4}}
          | \r?\n [ \t]{{0,60}}+ (?P<entry>value:)[ ]
        )
      | (?P<argument>["'],?\s{{1,20}}"?[Vv]alue"?\ ?[:=]\ ? | ["'],\ ? | \(
          | ["']?\]?\ (?:\|\||\?\?)[ ]) (?=["'])
      | (?P<next_line>\r?\n\s{{0,4}}+)(?=[\w+/-]{{20}})(?![0-9a-f]{{40}}\b)  # no commit's hash
      | (?P<element>>)(?=[^<\s]{{1,200}}+</)
      | (?P<space>[ \t]{{1,8}}+(?:\|\ {{1,30}})?)(?=["'`]|[^\s\d]{{0,40}}+\d|[\w+/]{{30}})
    )"""
)
# These two read backwards from the label's end.
_LABEL_AND_WORD_BEFORE = re.compile(r"([A-Za-z0-9_-]*)(?: ([A-Za-z]+))?")
_START_OF_LINE = re.compile(r"(?: -)?[ \t]*(?:\n|$)")
_QUOTED = re.compile(
    r"""(?:[bfr]|\*\*)?(\\?["'`])(?!\s)([^\n]{0,400}?)\1|[“‘]([^\n”’]{1,400})[”’]"""
)
_OPENING = re.compile(r"""\\?["'`]|\*\*(?!\*)|""")
_BARE = re.compile(r"""(?:(?![&;,][\w-]{1,40}=|\\[nr"]|</)[^\s"'`。，、])*+""")
_UP_TO_A_SPACE = re.compile(r"""[^\s"'`]{0,200}""")
_SHORTEST_IN_A_LIST = 12
_CLOSING = ".,;:)]}*?"
_CODE = re.compile(r"[\[{(<]|[-*&!@:]{0,2}[A-Za-z_$][\w.:>?-]*[(\[<]|(?:self|this|cls|args)\.")
_VARIABLE = re.compile(
    r"_*+[A-Za-z]++\d?(?:(?:[._]++|->|::)[A-Za-z]++\d?)+|_\w+|[a-z]+(?:[A-Z][a-z]+)+"
)
_CODE_IN_BACKTICKS = re.compile(r"[A-Za-z_.]+(?:\(.*\)|=[A-Za-z_]*| .*)")
_CLASS = re.compile(r"[\w.]*[A-Za-z0-9](?:Key|Token|Secret|Password)(?:[A-Z][a-z]+|s)*")
_CONSTANT = re.compile(r"[A-Z][A-Z0-9]*(?:_[A-Z0-9]+)+")


def spans(text: str) -> Iterator[tuple[int, int]]:
    position = 0
    while link := _LABEL_END.search(text, position):
        if span := _secret_after(link):
            yield span
            position = span[1]
        else:
            position = link.end("rest")


def _secret_after(link: re.Match[str]) -> tuple[int, int] | None:
    text = link.string
    label_end = link.end("rest")
    backwards = text[max(0, label_end - _LONGEST_LABEL) : label_end][::-1]
    found = _always(_LABEL_AND_WORD_BEFORE.match(backwards))
    label = found[1][::-1]
    word_before = (found[2] or "")[::-1]
    names = labels.names(label, word_before)
    if not names or _is_no_assignment(link, label, names):
        return None
    if quoted := _QUOTED.match(text, link.end()):
        return _quoted_secret(link, label, names, quoted)
    opens_its_line = bool(_START_OF_LINE.match(backwards, len(label)))
    return _bare_secret(link, label, names, opens_its_line)


def _quoted_secret(
    link: re.Match[str], label: str, names: Names, quoted: re.Match[str]
) -> tuple[int, int] | None:
    if quoted[1] == "`" and _CODE_IN_BACKTICKS.fullmatch(quoted[2]):
        return None
    inside = quoted.lastindex or 0
    value = quoted[inside]
    needed = _needed(names, is_literal=_takes_a_string(link, label, value))
    return quoted.span(inside) if _is_secret(link, label, value, needed) else None


def _bare_secret(
    link: re.Match[str], label: str, names: Names, opens_its_line: bool
) -> tuple[int, int] | None:
    text = link.string
    start = _always(_OPENING.match(text, link.end())).end()
    end = _bare_end(text, start, start + JUDGED_CHARACTERS)
    value = text[start:end]
    is_variable_of_the_shell = link["sign"] == "=" and label.isupper() and _is_tight(link)
    if is_variable_of_the_shell and names == Names.SURELY:
        whole = _always(_UP_TO_A_SPACE.match(text, start))
        if len(value) < _SHORTEST_IN_A_LIST and values.is_generated(whole[0]):
            return whole.span()  # its & or ; does not begin another setting
    if not is_variable_of_the_shell and _is_code(value):
        return None
    ends_its_line = text[end : end + 1] in ("", "\n", "\r")
    is_literal = _takes_a_word(link, value, opens_its_line and ends_its_line)
    if not _is_secret(link, label, value, _needed(names, is_literal)):
        return None
    return start, _bare_end(text, start, len(text))


def _is_secret(link: re.Match[str], label: str, value: str, needed: Look) -> bool:
    look = values.look(value)
    if look == Look.RANDOM:
        return True
    if look < needed or link["next_line"] or _is_a_name(value, label):
        return False
    if link["below"] or link["argument"]:
        return look >= Look.MIXED
    return True


def _is_no_assignment(link: re.Match[str], label: str, names: Names) -> bool:
    if link["argument"] == "(":
        return names < Names.SURELY
    if label == "PASS" and link["colon"]:  # a test's verdict
        return True
    return label.lower() == "pass" and not (link["sign"] or link["colon"])


def _needed(names: Names, is_literal: bool) -> Look:
    if names == Names.SURELY:
        return Look.WORDS if is_literal else Look.PHRASE
    return Look.MIXED if names == Names.LIKELY else Look.RANDOM


def _takes_a_string(link: re.Match[str], label: str, value: str) -> bool:
    """Whether even plain words in quotes are the label's value, and not talk about it."""
    if link["space"]:
        return label.startswith("--") or (label == "PASSWORD" and " " not in value)
    if " " not in value or re.search(r"\d", value):
        return True
    is_a_sentence = value[0].isupper() or labels.is_named_in(value)
    return not is_a_sentence


def _takes_a_word(link: re.Match[str], value: str, fills_its_line: bool) -> bool:
    """As in `password=swordfish`, or a line of YAML. After "password is", a word is prose."""
    if link["element"] or link["entry"]:
        return True
    if link["colon"]:
        return fills_its_line and value.islower() and not labels.is_named_in(value)
    return link["sign"] == "=" and _is_tight(link)


def _is_tight(link: re.Match[str]) -> bool:
    return link.span("sign") == (link.end("rest"), link.end())


def _is_code(value: str) -> bool:
    if _CLASS.fullmatch(value):
        return True
    if values.is_generated(value):
        return False
    return bool(_CODE.match(value) or _VARIABLE.fullmatch(value)) and not values.is_random(value)


def _is_a_name(value: str, label: str) -> bool:
    if _CONSTANT.fullmatch(value):
        return True
    if re.search(r"[^A-Za-z_. -]", value) or not labels.is_named_in(value):
        return False
    if value.isupper():
        return True
    is_an_echo = set(labels.words_of(value)) <= set(labels.words_of(label))
    return is_an_echo or bool(_VARIABLE.fullmatch(value))


def _bare_end(text: str, start: int, limit: int) -> int:
    return start + len(_always(_BARE.match(text, start, limit))[0].rstrip(_CLOSING))


def _always(match: re.Match[str] | None) -> re.Match[str]:
    """For a pattern that also matches nothing."""
    assert match
    return match
