"""The output of `claude -p --output-format stream-json`."""

import json
from typing import Any, NamedTuple

from pydantic import ValidationError

from reflectd.claude import entries
from reflectd.records import Model


class Ending(Model):
    """A failure also has the subtype "success", so only `is_error` tells."""

    is_error: bool = False
    subtype: str = ""
    result: str = ""
    total_cost_usd: float | None = None
    structured_output: Any = None


class Step(NamedTuple):
    action: str
    subject: str


def parse(line: bytes) -> Ending | list[Step]:
    try:
        row = json.loads(line)
        if row["type"] == "result":
            return Ending.model_validate(row)
        if row.get("subtype") == "api_retry":
            return [Step("Retrying after", str(row.get("error_status") or row.get("error")))]
    except (ValueError, KeyError, TypeError, ValidationError, RecursionError):
        return []
    return [Step(e.tool, e.path or e.text) for e in entries.parse(row) if e.kind == "call"]
