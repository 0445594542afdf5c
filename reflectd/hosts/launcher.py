"""The script through which a host's Ctrl-G, and its agent's shell, reach reflectd."""

import shlex
import site
import sys
from importlib.util import find_spec
from pathlib import Path

from reflectd.system import paths

_SCRIPT = """#!/bin/sh
# Written by `reflectd install`.
{opening}if [ -x {python} ] && [ -e {package} ]; then
    if [ "$1" = menu ]; then exec {python} -IS -c {quick_start} -m reflectd "$@"; fi
    exec {command} "$@"
fi
# The package is gone, and Ctrl-G still has to edit the prompt.
if [ "$1" = menu ]; then shift; exec ${{EDITOR:-vi}} "$@"; fi
echo "reflectd, or the Python that it ran on, has been removed; install it again" >&2
exit 1
"""
# What `-m reflectd` does, without `site` and `runpy`, which cost a tenth of the first paint.
_QUICK_START = (
    "import sys; sys.path += {folders!a}; del sys.argv[1:3]; "
    "from reflectd.__main__ import main; main()"
)


def text(opening: str = "") -> str:
    """`opening` has any lines of the host's own."""
    beside = (paths.PACKAGE / "__init__.py", getattr(find_spec("pydantic"), "origin", "/"))
    libraries = [str(Path(file).parent.parent) for file in beside]
    folders = dict.fromkeys([*libraries, *site.getsitepackages()])
    return _SCRIPT.format(
        opening=opening,
        python=shlex.quote(sys.executable),
        package=shlex.quote(str(paths.PACKAGE / "__init__.py")),
        quick_start=shlex.quote(_QUICK_START.format(folders=list(folders))),
        command=shlex.join(paths.SELF),
    )


def path() -> Path:
    """The lines of `portable` look for it there."""
    return paths.data() / "launcher"
