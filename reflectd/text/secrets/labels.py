"""How surely a label, such as DB_PASS or "API key", names a secret. It is judged by its words."""

import re
from enum import IntEnum
from functools import lru_cache


class Names(IntEnum):
    NOTHING = 0
    """TOKEN_URL, MONKEY_PATCH, cache key"""
    PERHAPS = 1
    """key, signature"""
    LIKELY = 2
    """token, STRIPE_KEY, DB_PASSWORD_READER"""
    SURELY = 3
    """password, apiKey, GITHUB_TOKEN"""


# Every word that `_head` knows holds one of these.
STEMS = "pass|pw|token|secret|key|cred|auth|salt|sig|cookie|sess|pat"

_WORDS = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_PASSWORD = re.compile(r".*(?:password|passwd|passphrase|passwort)|passcode")
_SHORT_PASSWORD = re.compile(r"(?:db|pg|ssh|smtp|store|key|admin|root|user|require)?(?:pass|pwd?)")
_JOINED = re.compile(r"(api|access|auth|secret|private|client|app|master)(key|token|secret)")
_WEAK = re.compile(r"keys?|tokens|secrets|salt|sig|cookie|sessionid|phpsessid|pat|auth")
_OPENS_A_LOCK = re.compile(
    r"api|access|secret|private|auth|master|signing|encryption|account|license|subscription"
    r"|client|app|bearer|refresh|bot|oauth|jwt|webhook|session|admin|service|shared"
)
_OF_ANOTHER_KIND = re.compile(
    r"public|pub|publishable|cache|sort|foreign|partition|idempotency|lookup|routing|object|row"
    r"|storage|translation|flag|host|gpg|page|next|continuation|cancel|cancellation|design|color"
    r"|[eb]os|pad|unk|sep|cls|mask|start|end|stop|max|min|num|first|second|last|render|function"
)
_ASKS = re.compile(r"is|has|use|allow|enable|require|requires|show|hide|skip|ask|needs|no")
_ABOUT_IT = re.compile(
    r"(?:url|uri|endpoint|file|filename|path|dir|name|id|arn|ref|type|kind|ttl|expiry|expiration"
    r"|expire|lifetime|timeout|age|length|len|size|count|limit|header|prefix|suffix|field|param"
    r"|label|format|pattern|regex|re|algorithm|alg|policy|mode|method|provider|backend|env|var"
    r"|version|fingerprint|hash|digest|sha|issuer|audience|scope|error|message|prompt|class"
    r"|command|helper|user|username|at|usage|char|encoding|hint|rate|index|store|manager)s?"
)
_WHICH_ONE = re.compile(r"base|prod|production|dev|staging|test|live|local|old|new|value|b|hex|v")


def words_of(label: str) -> list[str]:
    return [word.lower() for word in _WORDS.findall(label)]


@lru_cache(maxsize=1024)
def names(label: str, word_before: str) -> Names:
    """`word_before` counts where the label is one word, as in "my API key"."""
    words = [part for word in words_of(label) for part in _unjoined(word)]
    if len(words) == 1 and word_before:
        before = word_before.lower()
        if _OPENS_A_LOCK.fullmatch(before) or _OF_ANOTHER_KIND.fullmatch(before):
            words.insert(0, before)
    for position in reversed(range(len(words))):
        if head := _head(words[:position], words[position], is_constant=label.isupper()):
            return _with_its_ending(head, words[position + 1 :])
    return Names.NOTHING


def is_named_in(value: str) -> bool:
    """Whether a value is itself such a label, as in `password=db_password`."""
    return any(_head([], part) for word in words_of(value) for part in _unjoined(word))


def _unjoined(word: str) -> tuple[str, ...]:
    joined = _JOINED.fullmatch(word)
    return joined.groups() if joined else (word,)


def _head(before: list[str], word: str, *, is_constant: bool = False) -> Names:
    qualifier = before[-1] if before else ""
    if _PASSWORD.fullmatch(word):
        return Names.LIKELY if before and _ASKS.fullmatch(before[0]) else Names.SURELY
    if _OF_ANOTHER_KIND.fullmatch(qualifier):
        return Names.NOTHING
    if _SHORT_PASSWORD.fullmatch(word):
        return Names.SURELY if is_constant or qualifier == "db" else Names.LIKELY
    if word in ("key", "token", "secret") and _OPENS_A_LOCK.fullmatch(qualifier):
        return Names.SURELY
    if word.endswith(("token", "secret")):
        return Names.SURELY if is_constant else Names.LIKELY
    if word in ("credential", "credentials", "creds"):
        return Names.LIKELY
    if word in ("key", "auth") and is_constant and qualifier:
        return Names.LIKELY
    if word == "signature" and qualifier:
        return Names.PERHAPS
    return Names.PERHAPS if _WEAK.fullmatch(word) else Names.NOTHING


def _with_its_ending(head: Names, ending: list[str]) -> Names:
    if all(map(_WHICH_ONE.fullmatch, ending)):
        return head
    if any(map(_ABOUT_IT.fullmatch, ending)):
        return Names.NOTHING
    return Names(head - 1)
