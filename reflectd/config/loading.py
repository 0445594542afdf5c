"""Reading the settings in force, and saying what is wrong with them."""

import difflib
from functools import lru_cache

from pydantic import ValidationError

from reflectd.config import exclusions, opting_out, raw
from reflectd.config.model import Config, Nudge
from reflectd.store.projects import Project
from reflectd.system import files

_last_valid: Config | None = None


def last_valid() -> Config:
    """The user's settings as this process last read them without a mistake, or the defaults."""
    return _last_valid or validate("")


def load_config(project: Project | None = None, ignored: list[str] | None = None) -> Config:
    """The user's settings, with the little that a project may add. The rest goes in `ignored`."""
    global _last_valid
    config = _last_valid = validate(files.read(raw.path()))
    if project is None or not (own := opting_out.project_settings(project)):
        return config
    enabled, nudge = config.enabled, config.nudge.model_dump()
    rules = config.rules
    for key, value in own:
        if opting_out.says_off(key, value):
            enabled = False
        elif key in ("nudge", "nudge.policy") and value not in ("dice", "every-turn", True):
            nudge["policy"] = "off"
        elif key == "rules.auto" and value not in ("propose", "write", True):
            rules = rules.model_copy(update={"auto": "off"})
        elif key == "rules.capture" and opting_out.says_off("enabled", value):
            rules = rules.model_copy(update={"capture": False})
        elif key == "nudge.review_logs" and isinstance(value, list):
            inside = [log for log in value if _is_project_log(project, log)]
            nudge["review_logs"] += inside
            if inside != value and ignored is not None:
                ignored.append(f"{key} outside the project")
        elif ignored is not None and key not in ignored:
            ignored.append(key)
    return config.model_copy(update={"enabled": enabled, "nudge": Nudge(**nudge), "rules": rules})


def _is_project_log(project: Project, log: object) -> bool:
    is_plain_path = isinstance(log, str) and log.isprintable() and not log.startswith("~")
    return is_plain_path and project.inside(str(log)) is not None


@lru_cache(maxsize=1)
def validate(text: str) -> Config:
    try:
        settings = raw.merged(text)
        exclusions.require_valid(settings)
        return Config.model_validate(settings)
    except ValidationError as error:
        raise raw.refusal(_describe(error)) from None


def _describe(error: ValidationError) -> str:
    problem = error.errors()[0]
    key = ".".join(map(str, problem["loc"][: 3 if problem["loc"][0] == "models" else 2]))
    if problem["type"] == "extra_forbidden":
        return unknown(key)
    if key == "agents.context":
        return f"{key} should be 0 to 20, or 'fork'"
    if problem["type"] == "string_pattern_mismatch":
        return f"{key} should be 'opus', 'sonnet', 'haiku' or a model id"
    return f"{key} {problem['msg'].removeprefix('Input ')}"


def unknown(key: str) -> str:
    known = raw.flatten(raw.defaults())
    near = [k for k in known if k.endswith(f".{key}")] or difflib.get_close_matches(key, known, 1)
    return f"there is no setting {key!r}" + (f" (did you mean {near[0]}?)" if near else "")
