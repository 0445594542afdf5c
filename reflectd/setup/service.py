"""The systemd user units."""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from string import Template

from reflectd import hook
from reflectd.system import files, paths
from reflectd.system.errors import ReflectdError

UNITS = ("reflectd.socket", "reflectd.service")


def folder() -> Path:
    return paths.config().parent / "systemd" / "user"


def is_installed() -> bool:
    return any("`reflectd install --service`" in files.read(folder() / unit) for unit in UNITS)


def refuse_if_unsupported() -> None:
    if shutil.which("systemctl") is None:
        raise ReflectdError("--service needs systemd; leave it out, and the hooks start the daemon")
    if not is_installed() and any((folder() / unit).exists() for unit in UNITS):
        raise ReflectdError(f"{folder()} has reflectd units of your own; move them away first")


def write() -> None:
    environment = {
        "XDG_DATA_HOME": paths.data().parent,
        "XDG_CONFIG_HOME": paths.config().parent,
        **{name: os.environ.get(name) for name in map(bytes.decode, hook.HOST_FOLDERS)},
    }
    values = {
        "python": _quoted(sys.executable),
        "socket": str(paths.socket()).replace("%", "%%"),
        "environment": " ".join(_quoted(f"{k}={v}") for k, v in environment.items() if v),
    }
    for unit in UNITS:
        template = Template((paths.bundled("systemd") / unit).read_text("utf-8"))
        files.write(folder() / unit, template.substitute(values), 0o644)


def start() -> str | None:
    """Returns what systemd said if it would not take the units. They stay for its next start."""
    return (
        systemctl("daemon-reload")
        or systemctl("enable", UNITS[0])
        or systemctl("restart", UNITS[0])
    )


def remove() -> None:
    if is_installed():
        systemctl("disable", "--now", *UNITS)
        for name in (*UNITS, f"sockets.target.wants/{UNITS[0]}"):
            files.delete(folder() / name)
        systemctl("daemon-reload")


def systemctl(*arguments: str) -> str | None:
    """None if it went well."""
    if shutil.which("systemctl") is None:
        return "systemctl is missing"
    done = subprocess.run(["systemctl", "--user", *arguments], capture_output=True, text=True)
    if done.returncode == 0:
        return None
    return done.stderr.strip() or done.stdout.strip() or "it failed"


def _quoted(word: str) -> str:
    return '"' + word.replace("\\", "\\\\").replace('"', '\\"').replace("%", "%%") + '"'
