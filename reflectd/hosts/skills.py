"""The skills that `install` gives to every host. Each is a prompt file."""

from reflectd.text import prompts

_NAMES = (
    *("reflect", "remember", "keep", "seed", "enhance"),
    *("enforce", "learnings", "plan", "postmortem"),
)
# prompts/enhance.md is the enhancer's message, and users may have their own.
_FILES = {"enhance": "enhance-command"}
# What an agent may run with no dialog. None of these writes in the project.
ALLOWED_COMMANDS = (
    *("seed add", "seed list", "seed show", "seed archive"),
    *("rule list", "rule propose"),
    *("check add", "check test", "check list", "check show"),
    *("task start", "task phase", "task defect", "task fix", "task show"),
)


def rendered() -> dict[str, str]:
    return {name: render(name) for name in _NAMES}


def render(name: str) -> str:
    process = prompts.render("prompts/psp-process")
    return prompts.render(f"prompts/{_FILES.get(name, name)}", process=process) + "\n"
