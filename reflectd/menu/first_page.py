"""The page that Ctrl-G opens. Its first row is always the editor, so that Enter is a safe habit."""

import time
from typing import Any

from reflectd import hosts
from reflectd.config import raw
from reflectd.corrections import inbox
from reflectd.jobs import offers
from reflectd.jobs.offers import Offer
from reflectd.menu import editors
from reflectd.menu.page import Page, Row, dim
from reflectd.menu.state import MenuState
from reflectd.seeds.freshness import FILTERS, ICONS
from reflectd.seeds.record import Seed
from reflectd.text import display

_KEYS = (
    "enter choose · ctrl-o other mode · esc back",
    "ctrl-s keep the draft as a seed · tab paste a seed",
)
_OFFERS = {
    "result": "📬 Result ready",
    "original": "⏪ Restore the original",
    "running": "⏳ Running",
    "failed": "❗ Failed",
}
_KINDS = {"observation": "", "learning": "Learning: ", "proposal": "Proposed rule: "}
_PAGES = [
    ("page:rules", "📏 Rules and checks…"),
    ("page:seeds", "🌍 Seeds of all projects…"),
    ("page:settings", "🔧 Settings…"),
    ("page:clean_up", "🧹 Clean up…"),
]
_SEARCHED_CHARACTERS = 20_000
_ROOM_BEFORE_AN_AGE = 21


def page(menu: MenuState) -> Page:
    try:
        return _page(menu, raw.flatten(raw.read()))
    except (KeyError, TypeError, AttributeError):
        from reflectd.config.loading import load_config

        load_config()  # names the setting at fault, if one is
        raise


def seed_row(card: Seed, freshness: str, project: str = "", *, whole: bool = False) -> Row:
    """With `whole`, the rationale follows the title, for a search."""
    title = card.title if card.title.isprintable() else display.line(card.title)
    label = f"{ICONS[freshness]} {_KINDS[card.kind]}{title}"
    if card.expansions:
        label += f" (expanded {len(card.expansions)}×)"
    if whole:
        label += dim(f"{display.line(card.rationale[:_SEARCHED_CHARACTERS])} · {card.id}")
    kind = "proposal" if card.kind == "proposal" and not project else "seed"
    return f"{kind}:{card.id}/{project}", label


def _page(menu: MenuState, settings: dict[str, Any]) -> Page:
    menu.editors, missing = editors.installed(settings["menu.editor"])
    names = [display.line(editor.name) for editor in menu.editors] or ["your editor"]
    edit = [(f"edit:{n}", f"📝 Edit the prompt in {name}") for n, name in enumerate(names)]
    waiting = offers.for_caller(menu.project, menu.caller)
    top = [
        edit[0],
        *_offers(waiting, "result"),
        *edit[1:],
        ("enhance:", "✨ Enhance the prompt" + dim(f"({display.line(settings['agents.mode'])})")),
        ("keep:", "📌 Keep the draft as a seed"),
        *_offers(waiting, "original", "running", "failed"),
    ]
    problems: list[str] = []
    seeds = [(one.seed, one.freshness) for one in inbox.search([menu.project], "", problems)]
    states = [state for _, state in seeds]
    wanted = FILTERS[settings["menu.filter"]]
    listed = [seed_row(card, state) for card, state in seeds if state in wanted]

    def search() -> list[Row]:
        from reflectd.menu import folded

        every = [
            seed_row(one.seed, one.freshness, whole=True) for one in inbox.search([menu.project])
        ]
        return [
            *top,
            *every,
            *_PAGES,
            *folded.settings(settings, states),
            *folded.clean_ups(states),
        ]

    notes = [missing, *_notes(menu, waiting), *problems[:1], "" if listed else _hint(states)]
    return Page(_KEYS, [*top, *listed, *_PAGES], list(filter(None, notes)), search)


def _offers(waiting: list[Offer], *kinds: str) -> list[Row]:
    return [
        (f"{kind}:{offer.id}", f"{_OFFERS[kind]}: {_title(offer)}")
        for kind in kinds
        for offer in waiting
        if offer.kind == kind
    ]


def _title(offer: Offer) -> str:
    if offer.kind != "original":
        return display.line(offer.title)
    from datetime import datetime

    age = display.age(time.time() - datetime.fromisoformat(offer.created).timestamp())
    return display.line(offer.title, _ROOM_BEFORE_AN_AGE) + dim(f"({age})")


def _notes(menu: MenuState, waiting: list[Offer]) -> list[str]:
    notes = []
    if any(offer.kind == "result" for offer in waiting):
        notes.append("A result is ready: ctrl-r puts it in the prompt.")
    if menu.caller.client_pid and not menu.caller.session:
        host = hosts.named(menu.caller.host).title
        notes.append(f"{host} does not say which session this is, so its turns are left out.")
    if not editors.is_installed("tmux"):
        notes.append("tmux is missing, so agents can only run in auto mode")
    return notes


def _hint(states: list[str]) -> str:
    """For a page with no seed on it."""
    if hidden := len(states) - states.count("archived"):
        return f"The filter hides {display.count(hidden, 'seed')}; type to search them all."
    none = "No open seeds" if states else "No seeds yet"
    return f"{none}. Write a thought in the prompt, then ctrl-g ctrl-s."
