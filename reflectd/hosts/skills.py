"""The skills that `install` gives to every host. Each is the prompt file of the same name."""

from reflectd.text import prompts

_NAMES = ("reflect", "remember", "keep", "seed", "enforce", "learnings", "plan", "postmortem")
# What an agent may run with no dialog. None of these writes in the project.
ALLOWED_COMMANDS = (
    *("seed add", "seed list", "seed show"),
    *("rule list", "rule propose"),
    *("check add", "check test", "check list", "check show"),
    *("task start", "task phase", "task defect", "task fix", "task show"),
)


def rendered() -> dict[str, str]:
    return {name: render(name) for name in _NAMES}


def render(name: str) -> str:
    return prompts.render(f"prompts/{name}", process=prompts.render("prompts/psp-process")) + "\n"
