"""The skills that `install` gives to every host. Each is the prompt file of the same name."""

from reflectd.text import prompts

_NAMES = ("reflect", "remember", "keep", "seed", "enforce", "learnings", "plan", "postmortem")


def rendered() -> dict[str, str]:
    return {name: render(name) for name in _NAMES}


def render(name: str) -> str:
    return prompts.render(f"prompts/{name}", process=prompts.render("prompts/psp-process")) + "\n"
