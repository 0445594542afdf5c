"""hook.py as a program that needs no arguments.

A client shows a hook's command to the user, or asks for trust again when it changes. So the
interpreter, the host and the way to start the daemon are all inside the script.
"""

import os
import re
import shlex
import sys
from collections.abc import Iterator
from pathlib import Path

from reflectd.system import paths

_SECOND_HALF = "# The second half: where no daemon answers at once.\n"
_OPENING = re.compile(r"#!(?:/bin/sh\n'''exec' '?)?(.*?)'? -IS")
_LONGEST_SHEBANG = 127
_SHARED_FOLDERS = ("/usr/bin", "/usr/local/bin", "/opt/homebrew/bin")


def text(host: str) -> str:
    operation = f"hook-{host}"
    source = (paths.PACKAGE / "hook.py").read_text("utf-8")
    first, second = source.split(_SECOND_HALF)
    source = f"{first}_REST = r'''{second}'''\n"
    start = [*paths.SELF, "daemon", "run"]
    return f"{_opening(interpreter())}\n{source}\n\nmain({operation.encode()!r}, {start!a})\n"


def path(host: str) -> Path:
    """The lines of `portable` look for it there."""
    return paths.data() / f"hook-{host}"


def interpreter() -> str:
    """The path to this Python that is likeliest to outlive an upgrade of it.

    It lies outside the package's environment, which may be removed while the hooks stay.
    """
    real = Path(getattr(sys, "_base_executable", sys.executable)).resolve()
    same = (str(name) for name in _names(real) if name.exists() and name.samefile(real))
    return min(same, key=lambda name: len(re.findall(r"\.\d", name)))


def missing_interpreter(program: Path) -> str:
    """The Python that a hook's program opens with, if that is gone."""
    if not program.is_file():
        return ""
    opening = _OPENING.match(program.read_text("utf-8", "replace"))
    if not opening:
        return ""
    python = opening[1].replace("'\"'\"'", "'")
    return "" if os.path.exists(python) else python


def _names(real: Path) -> Iterator[Path]:
    links = [Path(sys.executable)]
    while links[-1].is_symlink():
        links.append(Path(os.path.normpath(links[-1].parent.resolve() / links[-1].readlink())))
    # Homebrew keeps opt/FORMULA pointing at the current Cellar/FORMULA/VERSION.
    brewed = Path(re.sub(r"/Cellar/([^/]+)/[^/]+", r"/opt/\1", str(real), count=1))
    for name in (*links, brewed, real):
        if not (name.parent.parent / "pyvenv.cfg").exists():
            yield from (name, name.with_name("python3"))
    yield from (Path(folder, "python3") for folder in _SHARED_FOLDERS)


def _opening(python: str) -> str:
    shebang = f"#!{python} -IS"
    if len(os.fsencode(shebang)) <= _LONGEST_SHEBANG and python.split() == [python]:
        return shebang
    # To sh the second line is a command, and to Python a string.
    return f"#!/bin/sh\n'''exec' {shlex.quote(python)} -IS \"$0\"\n'''"
