"""Where reflectd keeps things."""

import os
import sys
import zlib
from functools import lru_cache
from pathlib import Path

from reflectd import hook
from reflectd.system import files
from reflectd.system.errors import ReflectdError

PACKAGE = Path(__file__).parents[1]
# -E and -P keep a project's PYTHONPATH and its own modules out of reflectd's imports.
SELF = [sys.executable, "-EP", "-m", "reflectd"]
# Sockets have 104 bytes on macOS, of which the longest name in the runtime folder takes 24.
_LONGEST_RUNTIME = 78


def config() -> Path:
    return _as_path(hook.xdg_folder(b"XDG_CONFIG_HOME", b"/.config"))


def data() -> Path:
    return _as_path(hook.data_folder())


@lru_cache(maxsize=8)
def _as_path(folder: bytes) -> Path:
    """One hook asks for these some thirty times, and a `Path` is slow to make."""
    return Path(os.fsdecode(folder))


def shown(path: str | Path) -> str:
    """With ~ for the home folder."""
    home = Path.home()
    if Path(path).is_relative_to(home):
        return str("~" / Path(path).relative_to(home))
    return str(path)


def log() -> Path:
    return data() / "reflectd.log"


def hook_failure() -> Path:
    return data() / "hook-failed"


def receipt(claude_folder: Path) -> Path:
    """What `install` changed in one host's config folder."""
    return data() / "installs" / f"{zlib.crc32(bytes(claude_folder)):08x}.json"


def bundled(folder: str) -> Path:
    """agents/, prompts/ or systemd/: inside the package in a wheel, beside it in a checkout."""
    return PACKAGE / folder if (PACKAGE / folder).is_dir() else PACKAGE.parent / folder


def runtime() -> Path:
    """A short, private folder for sockets.

    The link `run` in the data folder remembers the choice, so that shells which disagree about
    XDG_RUNTIME_DIR or TMPDIR still find the same daemon. While a daemon runs, the link is its own:
    one that leads nowhere here may lead to that daemon outside this container.
    """
    link = data() / "run"
    if link.exists() and hook.is_private(bytes(link.readlink())):
        return link.readlink()
    with files.lock(data() / "run.lock"):
        name = f"reflectd-{zlib.crc32(bytes(data())):08x}"
        bases = (os.environ.get("XDG_RUNTIME_DIR"), os.environ.get("TMPDIR"), "/tmp")
        remembered = [link.readlink()] if link.is_symlink() else []
        for folder in remembered + [Path(base, name) for base in bases if base]:
            if _make_runtime(folder):
                if not remembered or not files.is_locked(data() / "daemon.lock"):
                    remember_runtime(str(folder))
                return folder
    raise ReflectdError("found no private folder for the socket; set XDG_RUNTIME_DIR to one")


def remember_runtime(folder: str) -> None:
    link = data() / "run"
    if link.is_symlink() and link.readlink() == Path(folder):  # the data folder may be read-only
        return
    fresh = data() / f"run.{os.getpid()}"
    fresh.unlink(missing_ok=True)
    fresh.symlink_to(folder)
    fresh.replace(link)


def socket() -> Path:
    return runtime() / "daemon.sock"


def _make_runtime(folder: Path) -> bool:
    if not folder.is_absolute() or len(bytes(folder)) > _LONGEST_RUNTIME:
        return False
    try:
        folder.mkdir(mode=0o700, exist_ok=True)
    except OSError:
        return False
    return hook.is_private(bytes(folder))
