"""What a check has to pass before it is drafted or switched on.

An approved copy only has to compile, so that one bad item never takes the good ones with it.
"""

import re
from pathlib import Path

from reflectd.checks import compiled, slips
from reflectd.checks.definition import Definition, items_of
from reflectd.system.errors import Suspected
from reflectd.text import redact


def vet(definition: Definition, root: Path) -> None:
    """Raises `Suspected` or `Refused`. Secrets come first, because a refusal quotes its item."""
    refuse_secrets(definition)
    slips.refuse(definition, root)
    compiled.compile_check(definition)


def refuse_secrets(definition: Definition) -> None:
    for key, given in definition.given().items():
        for item in items_of(given):
            refuse_secrets_in(key, item)
    refuse_secrets_in("text", _matched_by(definition.text))


def refuse_secrets_in(what: str, text: str) -> None:
    if suspects := redact.suspects(text):
        message = f"{what} holds what looks like a secret; describe its shape, or leave it out"
        raise Suspected(message, suspects)


def _matched_by(regex: str) -> str:
    r"""Escapes hide a secret from the search, as in `API_KEY\s*=\s*"sk\-…"`."""
    spaced = re.sub(r"\\s[*+?]?| [*+?]", " ", regex)
    quoted = re.sub(r"""\[\\?["']\\?["']\]\??""", '"', spaced)
    return re.sub(r"\\[bQE]|\\(\W)", lambda escape: escape[1] or "", quoted)
