"""A seed as JSON, and as the menu's preview and `seed show` put it."""

from typing import TYPE_CHECKING

from reflectd.config.model import Config
from reflectd.seeds import anchors, inbox
from reflectd.seeds.card import ICONS
from reflectd.seeds.fields import Fields
from reflectd.seeds.record import Seed
from reflectd.store import records
from reflectd.store.projects import Project
from reflectd.text import display

if TYPE_CHECKING:
    from rich.text import Text

_STATES = {
    "same": "",
    "moved": " (moved)",
    "changed": " (the code has changed)",
    "gone": " (the code is gone)",
}


def fields(project: Project, seed: Seed, config: Config) -> dict[str, object]:
    return Fields(project).of_seed(seed, inbox.freshness(seed, config))


def describe(
    project: Project, seed: Seed, config: Config, host: str = "", *, whole: bool = False
) -> "Text":
    from rich.text import Text

    freshness = inbox.freshness(seed, config)
    facts = [
        f"{ICONS[freshness]} {freshness}",
        seed.kind if seed.kind != "observation" else "",
        f"{seed.scope} rule" if seed.kind == "proposal" else seed.lens,
        _age(seed.created.timestamp()),
    ]
    text = Text()
    text.append(display.line(seed.title) + "\n", "bold")
    text.append(" · ".join(filter(None, [*facts, seed.id])) + "\n", "dim")
    if seed.said:
        text.append(f"You said: “{display.line(seed.said, 10_000 if whole else 600)}”\n", "italic")
    if seed.rationale:
        rationale = seed.rationale if whole else display.clip(seed.rationale, 3000)
        text.append(f"\n{display.printable(rationale)}\n")

    def section(heading: str, lines: list[str]) -> None:
        if any(lines):
            text.append(f"\n{heading}\n", "bold")
            text.append("".join(display.printable(line) + "\n" for line in lines))

    places = [anchors.follow(project, anchor) for anchor in seed.anchors]
    section("Only for", seed.paths)
    section("Proposed artifact", [seed.artifact])
    section("Category", [seed.category])
    section("Anchors", [display.line(place.where) + _STATES[place.state] for place in places])
    section("File", [seed.origin.file])
    section("Outcome", [seed.outcome])
    if seed.kind != "proposal":
        section("Context", [fork_note(seed, config, host)])
    for number, expansion in enumerate(seed.expansions, 1):
        heading = f"Expansion {number}, {_age(expansion.at.timestamp())}"
        section(heading, [expansion.result if whole else expansion.conclusion])
    text.rstrip()
    return text


def fork_note(seed: Seed, config: Config, host: str = "") -> str:
    """`host` would run the agent. A shell names none, and gets the seed's own."""
    if config.agents.context != "fork":
        return ""
    if seed.origin.can_fork and host not in ("", seed.origin.host):
        return "It was planted in another client, so the agent gets the seed's snapshot."
    if seed.origin.can_fork:
        return (
            f"Continues a copy of the conversation: {seed.origin.context_tokens:,} tokens or more."
        )
    if seed.origin.transcript:
        return "The transcript is gone, so the agent gets the seed's snapshot."
    return "This seed has no conversation to continue."


def _age(timestamp: float) -> str:
    return display.age(records.now().timestamp() - timestamp)
