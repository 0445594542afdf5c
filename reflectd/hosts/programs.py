"""The programs in the data folder, which alone know where reflectd is on this machine."""

import os
import sys
from pathlib import Path

from reflectd.hosts import hook_script, launcher
from reflectd.hosts.items import own
from reflectd.system import files


def write(host: str) -> None:
    _write(hook_script.path(host), hook_script.text(host))
    _write(launcher.path(), launcher.text())


def _write(path: Path, text: str) -> None:
    if not own.holds(path, text):
        files.write(path, text, 0o700)
        path.chmod(0o700)


def refresh(host: str) -> None:
    """Those of another copy of reflectd are left alone."""
    script = _content(hook_script.path(host))
    is_ours = ascii(sys.executable).encode() in script
    if is_ours or not (_can_run(hook_script.path(host)) and _can_run(launcher.path())):
        write(host)


def fault(host: str) -> str:
    for path in (hook_script.path(host), launcher.path()):
        if not _can_run(path):
            return f"{path} is missing or cannot run"
    if gone := hook_script.missing_interpreter(hook_script.path(host)):
        return f"the hooks' Python, {gone}, is gone"
    return ""


def _can_run(path: Path) -> bool:
    return _content(path).startswith(b"#!") and os.access(path, os.X_OK)


def _content(path: Path) -> bytes:
    return path.read_bytes() if path.is_file() else b""
