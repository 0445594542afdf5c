"""What the extractor answers. A docstring on these models would go to it in the schema."""

from typing import Literal

from pydantic import ValidationError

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


def parse(answer: str) -> Findings:
    try:
        return Findings.model_validate_json(answer)
    except ValidationError:
        raise ReflectdError("the model did not answer in the form asked for") from None
