"""The output of `claude -p --output-format stream-json`."""

import json
from typing import Any, NamedTuple

from reflectd.hosts.claude import rows
from reflectd.store.records import Model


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
        found = rows.Parser().parse(row)
    except (ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError):
        return []
    return [Step(e.tool, e.path or e.text) for e in found if e.kind == "call"]
