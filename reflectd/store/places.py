"""The folders that a project has been seen in."""

import json
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from reflectd.store import formats
from reflectd.system import files

_MOST = 500


class Places(NamedTuple):
    main: Path | None
    """Where its main checkout last was."""
    seen: list[Path]


def read(data: Path) -> Places:
    record = formats.peek("Places", data / "places.json") or {}
    try:
        main = record.get("main")
        return Places(Path(main) if main else None, [Path(one) for one in record.get("seen", ())])
    except TypeError:
        return Places(None, [])


def note(data: Path, folder: Path, *, is_main: bool) -> None:
    path = data / "places.json"
    if _with(path, str(folder), is_main):
        with suppress(OSError), files.lock(path.with_suffix(".lock")):  # next time, then
            if changed := _with(path, str(folder), is_main):
                files.write(path, json.dumps(changed, indent=1) + "\n")


def _with(path: Path, folder: str, is_main: bool) -> formats.Fields | None:
    """None if there is nothing to add, or if the file is not ours to rewrite."""
    new: formats.Fields = {"format": formats.CURRENT}
    record = formats.peek("Places", path) if path.exists() else new
    if record is None or not isinstance(seen := record.get("seen", []), list):
        return None
    if folder in seen and (not is_main or record.get("main") == folder):
        return None
    main = folder if is_main else record.get("main") or folder
    return record | {"main": main, "seen": [*(s for s in seen if s != folder), folder][-_MOST:]}
