"""The transcripts that an interactive agent leaves. Each `/new` in its window starts another."""

import json
import subprocess
import time
from contextlib import suppress
from pathlib import Path

from reflectd.conversation.reader import rows
from reflectd.hosts.agents import Order, Usage
from reflectd.hosts.codex import home
from reflectd.system.processes import MARK
from reflectd.text.jsonread import lookup


class AgentTranscripts:
    """Codex takes no session id. The agent's are those that began later and name its result."""

    def __init__(self, order: Order) -> None:
        self._order = order
        self._folder = home.folder(order.env)
        self._first_day = time.strftime("%Y/%m/%d", time.gmtime(time.time() - 86_400))
        self._older = set(self._recent()) if order.result else set()

    def usage(self) -> Usage:
        used = [
            row["payload"]["usage"]
            for path in self._own()
            for row, _ in rows(path)
            if row and row.get("type") == "token_usage_record"
        ]
        return Usage(
            input_tokens=sum(each["input_tokens"] for each in used),
            output_tokens=sum(each["output_tokens"] for each in used),
        )

    def set_aside(self) -> list[Path]:
        """`codex resume --last` would take these for the user's."""
        own = self._own()
        env = {key: value for key, value in self._order.env.items() if key != MARK}
        for thread in {home.opening(path)["id"] for path in own}:
            with suppress(subprocess.TimeoutExpired):
                archive = [self._order.program, "archive", thread]
                subprocess.run(archive, env=env, input=b"", capture_output=True, timeout=10)
        return [p if p.exists() else self._folder / home.ARCHIVE / p.name for p in own]

    def _recent(self) -> list[Path]:
        return [p for day in home.days(self._folder, self._first_day) for p in day.glob("*.jsonl")]

    def _own(self) -> list[Path]:
        new = set(self._recent()) - self._older if self._order.result else ()
        return sorted(filter(self._names_the_result, new))

    def _names_the_result(self, path: Path) -> bool:
        named = json.dumps(str(self._order.result))[1:-1]
        told = (r for r, _ in rows(path) if lookup(r, ["payload", "role"]) in ("developer", "user"))
        return any(named in json.dumps(row) for row in told)
