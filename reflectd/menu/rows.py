"""The menu's one flat list. A row is a key, which says what it does, and a label."""

import time
from collections.abc import Iterator
from typing import Any

from reflectd.jobs.offers import Offer
from reflectd.menu.editors import Editor
from reflectd.seeds import cards
from reflectd.seeds.card import GROUPS, Card
from reflectd.text import display

SETTINGS: dict[str, tuple[str, tuple[str, ...]]] = {
    "agents.model": ("Model", ("opus", "sonnet", "haiku")),
    "agents.mode": ("Mode", ("interactive", "auto")),
    "agents.permissions": ("Permissions", ("read-only", "ask", "skip")),
    "menu.filter": ("Filter", tuple(cards.FILTERS)),
    "agents.context": ("Context depth", ("0", "3", "5", "10", "20", "fork")),
}
CLEAN_UPS = {
    "stale": "Archive the stale seeds",
    "unarchived": "Archive all seeds",
    "archived": "Purge the archived seeds",
}
_OFFERS = {
    "result": "📬 Result ready",
    "running": "⏳ Running",
    "failed": "❗ Failed",
    "original": "⏪ Restore the original",
}

Row = tuple[str, str]


def freshness(seeds: list[Card], values: dict[str, Any]) -> list[str]:
    now, fresh, stale = time.time(), values["seeds.fresh_hours"], values["seeds.stale_hours"]
    return [card.freshness(now, fresh, stale) for card in seeds]


def build(
    values: dict[str, Any], editors: list[Editor], offers: list[Offer], seeds: list[Card]
) -> Iterator[Row]:
    yield from _offers(offers, "result")
    for number, editor in enumerate(editors):
        yield f"edit:{number}", f"📝 Edit the prompt in {display.line(editor.name)}"
    yield "enhance:", f"✨ Enhance the prompt{_dim(values['agents.mode'])}"
    yield from _offers(offers, "original")
    yield from _offers(offers, "running")
    yield from _offers(offers, "failed")
    states = freshness(seeds, values)
    wanted = cards.FILTERS[values["menu.filter"]]
    for card, state in zip(seeds, states, strict=True):
        if state in wanted:
            yield f"seed:{card.id}", f"{cards.ICONS[state]} {_seed_label(card)}"
    hidden = sum(state not in wanted for state in states)
    for key, (name, _) in SETTINGS.items():
        note = _dim(f"{hidden} hidden") if key == "menu.filter" and hidden else ""
        yield f"setting:{key}", f"🔧 {name}: {display.line(str(values[key]))}{note}"
    for key, name in CLEAN_UPS.items():
        yield f"clean:{key}", f"🧹 {name}{_dim(sum(map(states.count, GROUPS[key])))}"


def _offers(offers: list[Offer], kind: str) -> Iterator[Row]:
    for offer in offers:
        if offer.kind == kind:
            yield f"{kind}:{offer.id}", f"{_OFFERS[kind]}: {display.line(offer.title)}"


def _seed_label(card: Card) -> str:
    kind = {"learning": "Learning: ", "proposal": "Proposed rule: "}.get(card.kind, "")
    expanded = _dim(f"expanded {card.expansions}×") if card.expansions else ""
    return kind + display.line(card.title, 300) + expanded


def _dim(note: object) -> str:
    return f" \x1b[2m({display.line(str(note))})\x1b[0m"
