"""The output of `claude -p --output-format stream-json`."""

import json
from typing import Any

from reflectd.hosts.agents import Ending, Step, Usage
from reflectd.hosts.claude import login, rows
from reflectd.store.records import Model

_OVER_BUDGET = "error_max_budget_usd"


class _Result(Model):
    """A failure also has the subtype "success", so only `is_error` tells."""

    is_error: bool = False
    subtype: str = ""
    result: str = ""
    stop_reason: str | None = None
    api_error: str | None = None
    total_cost_usd: float | None = None
    structured_output: Any = None


class Stream:
    def __init__(self, *, structured: bool) -> None:
        self._is_structured = structured
        self._answer: object = None

    def read(self, line: bytes) -> Ending | list[Step]:
        try:
            row = json.loads(line)
            if row["type"] == "result":
                return self._ending(_Result.model_validate(row))
            if row.get("subtype") == "api_retry":
                return [Step("Retrying after", str(row.get("error_status") or row.get("error")))]
            if row["type"] == "assistant":
                self._note_answer(row["message"]["content"])
            found = rows.Parser().parse(row)
        except (ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError):
            return []
        return [Step(e.tool, e.path or e.text) for e in found if e.kind == "call"]

    def _note_answer(self, blocks: list[dict[str, Any]]) -> None:
        for block in blocks:
            if block.get("name") == "StructuredOutput":
                self._answer = block["input"]

    def _ending(self, result: _Result) -> Ending:
        usage = None if result.total_cost_usd is None else Usage(result.total_cost_usd)
        if result.stop_reason == "refusal":
            return Ending(stop="refusal", usage=usage)
        if result.stop_reason == "max_tokens" or result.api_error == "max_output_tokens":
            return Ending(stop="length", usage=usage)
        if result.subtype == _OVER_BUDGET:  # the client then drops an answer that is paid for
            return Ending(json.dumps(self._answer), usage=usage)
        if result.is_error:
            error = result.result or result.subtype.replace("_", " ")
            if self._is_structured and error.startswith("Not logged in"):
                error = f"Not logged in. {login.HIDDEN_TOKEN}"
            return Ending(error=error, usage=usage)
        output = json.dumps(result.structured_output) if self._is_structured else result.result
        return Ending(output, usage=usage)
