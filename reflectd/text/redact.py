"""Removes the usual kinds of secret from text. Best effort: it knows shapes, not entropy."""

import re
from collections.abc import Callable
from itertools import count

_NAME = r"(?:token|secret|passw(?:or)?d|passphrase|(?:api|access|private|secret)[_-]?key)"
# SORT_KEY=created_at names a column, and opens no lock.
_KEY = r"""KEY(?!=["']?[a-z_]+(?![\w+/=-]))"""
_UPPER_NAME = rf"(?:TOKEN|SECRET|PASSWORD|PASSWD|PASS|{_KEY}|CREDENTIALS?)"
# A reference, a placeholder or an earlier redaction is no secret.
_REAL = r"""(?![$<{\[…]|\.\.\.|\*\*\*)"""
# Nor is a variable, as in password=db_password or api_key=self.key.
_OWNERS = r"(?:self|this|cls|os|process|args|config|settings|env|request)\."
_LITERAL = rf"{_REAL}(?!{_OWNERS}|(?i:(?:[a-z]{{1,30}}[._]){{0,5}}{_NAME})(?![\w!@#$%*+=-]))"
_CONSTANT = r"""(?-i:[A-Z_]+)["']"""
_QUOTED = rf"""(?P<quote>["']){_REAL}(?!{_CONSTANT})(?P<secret>[^"'\n]{{4,}})(?P=quote)"""
_NEARBY = r"(?s:.){0,120}?"

_LABEL = r"[A-Z ]{0,40}"
MARK = re.compile(r"\[redacted-\d{1,9}\]")

# Where a pattern has the group `secret`, only that group goes, and nothing goes if `call` matched.
# To stay linear, a pattern never fails after an unbounded run that could hold its own start.
_PATTERNS = [
    re.compile(pattern)
    for pattern in (
        rf"-----BEGIN {_LABEL}PRIVATE KEY{_LABEL}-----(?:{_NEARBY}[A-Za-z0-9+/=]{{32,}})++"
        rf"(?:{_NEARBY}-----END {_LABEL}-----)?",
        r"\bsk-ant-[\w-]{8,}",
        r"\bsk-(?=[\w-]{0,200}\d)[\w-]{20,}",
        r"\b[sr]k_(?:live|test)_\w{10,}",
        r"\b(?:gh[pousr]_|github_pat_|glpat-|npm_(?=[A-Za-z0-9]{30})|pypi-AgE)[\w-]{16,}",
        r"\b(?:hf|whsec)_[A-Za-z0-9]{24,}",
        r"\bxox[abeprs]-[\w-]{10,}",
        r"hooks\.slack\.com/services/(?P<secret>[\w/]{20,})",
        r"\b(?:AKIA|ASIA)[A-Z0-9]{16}\b",
        r"\bAIza[\w-]{30,}",
        r"(?<![\w-])eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*",
        rf"://[^\s/:@]*:{_REAL}(?P<secret>[^\s/]{{1,200}})@",
        rf"\bcurl\b[^\n]{{0,300}}? (?:-u|--user) [\"']?[^\s:]{{1,200}}+:"
        rf"{_REAL}(?P<secret>[^\s\"'`]+)",
        r"(?i)\bauthorization[\"']?\s*[:=]\s*[\"']?(?:bearer|basic|token) +"
        r"(?P<secret>[\w.~+/=-]{8,})",
        r"(?i)\bbearer +(?P<secret>(?=[\w.~+/=-]{0,200}\d)[\w.~+/=-]{12,})",
        rf"{_UPPER_NAME}(?:_[A-Z0-9]{{1,20}})?={_QUOTED}",
        rf"(?<![A-Z]){_UPPER_NAME}(?:_[0-9]+)?={_LITERAL}(?P<secret>[^\s\"'`]{{4,}})",
        rf"(?i){_NAME}[\"']? ?[:=] ?{_QUOTED}",
        rf"(?i){_NAME}={_LITERAL}(?P<secret>[^\s\"'`&(),]{{6,}})(?P<call>\()?",
        rf"(?i){_NAME}(?: ?[:=] | is ){_REAL}"
        r"(?P<secret>(?=[^\s(]{0,200}\d)[^\s\"'`(),]{7,})(?![^\s\"'`),])",
        rf"--{_NAME} {_REAL}(?P<secret>(?=\S{{0,200}}\d)[^\s\"'`]{{6,}})",
    )
]


def redact(text: str) -> str:
    return _replace(text, lambda _: "[redacted]")


def has_secret(text: str) -> bool:
    return any(m.lastgroup != "call" for pattern in _PATTERNS for m in pattern.finditer(text))


def mask(text: str) -> tuple[str, dict[str, str]]:
    """Redacts with numbered marks, and returns what each mark stands for."""
    secrets: dict[str, str] = {}
    typed = set(MARK.findall(text))
    names = (name for n in count(1) if (name := f"[redacted-{n}]") not in typed)

    def mark(secret: str) -> str:
        secrets[name := next(names)] = unmask(secret, secrets)
        return name

    return _replace(text, mark), secrets


def unmask(text: str, secrets: dict[str, str]) -> str:
    return MARK.sub(lambda mark: secrets.get(mark[0], mark[0]), text)


def _replace(text: str, mark: Callable[[str], str]) -> str:
    def replace(match: re.Match[str]) -> str:
        if match.lastgroup == "call":
            return match[0]
        start, end = match.span("secret" if "secret" in match.re.groupindex else 0)
        source = match.string
        return source[match.start() : start] + mark(source[start:end]) + source[end : match.end()]

    # Transcripts and arguments can hold half a surrogate pair, which no file can.
    text = text.encode(errors="replace").decode()
    for pattern in _PATTERNS:
        text = pattern.sub(replace, text)
    return text
