"""The script through which a host's Ctrl-G, and its agent's shell, reach reflectd."""

import shlex
import sys

from reflectd.system import paths

_SCRIPT = """#!/bin/sh
# Written by `reflectd install`.
if [ -x {python} ] && [ -e {package} ]; then exec {command} "$@"; fi
# The package is gone, and Ctrl-G still has to edit the prompt.
if [ "$1" = menu ]; then shift; exec ${{EDITOR:-vi}} "$@"; fi
echo "reflectd, or the Python that it ran on, has been removed; install it again" >&2
exit 1
"""


def text() -> str:
    return _SCRIPT.format(
        python=shlex.quote(sys.executable),
        package=shlex.quote(str(paths.PACKAGE / "__init__.py")),
        command=shlex.join(paths.SELF),
    )
