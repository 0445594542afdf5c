"""Turning the config file's text into its model, and saying what is wrong with it."""

import difflib
from functools import lru_cache
from typing import Any

from pydantic import ValidationError

from reflectd.config import exclusions, raw
from reflectd.config.model import Config, Projects


@lru_cache(maxsize=1)
def validate(text: str) -> Config:
    settings = raw.merged(text)
    exclusions.require_valid(settings)
    return _model(settings)


@lru_cache(maxsize=1)
def projects_in(text: str) -> Projects:
    """A mistake in another setting neither lifts an exclusion nor hides one."""
    settings = raw.merged(text)
    exclusions.require_valid(settings)
    return _model(raw.defaults() | {"projects": settings["projects"]}).projects


@lru_cache(maxsize=1)
def editor_in(text: str) -> str:
    """Whatever else is wrong, for the editor is what opens after a mistake, and mends it."""
    defaults = raw.defaults()
    written = raw.flatten(raw.merged(text)).get("menu.editor", "")
    return _model(defaults | {"menu": defaults["menu"] | {"editor": written}}).menu.editor


def unknown(key: str) -> str:
    problem = f"there is no setting {key!r}"
    known = raw.flatten(raw.defaults())
    in_a_table = [name for name in known if name.endswith(f".{key}")]
    if near := in_a_table or difflib.get_close_matches(key, known, 1):
        return f"{problem} (did you mean {near[0]}?)"
    return problem


def _model(settings: dict[str, Any]) -> Config:
    try:
        return Config.model_validate(settings)
    except ValidationError as error:
        raise raw.refusal(_describe(error)) from None


def _describe(error: ValidationError) -> str:
    problem = error.errors()[0]
    depth = 3 if problem["loc"][0] == "models" else 2
    key = ".".join(map(str, problem["loc"][:depth]))
    if problem["type"] == "extra_forbidden":
        return unknown(key)
    if key == "agents.context":
        return f"{key} should be 0 to 20, or 'fork'"
    if problem["type"] == "string_pattern_mismatch":
        return f"{key} should be 'opus', 'sonnet', 'haiku' or a model id"
    return f"{key} {problem['msg'].removeprefix('Input ')}"
