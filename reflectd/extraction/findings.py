"""What the extractor and the scanner answer. A model's docstring would go to them in the schema."""

from typing import Any, Literal, TypeVar

from pydantic import Field, ValidationError

from reflectd.checks import definition
from reflectd.checks.definition import Definition
from reflectd.store.records import Model
from reflectd.system.errors import ReflectdError


class FoundRule(Model):
    said: int
    signal: Literal["correction", "approval"]
    verdict: Literal["new", "same", "replaces"]
    existing: str
    text: str
    category: str


class FoundLearning(Model):
    title: str
    detail: str


class Findings(Model):
    rules: list[FoundRule]
    learnings: list[FoundLearning]


class Flag(Model):
    flag: str
    value: str


class FoundTheme(Model):
    text: str
    signal: Literal["request", "correction", "approval"]
    said: int
    also_said: list[int] = Field(default_factory=list)
    verdict: Literal["new", "same", "replaces"]
    existing: str
    category: str
    check: list[Flag] = Field(default_factory=list)

    @property
    def check_keys(self) -> dict[str, Any]:
        """As a check's file has them. They are vetted when the check is drafted."""
        keys: dict[str, Any] = {}
        for one in self.check:
            key = definition.key_of(one.flag.strip().removeprefix("--"))
            usual = Definition._field_defaults.get(key)
            if isinstance(usual, tuple):
                keys.setdefault(key, []).append(one.value)
            elif isinstance(usual, bool):
                keys[key] = one.value.lower() != "false"
            else:
                keys[key] = one.value
        return keys


class FoundThemes(Model):
    rules: list[FoundTheme]


Answer = TypeVar("Answer", Findings, FoundThemes)


def parse(answer: str, form: type[Answer]) -> Answer:
    try:
        return form.model_validate_json(answer)
    except ValidationError:
        raise ReflectdError("the model did not answer in the form asked for") from None
