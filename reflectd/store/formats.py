"""The one place where an old record is brought up to date.

A new field with a default needs nothing here. For any other change, raise CURRENT and add a step
from the format before it. A file stays as it is until its record is next saved.
"""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

from reflectd.store import old_installs, old_jobs, old_rules, old_seeds
from reflectd.system.errors import ReflectdError

CURRENT = 3
Fields = dict[str, Any]
_ONLY_HOST_OF_1 = "claude"


class NoRecord(ValueError):
    pass


def _session_from_1(session: Fields) -> None:
    session.setdefault("host", _ONLY_HOST_OF_1)


# (the record's class, the format that the step starts from)
_STEPS: dict[tuple[str, int], Callable[[Fields], None]] = {
    ("Session", 1): _session_from_1,
    ("Job", 1): old_jobs.job_from_1,
    ("Job", 2): old_jobs.job_from_2,
    ("Receipt", 1): old_installs.receipt_from_1,
    ("Receipt", 2): old_installs.receipt_from_2,
    ("CallHooks", 2): old_installs.call_hooks_from_2,
    ("Ledger", 2): old_rules.ledger_from_2,
    ("Seed", 1): old_seeds.seed_from_1,
    ("Seed", 2): old_seeds.seed_from_2,
}


def upgraded(kind: str, record: object, name: object) -> Fields:
    """`record` in the current format."""
    if not isinstance(record, dict):
        raise NoRecord("it is not a JSON object")
    found = record.get("format", 1)
    if type(found) is not int or found < 1:
        raise NoRecord("format: should be a whole number from 1")
    if found > CURRENT:
        raise ReflectdError(
            f"{name} is from a newer reflectd (format {found}; this one reads up to {CURRENT}) "
            "and is left as it is; upgrade reflectd"
        )
    try:
        for number in range(found, CURRENT):
            if step := _STEPS.get((kind, number)):
                step(record)
    except (LookupError, TypeError, AttributeError):
        raise NoRecord(f"it is not laid out as format {found}") from None
    record["format"] = CURRENT
    return record


def peek(kind: str, path: str | Path) -> Fields | None:
    """Up to date, but unvalidated and without defaults. `status` names a file that gives None."""
    try:
        with open(path, "rb", buffering=0) as file:
            return upgraded(kind, json.loads(file.readall().decode().removeprefix("\ufeff")), path)
    except (OSError, ValueError, RecursionError, ReflectdError):
        return None
