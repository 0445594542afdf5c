"""Validated settings. The defaults and their descriptions are in defaults.toml."""

import difflib
from functools import lru_cache
from typing import Annotated, Literal

from pydantic import ConfigDict, Field, ValidationError

from reflectd import files, settings
from reflectd.errors import ReflectdError
from reflectd.project import Project
from reflectd.records import Model

Mode = Literal["interactive", "auto"]
Permissions = Literal["read-only", "ask", "skip"]
Backend = Literal["claude", "api"]
Count = Annotated[int, Field(ge=1, strict=True)]
Amount = Annotated[float, Field(ge=0, le=1e6, strict=True)]
Minutes = Annotated[Amount, Field(gt=0)]
ModelName = Annotated[str, Field(pattern=r"^[^\s-]\S*$")]


class Section(Model):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Nudge(Section):
    policy: Literal["dice", "every-turn", "off"]
    review_logs: list[str]


class Dice(Section):
    turns_per_die: Count
    sides: Count
    loaded: bool


class Seeds(Section):
    fresh_hours: Amount
    stale_hours: Amount


class Agents(Section):
    model: ModelName
    mode: Mode
    permissions: Permissions
    context: Annotated[int, Field(ge=0, le=20, strict=True)] | Literal["fork"]


class Jobs(Section):
    max_running: Count
    deadline_minutes: Minutes


class Menu(Section):
    filter: Literal["active", "stale", "archived", "all"]
    editor: str


class Rules(Section):
    auto: Literal["off", "propose", "write"]
    backend: Backend
    model: ModelName
    max_per_session: Annotated[int, Field(ge=0, strict=True)]
    idle_minutes: Minutes
    file: str


class Budget(Section):
    daily_usd: Amount


class Price(Section):
    """Dollars per million tokens."""

    id: str = ""
    input: Amount
    output: Amount


class Config(Section):
    enabled: bool
    nudge: Nudge
    dice: Dice
    seeds: Seeds
    agents: Agents
    jobs: Jobs
    menu: Menu
    rules: Rules
    budget: Budget
    models: dict[str, Price] = Field(default_factory=dict)


def load(project: Project | None = None, ignored: list[str] | None = None) -> Config:
    """The user's settings, with the little that a project may add. The rest goes in `ignored`."""
    config = _validate(files.read(settings.path()))
    if project is None or not (project.root / settings.PROJECT_FILE).exists():
        return config
    path = project.root / settings.PROJECT_FILE
    if not project.inside(path):
        raise ReflectdError(f"{path} links to a file outside the project; replace it with a copy")
    enabled, nudge = config.enabled, config.nudge.model_dump()
    for key, value in settings.flatten(settings.parse(files.read(path), path)).items():
        if key == "enabled" and value is False:
            enabled = False
        elif key == "nudge.policy" and value == "off":
            nudge["policy"] = "off"
        elif key == "nudge.review_logs" and isinstance(value, list):
            inside = [log for log in value if _is_project_log(project, log)]
            nudge["review_logs"] += inside
            if inside != value and ignored is not None:
                ignored.append(f"{key} outside the project")
        elif ignored is not None:
            ignored.append(key)
    return config.model_copy(update={"enabled": enabled, "nudge": Nudge(**nudge)})


def _is_project_log(project: Project, log: object) -> bool:
    is_plain_path = isinstance(log, str) and log.isprintable() and not log.startswith("~")
    return is_plain_path and project.inside(str(log)) is not None


@lru_cache(maxsize=1)
def _validate(text: str) -> Config:
    try:
        return Config.model_validate(settings.merged(text))
    except ValidationError as error:
        problem = describe(error)
        raise ReflectdError(f"{settings.path()}: {problem}; run `reflectd config edit`") from None


def describe(error: ValidationError) -> str:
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
    known = settings.flatten(settings.defaults())
    near = [k for k in known if k.endswith(f".{key}")] or difflib.get_close_matches(key, known, 1)
    return f"there is no setting {key!r}" + (f" (did you mean {near[0]}?)" if near else "")
