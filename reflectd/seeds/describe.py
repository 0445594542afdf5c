"""A seed as the menu's preview and `seed show` put it."""

from collections.abc import Sequence
from datetime import datetime

from rich.text import Text

from reflectd.config.model import Config
from reflectd.seeds import anchors
from reflectd.seeds.freshness import ICONS, freshness
from reflectd.seeds.record import Seed
from reflectd.store import records
from reflectd.store.projects import Project
from reflectd.text import display

_STATES = {
    "same": "",
    "moved": " (moved)",
    "changed": " (the code has changed)",
    "gone": " (the code is gone)",
}


def describe(
    project: Project,
    seed: Seed,
    config: Config,
    host: str = "",
    *,
    whole: bool = False,
    below_title: Sequence[str] = (),
) -> Text:
    text = Text()
    text.append(display.line(seed.title) + "\n", "bold")
    text.append("".join(display.printable(line) + "\n" for line in below_title))
    text.append(_facts(seed, config) + "\n", "dim")
    if seed.terms and seed.terms.said:
        said = display.line(seed.terms.said, 10_000 if whole else 600)
        text.append(f"You said: “{said}”\n", "italic")
    if seed.rationale:
        rationale = seed.rationale if whole else display.clip(seed.rationale, 3000)
        text.append(f"\n{display.printable(rationale)}\n")
    for heading, lines in _sections(project, seed, config, host, whole).items():
        if any(lines):
            text.append(f"\n{heading}\n", "bold")
            text.append("".join(display.printable(line) + "\n" for line in lines))
    text.rstrip()
    return text


def _facts(seed: Seed, config: Config) -> str:
    state = freshness(seed, config.seeds)
    facts = [f"{ICONS[state]} {state}"]
    if seed.kind != "observation":
        facts.append(seed.kind)
    if seed.terms:
        facts += [seed.terms.state, f"{seed.terms.scope} rule"]
    elif seed.lens:
        facts.append(seed.lens)
    return " · ".join([*facts, _age(seed.created), seed.id])


def _sections(
    project: Project, seed: Seed, config: Config, host: str, whole: bool
) -> dict[str, list[str]]:
    places = [anchors.follow(project, anchor) for anchor in seed.anchors]
    sections = {}
    if seed.terms:
        sections["Only for"] = seed.terms.paths
        sections["Category"] = [seed.terms.category]
    sections["Proposed artifact"] = [seed.artifact]
    sections["Anchors"] = [display.line(place.where) + _STATES[place.state] for place in places]
    sections["File"] = [seed.origin.file]
    sections["Outcome"] = [seed.outcome]
    if not seed.terms:
        sections["Context"] = [fork_note(seed, config, host)]
    for number, expansion in enumerate(seed.expansions, 1):
        shown = expansion.result if whole else expansion.conclusion
        sections[f"Expansion {number}, {_age(expansion.at)}"] = [shown]
    return sections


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


def _age(moment: datetime) -> str:
    return display.age((records.now() - moment).total_seconds())
