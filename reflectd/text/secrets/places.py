"""Where a URL, a header or a command keeps its password.

To stay linear, a pattern never fails after an unbounded run that could hold its own start.
"""

import re
from collections.abc import Callable, Iterator

from reflectd.text.secrets import stand_ins, values
from reflectd.text.secrets.values import Look

_ARGUMENT = r"""["']?(?P<secret>(?<=["'])[^\n"']{1,200}+(?=["'])|[^\s"'`]+)"""
_CREDENTIAL = r"(?P<secret>[\w.~+/=-]{7,}[\w+/=-])"
_HEADER = r"""(?i:authorization)(?:[\\"'\]]{0,3} ?[:=]>? {0,8}[\\"'`]{0,2}|["'], ?["'])"""
_SAME_COMMAND = r"(?:[^\n|;&`]|(?<=\\)\n){0,300}?"
# In http://localhost:8080/users/@me, what follows the colon is a port.
_NO_PORT = r"(?!(?:\d{1,5}|port|\$\w{1,30}|\$?\{\w{1,30}\})[/?#])"
# Such as postgres://postgres:postgres@localhost
_NO_LOCAL_DEFAULT = r"(?!(?P=user)@(?:localhost|127\.0\.0\.1)(?![\w-]|\.\w))"
_WORD_BEFORE = r"""(?<!\S)["'`]?(?![A-Z0-9]{1,40}_)(?P<secret>[^\s"'`(]{6,200}+)["'`]?"""
_AS_THE = r" (?:as|is) (?:the|my|our|your) (?:\w{1,20} ){0,2}?"
# "the password checker" is none.
_ENDS_THE_NOUN = r"(?![\w-])(?! (?!(?:for|in|on|of|to|when|and|because|here|there|now)\b)[a-z])"


def _is_word(value: str) -> bool:
    return values.look(value) >= Look.WORDS


def _is_mixed(value: str) -> bool:
    return values.look(value) >= Look.MIXED


def _is_password_of_a_url(value: str) -> bool:
    if stand_ins.is_placeholder(value) or stand_ins.is_reference(value):
        return False
    return value.lower() not in ("password", "pass", "passwd", "pwd", "pw", "secret", "token")


_PLACES: list[tuple[str, Callable[[str], bool]]] = [
    (
        rf"""://(?P<user>[^\s/:@\[]{{0,200}}+):{_NO_PORT}{_NO_LOCAL_DEFAULT}"""
        r"""(?P<secret>[^\s@"`]{1,200}+(?:@[^\s@/"`]{1,200}+(?=@)){0,5})@""",
        _is_password_of_a_url,
    ),
    (r"://(?P<secret>[\w-]{16,200}+)@", values.is_random),
    (r"hooks\.slack\.com/(?:services|workflows|triggers)/(?P<secret>[\w/]{20,})", _is_mixed),
    (r"discord(?:app)?\.com/api/webhooks/\d{1,30}/(?P<secret>[\w-]{20,})", _is_mixed),
    (rf"{_HEADER}(?i:bearer|token) +{_CREDENTIAL}", _is_word),
    (rf"{_HEADER}(?:[A-Za-z]{{3,10}} +)?{_CREDENTIAL}", _is_mixed),
    (rf"(?:Bearer|bearer|BEARER) +{_CREDENTIAL}", _is_mixed),
    (
        rf"""curl\b{_SAME_COMMAND} (?:-u ?|--user[ =])["']?[^\s:]{{1,200}}+:"""
        r"""(?P<secret>[^\s"'`]+)""",
        _is_word,
    ),
    (rf"(?:mysql|mariadb){_SAME_COMMAND} -p(?!\d+:\d){_ARGUMENT}", _is_word),
    (rf"{_WORD_BEFORE}{_AS_THE}password{_ENDS_THE_NOUN}", _is_mixed),
    (rf"{_WORD_BEFORE}{_AS_THE}(?i:(?:api|access|secret) key|token|secret)\b", values.is_random),
    (
        r"(?i:log ?in|sign in|credentials|creds)\b[^\n/]{0,60}?(?: admin| root|@[\w.-]{3,40}) / "
        r"""["'`]?(?P<secret>[^\s"'`(]{5,200}[^\s"'`(.,])""",
        _is_mixed,
    ),
    (rf"sshpass -p ?{_ARGUMENT}", _is_word),
    (rf"(?:login|mongo(?:sh|dump|restore)?) (?:{_SAME_COMMAND} )?-p {_ARGUMENT}", _is_mixed),
    (rf"redis-cli{_SAME_COMMAND} -a {_ARGUMENT}", _is_word),
    (rf"sqlcmd{_SAME_COMMAND} -P ?{_ARGUMENT}", _is_word),
    (
        r"""echo (?:-n )?["']?(?P<secret>[^\s"'|]{1,200}+)["']? ?\|"""
        rf"{_SAME_COMMAND}(?:--password-stdin|--with-token|sudo -S)",
        _is_word,
    ),
    (rf"""IDENTIFIED (?:WITH \w{{1,40}} )?BY (?=["']){_ARGUMENT}""", _is_word),
    (rf"""identified (?:with \w{{1,40}} )?by (?=["']){_ARGUMENT}""", _is_mixed),
]
_COMPILED = [(re.compile(pattern), is_secret) for pattern, is_secret in _PLACES]


def spans(text: str) -> Iterator[tuple[int, int]]:
    for pattern, is_secret in _COMPILED:
        for found in pattern.finditer(text):
            if is_secret(found["secret"]):
                yield found.span("secret")
