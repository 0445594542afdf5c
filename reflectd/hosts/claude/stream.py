"""The output of `claude -p --output-format stream-json`."""

import json
from typing import Any

from reflectd.hosts.agents import Ending, Step, Usage
from reflectd.hosts.claude import rows
from reflectd.store.records import Model


class _Result(Model):
    """A failure also has the subtype "success", so only `is_error` tells."""

    is_error: bool = False
    subtype: str = ""
    result: str = ""
    total_cost_usd: float | None = None
    structured_output: Any = None


def parse(line: bytes, *, structured: bool) -> Ending | list[Step]:
    try:
        row = json.loads(line)
        if row["type"] == "result":
            return _ending(_Result.model_validate(row), structured)
        if row.get("subtype") == "api_retry":
            return [Step("Retrying after", str(row.get("error_status") or row.get("error")))]
        found = rows.Parser().parse(row)
    except (ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError):
        return []
    return [Step(e.tool, e.path or e.text) for e in found if e.kind == "call"]


def _ending(result: _Result, structured: bool) -> Ending:
    usage = None if result.total_cost_usd is None else Usage(result.total_cost_usd)
    if result.is_error:
        return Ending(error=result.result or result.subtype.replace("_", " "), usage=usage)
    output = json.dumps(result.structured_output) if structured else result.result
    return Ending(output, usage=usage)
