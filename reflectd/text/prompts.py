"""Text for models, from agents/ and prompts/ or the user's own file of the same name."""

from collections.abc import Callable
from functools import cache
from string import Template

from reflectd.system import files, paths


def source(name: str) -> str:
    """`name` is such as "prompts/nudge"."""
    folder, stem = name.split("/")
    for own in (paths.config() / f"{stem}.md", paths.config() / f"{name}.md"):
        if own.is_file():
            return files.read(own)
    return (paths.bundled(folder) / f"{stem}.md").read_text("utf-8")


def render(name: str, /, **values: object) -> str:
    return Template(source(name)).safe_substitute(values).strip()


def renderer() -> Callable[..., str]:
    """As `render`, for a message of many parts. It reads each file once."""
    template = cache(lambda name: Template(source(name)))
    return lambda name, /, **values: template(name).safe_substitute(values).strip()


def join(*parts: str) -> str:
    return "\n\n".join(part for part in parts if part)
