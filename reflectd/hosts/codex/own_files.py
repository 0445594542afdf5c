"""reflectd's own folder among Codex's skills: the skills, and the launcher."""

import os
import re
import sys
from pathlib import Path

from reflectd.hosts import launcher, skills
from reflectd.hosts.codex import home, sandbox, wording
from reflectd.hosts.setup import ALLOWED_COMMANDS
from reflectd.system import files
from reflectd.text import prompts

_MARK = ".written-by-reflectd"
_FRONT_MATTER = re.compile(r"(?s)\A---\n(.*?\n)---\n")
_ONLY_WHEN_TYPED = "policy:\n  allow_implicit_invocation: false\n"
_SYSTEM_FIRST = """\
# These may run outside the sandbox, and they run git. That must not be a project's own.
case "$1" in seed | rule | check | task) PATH=/usr/bin:/bin:$PATH ;; esac
"""


def is_installed(folder: Path) -> bool:
    return (home.ours(folder) / _MARK).is_file()


def is_foreign(folder: Path) -> bool:
    return not is_installed(folder) and any(home.ours(folder).glob("*"))


def outdated(folder: Path) -> dict[Path, str]:
    script = launcher.text(_SYSTEM_FIRST)
    wanted = {home.ours(folder) / _MARK: sys.executable, home.launcher(folder): script}
    for name, text in skills.rendered().items():
        wanted[home.ours(folder) / name / "SKILL.md"] = _skill(name, text, folder)
        if re.search(r"(?m)^disable-model-invocation: *true", text):
            wanted[home.ours(folder) / name / "agents/openai.yaml"] = _ONLY_WHEN_TYPED
    stale = {path: text for path, text in wanted.items() if files.read_exact(path) != text}
    if not os.access(home.launcher(folder), os.X_OK):
        stale[home.launcher(folder)] = script
    return stale


def write(folder: Path) -> None:
    for path, text in outdated(folder).items():
        files.write(path, text, 0o644)
    home.launcher(folder).chmod(0o755)


def is_of_this_copy(folder: Path) -> bool:
    return files.read_exact(home.ours(folder) / _MARK) == sys.executable


def remove(folder: Path) -> list[Path]:
    """Returns the folders that are now empty."""
    if not is_installed(folder):
        return []
    inside = list(home.ours(folder).rglob("*"))
    for path in inside:
        if not path.is_dir():
            files.delete(path)
    return [home.ours(folder), *(path for path in inside if path.is_dir())]


def _skill(name: str, text: str, folder: Path) -> str:
    """Codex has no plugin to put `reflectd:` before a name, and lacks some of the tools named."""
    front = _FRONT_MATTER.match(text)
    described = re.search(r"(?m)^description:.*\n(?:[ \t].*\n)*", front[1] if front else "")
    description = described[0] if described else f"description: The {name} skill of reflectd.\n"
    allowed = ", ".join(ALLOWED_COMMANDS)
    body = prompts.join(
        text[front.end() if front else 0 :].strip(),
        prompts.render("prompts/codex-skill", allowed=allowed, program=sandbox.program(folder)),
    )
    return f"---\nname: reflectd:{name}\n{description}---\n{wording.for_model(body, folder)}\n"
