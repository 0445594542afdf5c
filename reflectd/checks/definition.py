"""What a check says. `vetting` finds what is wrong with the patterns."""

import difflib
import re
import shlex
import tomllib
from collections.abc import Mapping
from typing import Any, NamedTuple

from reflectd.system.errors import ReflectdError
from reflectd.text import display

EXAMPLES = {
    "says": 'says = "Lint before committing, because CI is slow."',
    "rule": 'rule = "3fa9c1d2"',
    "run": 'run = ["npm install", "npm ci"]',
    "needs": 'run = ["git commit"]\nneeds = ["make lint"]',
    "since": 'run = ["git commit"]\nneeds = ["make lint"]\nsince = ["*.go"]',
    "edit": 'edit = ["src/generated/", "*.lock"]',
    "text": r"text = 'console\.log\('",
    "unless": 'run = ["git push --force"]\nunless = ["git push * wip/*"]',
}
KEYS = ("run", "needs", "since", "edit", "text", "unless")
_MOST_ITEMS = 100
_LONGEST_ITEM = 2000


class Definition(NamedTuple):
    says: str = ""
    """The check's own copy of its rule's sentence."""
    rule: str = ""
    run: tuple[str, ...] = ()
    needs: tuple[str, ...] = ()
    since: tuple[str, ...] = ()
    edit: tuple[str, ...] = ()
    text: str = ""
    unless: tuple[str, ...] = ()

    def given(self) -> dict[str, Any]:
        """The keys that are set, as TOML and JSON hold them."""
        return {
            key: list(value) if isinstance(value, tuple) else value
            for key, value in self._asdict().items()
            if value
        }


class Refused(ReflectdError):
    def __init__(self, cause: str, key: str, example: str = "") -> None:
        """`example` is TOML. Without one, the key's usual example is shown."""
        self.cause = cause
        self._example = example or EXAMPLES[key]
        super().__init__(f"{cause}. Example: " + " and ".join(self._example.splitlines()))

    @property
    def flags(self) -> str:
        """The same example for the command line."""
        options = []
        for key, given in tomllib.loads(self._example).items():
            values = [given] if key == "text" else given
            options += [f"--{key} {shlex.quote(value)}" for value in values]
        return " ".join(options)


def from_keys(content: Mapping[str, Any]) -> Definition:
    values: dict[str, Any] = {}
    for written, value in content.items():
        key = written.lower()
        if key not in EXAMPLES:
            raise _no_such_key(written)
        if key in values:
            raise Refused(f"{key} stands twice", key)
        values[key] = _value(key, value)
    found = Definition(**values)
    _require_fitting_keys(found)
    return found


def _no_such_key(written: str) -> Refused:
    cause = f"there is no key {written[:40]!r}"
    if near := difflib.get_close_matches(written.lower(), EXAMPLES, 1):
        return Refused(f"{cause} (did you mean {near[0]}?)", near[0])
    return Refused(f"{cause} (the keys are {', '.join(EXAMPLES)})", "run")


def _require_fitting_keys(found: Definition) -> None:
    if not (found.run or found.edit or found.text or found.needs):
        raise Refused("a check needs run, edit or text, or it would stop nothing", "run")
    if found.needs and not found.run:
        raise Refused("needs goes with run, the command that has to wait", "needs")
    if found.run and (found.edit or found.text):
        raise Refused("run is for commands, and edit and text for files: make two checks", "run")
    if found.since and not found.needs:
        raise Refused("since goes with needs", "since")
    if not found.says.strip():
        raise Refused("says is missing: the sentence that a stopped agent is told", "says")


def _value(key: str, value: Any) -> str | tuple[str, ...]:
    is_list = isinstance(Definition._field_defaults[key], tuple)
    items = value if is_list and isinstance(value, list | tuple) else [value]
    if not all(isinstance(item, str) for item in items):
        shape = "a list of strings" if is_list else "one string"
        raise Refused(f"{key} should be {shape}", key)
    # In a regular expression, a space means something.
    stripped = items if key == "text" else [item.strip() for item in items]
    if not items or "" in stripped:
        raise Refused(f"{key} is empty, or holds an empty string", key)
    if len(items) > _MOST_ITEMS or max(map(len, items)) > _LONGEST_ITEM:
        raise Refused(f"{key} is over {_MOST_ITEMS} items or {_LONGEST_ITEM:,} characters", key)
    if re.search("[\ud800-\udfff]", "".join(items)):
        raise Refused(f"{key} is not UTF-8", key)
    return tuple(dict.fromkeys(stripped)) if is_list else str(value)


def suggested_id(definition: Definition) -> str:
    """Such as `no-npm-install` or `before-git-commit`."""
    if definition.needs:
        opening = "before"
    elif definition.run or definition.text:
        opening = "no"
    else:
        opening = "no-edit"
    if definition.text:
        subject = re.sub(r"\\[A-Za-z]", " ", definition.text)
    else:
        subject = (definition.run or definition.edit)[0]
    words = re.findall("[a-z0-9]+", subject.lower())[:3] or ["check"]
    return display.clip("-".join([opening, *words]), 28).rstrip("…-")
