"""reflectd's own folder among Codex's skills: the skills, and the launcher."""

import re
from pathlib import Path

from reflectd.hosts import launcher, skills
from reflectd.hosts.codex import sandbox, wording
from reflectd.hosts.skills import ALLOWED_COMMANDS
from reflectd.text import prompts

_FRONT_MATTER = re.compile(r"(?s)\A---\n(.*?\n)---\n")
_ONLY_WHEN_TYPED = "policy:\n  allow_implicit_invocation: false\n"
_SYSTEM_FIRST = """\
# These may run outside the sandbox, and they run git. That must not be a project's own.
case "$1" in seed | rule | check | task) PATH=/usr/bin:/bin:$PATH ;; esac
"""


def contents(folder: Path) -> dict[str, str]:
    found = {"bin/reflectd": launcher.text(_SYSTEM_FIRST)}
    for name, text in skills.rendered().items():
        found[f"{name}/SKILL.md"] = _skill(name, text, folder)
        if re.search(r"(?m)^disable-model-invocation: *true", text):
            found[f"{name}/agents/openai.yaml"] = _ONLY_WHEN_TYPED
    return found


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
