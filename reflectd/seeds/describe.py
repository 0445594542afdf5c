"""A seed as the menu's preview and `seed show` put it."""

from collections.abc import Sequence
from datetime import datetime

from rich.text import Text

from reflectd.config.model import Config
from reflectd.seeds import anchors, places
from reflectd.seeds.freshness import freshness, icon
from reflectd.seeds.record import Seed
from reflectd.store import records
from reflectd.store.projects import Project
from reflectd.text import display
from reflectd.text.redact import redact

_LINES_OF_CODE = 15
_COLUMNS_OF_CODE = 160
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
    with_code: bool = False,
) -> Text:
    """The code is for the user's screen. An agent may run `seed show`, and not read that file."""
    gap = "" if with_code else "\n"  # a preview may have only nine rows
    text = Text()
    text.append(display.line(seed.title) + "\n", "bold")
    text.append("".join(display.printable(line) + "\n" for line in below_title))
    text.append(_facts(seed, config) + "\n", "dim")
    if seed.terms and seed.terms.said:
        said = display.line(seed.terms.said, 10_000 if whole else 600)
        text.append(f"You said: “{said}”\n", "italic")
    if seed.rationale:
        rationale = seed.rationale if whole else display.clip(seed.rationale, 3000)
        text.append(f"{gap}{display.printable(rationale)}\n")
    if seed.anchors and not with_code:
        text.append("\nAnchors\n", "bold")
    for anchor in seed.anchors:
        place = anchors.follow(project, anchor)
        text.append(display.line(place.where) + _STATES[place.state] + "\n", "cyan")
        if with_code:
            text.append(_code(project, place), "dim")
    for heading, lines in _sections(seed, config, host, whole).items():
        if any(lines):
            text.append(f"\n{heading}\n", "bold")
            text.append("".join(display.printable(line) + "\n" for line in lines))
    text.rstrip()
    return text


def _facts(seed: Seed, config: Config) -> str:
    state = freshness(seed, config.seeds)
    facts = [f"{icon(seed, state)} {state}"]
    if seed.kind != "observation":
        facts.append(seed.kind)
    if seed.terms:
        facts += [seed.terms.state, f"{seed.terms.scope} rule"]
    elif seed.lens:
        facts.append(seed.lens)
    return " · ".join([*facts, _age(seed.created), seed.id])


def _code(project: Project, place: places.Place) -> str:
    lines = places.code(project, place)
    shown = redact("\n".join(lines[:_LINES_OF_CODE])).split("\n") if lines else []
    rows = [
        f"{number:>4} {display.clip(display.printable(line).expandtabs(4), _COLUMNS_OF_CODE)}\n"
        for number, line in enumerate(shown, place.start or 1)
    ]
    if len(lines) > _LINES_OF_CODE:
        rows.append(f"     … {display.count(len(lines) - _LINES_OF_CODE, 'more line')}\n")
    return "".join(rows)


def _sections(seed: Seed, config: Config, host: str, whole: bool) -> dict[str, list[str]]:
    sections = {}
    if seed.terms:
        sections["Only for"] = seed.terms.paths
        sections["Category"] = [seed.terms.category]
    sections["Proposed artifact"] = [seed.artifact]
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
