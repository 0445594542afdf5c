"""Validated settings. The defaults and their descriptions are in defaults.toml."""

from typing import Annotated, Literal

from pydantic import ConfigDict, Field

from reflectd.store.records import Model

Mode = Literal["interactive", "auto"]
Permissions = Literal["read-only", "ask", "skip"]
Place = Literal["pane", "window"]
Backend = Literal["claude", "api"]
Count = Annotated[int, Field(ge=1, strict=True)]
Amount = Annotated[float, Field(ge=0, le=1e6, strict=True)]
Minutes = Annotated[Amount, Field(gt=0)]
ModelName = Annotated[str, Field(pattern=r"^[^\s-]\S*$")]


class Section(Model):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Projects(Section):
    exclude: list[str]
    only: list[str]


class Nudge(Section):
    policy: Literal["dice", "every-turn", "off"]
    finds: Literal["ask", "plant"]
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
    place: Place
    permissions: Permissions
    context: Annotated[int, Field(ge=0, le=20, strict=True)] | Literal["fork"]


class Jobs(Section):
    max_running: Count
    deadline_minutes: Minutes


class Menu(Section):
    filter: Literal["active", "stale", "archived", "all"]
    editor: str


class Rules(Section):
    capture: bool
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
    projects: Projects
    nudge: Nudge
    dice: Dice
    seeds: Seeds
    agents: Agents
    jobs: Jobs
    menu: Menu
    rules: Rules
    budget: Budget
    models: dict[str, Price] = Field(default_factory=dict)
