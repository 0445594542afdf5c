"""What a check says. `vetting` finds what is wrong with the patterns."""

import difflib
import re
import shlex
import tomllib
from collections.abc import Mapping
from typing import Any, NamedTuple

from reflectd.system.errors import ReflectdError

EXAMPLES = {
    "says": 'says = "Lint before committing, because CI is slow."',
    "rule": 'rule = "3fa9c1d2"',
    "run": 'run = ["npm install", "npm ci"]',
    "at": 'at = "end"\nneeds = ["make test"]\nsince = ["*.go"]',
    "tool": 'tool = ["mcp__tracker__create*"]',
    "needs": 'run = ["git commit"]\nneeds = ["make lint"]',
    "needs_edit": 'run = ["git commit"]\nneeds_edit = ["CHANGELOG.md"]\nsince = ["src/"]',
    "since": 'run = ["git commit"]\nneeds = ["make lint"]\nsince = ["*.go"]',
    "edit": 'edit = ["src/generated/", "*.lock"]',
    "existing": 'edit = ["migrations/"]\nexisting = true',
    "text": r"text = 'console\.log\('",
    "unless": 'run = ["git push --force"]\nunless = ["git push * wip/*"]',
    "branch": 'run = ["git commit"]\nbranch = ["main"]',
    "remind": 'run = ["git push"]\nremind = "after"',
}
_CHOICES = {"at": ("end",), "remind": ("before", "after")}
_LONGEST_ID = 28
_MOST_ITEMS = 100
_LONGEST_ITEM = 2000


class Definition(NamedTuple):
    says: str = ""
    """The check's own copy of its rule's sentence."""
    rule: str = ""
    run: tuple[str, ...] = ()
    at: str = ""
    tool: tuple[str, ...] = ()
    needs: tuple[str, ...] = ()
    needs_edit: tuple[str, ...] = ()
    since: tuple[str, ...] = ()
    edit: tuple[str, ...] = ()
    existing: bool = False
    text: str = ""
    unless: tuple[str, ...] = ()
    branch: tuple[str, ...] = ()
    remind: str = ""

    @property
    def is_on_files(self) -> bool:
        return bool(self.edit or self.text)

    @property
    def trigger(self) -> str:
        return next((key for key in ("run", "at", "tool", "text") if getattr(self, key)), "edit")

    @property
    def has_needs(self) -> bool:
        return bool(self.needs or self.needs_edit)

    @property
    def watches_edits(self) -> bool:
        """Whether its verdicts depend on the edits that came before."""
        return bool(self.at) or self.has_needs

    @property
    def bare(self) -> "Definition":
        """What it matches, whichever rule it is for."""
        return self._replace(says="", rule="")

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
        return as_flags(tomllib.loads(self._example))


def as_flags(keys: Mapping[str, Any]) -> str:
    options = []
    for key, given in keys.items():
        flag = f"--{key.replace('_', '-')}"
        options += [f"{flag} {shlex.quote(value)}" for value in items_of(given)] or [flag]
    return " ".join(options)


def items_of(value: str | bool | list[str]) -> list[str]:
    """The strings in a key's value."""
    if isinstance(value, bool):
        return []
    return [value] if isinstance(value, str) else value


def key_of(written: str) -> str:
    return written.lower().replace("-", "_")


def from_keys(content: Mapping[str, Any]) -> Definition:
    values: dict[str, Any] = {}
    for written, value in content.items():
        key = key_of(written)
        if key not in EXAMPLES:
            raise _no_such_key(written)
        if key in values:
            raise Refused(f"{key} stands twice", key)
        values[key] = _value(key, value)
    found = Definition(**values)
    _require_one_trigger(found)
    _require_fitting_keys(found)
    return found


def _no_such_key(written: str) -> Refused:
    cause = f"there is no key {written[:40]!r}"
    if near := difflib.get_close_matches(written.lower(), EXAMPLES, 1):
        return Refused(f"{cause} (did you mean {near[0]}?)", near[0])
    return Refused(f"{cause} (the keys are {', '.join(EXAMPLES)})", "run")


def _require_one_trigger(found: Definition) -> None:
    if found.run and found.is_on_files:
        raise Refused("run is for commands, and edit and text for files: make two checks", "run")
    if found.at and found.is_on_files:
        raise Refused("at takes its files from since, and not from edit or text", "at")
    triggers = [key for key in ("run", "at", "tool", "edit", "text") if getattr(found, key)]
    if len(triggers) > 1 and triggers[0] != "edit":
        cause = f"{triggers[0]} and {triggers[1]} are two triggers: make two checks"
        raise Refused(cause, triggers[0])
    for key in ("needs", "needs_edit"):
        if getattr(found, key) and not (found.run or found.at):
            raise Refused(f"{key} goes with run, the command that has to wait, or with at", key)
    if not triggers:
        raise Refused("a check needs run, edit, text, tool or at, or it would stop nothing", "run")


def _require_fitting_keys(found: Definition) -> None:
    if found.since and not found.watches_edits:
        raise Refused("since goes with needs, needs_edit or at", "since")
    if found.existing and not found.edit:
        raise Refused("existing goes with edit", "existing")
    if found.remind and found.at:
        raise Refused("remind is for calls; at with no needs is a reminder already", "remind")
    if found.remind and found.has_needs:
        raise Refused("remind only shows the sentence, and needs nothing", "remind")
    if not found.says.strip():
        raise Refused("says is missing: the sentence that a stopped agent is told", "says")


def _value(key: str, value: Any) -> str | bool | tuple[str, ...]:
    if key == "existing":
        if not isinstance(value, bool):
            raise Refused("existing should be true or false, with no quotes", key)
        return value
    if choices := _CHOICES.get(key):
        choice = str(value).strip().lower()
        if choice not in choices:
            raise Refused(f"{key} should be " + " or ".join(f'"{one}"' for one in choices), key)
        return choice
    return _strings(key, value)


def _strings(key: str, value: Any) -> str | tuple[str, ...]:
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
    words = re.findall("[a-z0-9]+", _subject(definition).lower())[:4] or ["check"]
    if definition.branch:
        words += ["on", *re.findall("[a-z0-9]+", definition.branch[0].lower())[:1]]
    name = "-".join([_opening(definition), *words])
    whole_words = name[: _LONGEST_ID + 1].rpartition("-")[0]
    return name if len(name) <= _LONGEST_ID else whole_words


def _opening(definition: Definition) -> str:
    if definition.at:
        return "end" if definition.has_needs else "end-remind"
    if definition.remind:
        return "remind"
    if definition.has_needs:
        return "before"
    return "no-edit" if definition.edit and not definition.text else "no"


def _subject(definition: Definition) -> str:
    if definition.text:
        return re.sub(r"\\[A-Za-z]|\(\?[a-z]*[):]|\[[^]]*\]", " ", definition.text)
    if definition.tool:
        return definition.tool[0].removeprefix("mcp__")
    if not definition.at:
        return (definition.run or definition.edit)[0]
    if definition.needs:
        return definition.needs[0].partition("|")[0]
    if definition.needs_edit:
        return f"edit {definition.needs_edit[0]}"
    return next(iter(definition.since), "edits")
