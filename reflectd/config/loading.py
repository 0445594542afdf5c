"""Reading the settings in force."""

from typing import Any

from reflectd.config import opting_out, raw, validation
from reflectd.config.model import Config
from reflectd.store.projects import Project
from reflectd.system.errors import ReflectdError

_last_valid: Config | None = None


def last_valid() -> Config:
    """The user's settings as this process last read them without a mistake, or the defaults."""
    return _last_valid or validation.validate("")


def load_config(project: Project | None = None, ignored: list[str] | None = None) -> Config:
    """The user's settings, with the little that a project may add. The rest goes in `ignored`."""
    global _last_valid
    config = validation.validate(raw.text())
    _last_valid = config
    if project is None:
        return config
    if ignored is None:
        ignored = []
    for key, value in opting_out.project_settings(project):
        if key == "nudge.review_logs" and isinstance(value, list):
            config = _with_logs(config, project, value, ignored)
        elif restricted := _restricted(config, key, value):
            config = restricted
        elif key not in ignored:
            ignored.append(key)
    return config


def configured_editor() -> str:
    """`menu.editor`, even if another setting has a mistake."""
    try:
        return validation.editor_in(raw.text())
    except (ReflectdError, OSError):
        return ""


def _restricted(config: Config, key: str, value: object) -> Config | None:
    """None unless this switches something off."""
    if opting_out.says_off(key, value):
        return config.model_copy(update={"enabled": False})
    if key in ("nudge", "nudge.policy") and value not in ("dice", "every-turn", True):
        return _changed(config, "nudge", policy="off")
    if key == "rules.auto" and value not in ("propose", "write", True):
        return _changed(config, "rules", auto="off")
    if key == "rules.capture" and opting_out.says_off("enabled", value):
        return _changed(config, "rules", capture=False)
    return None


def _with_logs(config: Config, project: Project, logs: list[Any], ignored: list[str]) -> Config:
    inside = [log for log in logs if _is_project_log(project, log)]
    if inside != logs:
        ignored.append("nudge.review_logs outside the project")
    return _changed(config, "nudge", review_logs=[*config.nudge.review_logs, *inside])


def _is_project_log(project: Project, log: object) -> bool:
    is_plain_path = isinstance(log, str) and log.isprintable() and not log.startswith("~")
    return is_plain_path and project.inside(str(log)) is not None


def _changed(config: Config, section: str, **values: object) -> Config:
    changed = getattr(config, section).model_copy(update=values)
    return config.model_copy(update={section: changed})
