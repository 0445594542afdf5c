"""The plugin folder that Claude Code loads in place."""

import json
import shlex
import shutil
import sys
from pathlib import Path

from reflectd import __version__
from reflectd.hosts.claude import events, home
from reflectd.system import files, paths
from reflectd.system.errors import ReflectdError
from reflectd.text import prompts

SKILLS = ("reflect", "remember", "learnings", "plan", "postmortem")
_MARK = ".written-by-reflectd"
_LAUNCHER = """#!/bin/sh
# Written by `reflectd install`.
if [ -x {python} ] && [ -e {package} ]; then exec {command} "$@"; fi
# The package is gone, and Ctrl-G still has to edit the prompt.
if [ "$1" = menu ]; then shift; exec ${{EDITOR:-vi}} "$@"; fi
echo "reflectd has been removed; install it again, or delete its plugin folder" >&2
exit 1
"""


def folder() -> Path:
    return home.folder() / "skills" / "reflectd"


def launcher() -> Path:
    """Its folder is on the PATH of the agent's Bash."""
    return folder() / "bin" / "reflectd"


def hook_command() -> list[str]:
    # The base interpreter is still there when the package's environment has been removed.
    python = getattr(sys, "_base_executable", sys.executable)
    return [python, "-I", "-S", str(folder() / "hook.py"), *paths.SELF, "daemon", "run"]


def contents() -> dict[str, str]:
    python, *arguments = hook_command()
    hook = {"type": "command", "command": python, "args": arguments, "timeout": 5}
    manifest = {
        "name": "reflectd",
        "version": __version__,
        "description": "Reflection, seeds, rules and postmortems",
        "author": {"name": "reflectd"},
    }
    return {
        _MARK: sys.executable,
        "hook.py": (paths.PACKAGE / "hook.py").read_text("utf-8"),
        "bin/reflectd": _LAUNCHER.format(
            python=shlex.quote(sys.executable),
            package=shlex.quote(str(paths.PACKAGE / "__init__.py")),
            command=shlex.join(paths.SELF),
        ),
        **{f"skills/{name}/SKILL.md": _with_process(f"prompts/{name}") for name in SKILLS},
        "agents/psp.md": _with_process("prompts/psp-agent"),
        "hooks/hooks.json": _json({"hooks": {name: [{"hooks": [hook]}] for name in events.HOOKED}}),
        ".claude-plugin/plugin.json": _json(manifest),
    }


def _with_process(name: str) -> str:
    return prompts.render(name, process=prompts.render("prompts/psp-process")) + "\n"


def _json(content: object) -> str:
    return json.dumps(content, indent=2) + "\n"


def is_installed() -> bool:
    return (folder() / _MARK).is_file()


def refuse_if_foreign() -> None:
    if folder().exists() and not is_installed() and any(folder().iterdir()):
        raise ReflectdError(f"{folder()} was not written by reflectd; move it away and try again")


def outdated() -> dict[str, str]:
    return {
        name: text for name, text in contents().items() if files.read_exact(folder() / name) != text
    }


def write() -> None:
    for name, text in outdated().items():
        files.write(folder() / name, text, 0o755 if name.startswith("bin/") else 0o644)


def refresh() -> None:
    """After an upgrade or a change to a prompt. Another copy of reflectd's plugin is left alone."""
    with files.lock(paths.data() / "plugin.lock"):
        if files.read_exact(folder() / _MARK) == sys.executable:
            write()


def remove() -> None:
    with files.lock(paths.data() / "plugin.lock"):
        if is_installed():
            shutil.rmtree(folder().resolve())
