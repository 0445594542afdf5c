"""The page that Ctrl-G opens. Its first row is always the editor, so that Enter is a safe habit."""

from functools import partial

from reflectd import hosts
from reflectd.corrections import inbox
from reflectd.jobs import offers
from reflectd.jobs.offers import Offer
from reflectd.menu import editors, folded
from reflectd.menu.editor import Editor
from reflectd.menu.page import Page, Row, dim
from reflectd.seeds.freshness import IN_THE_MENU, freshness, icon, place_in_a_list
from reflectd.seeds.record import Seed
from reflectd.sessions.context import Context
from reflectd.store import records
from reflectd.text import display

_KEYS = (
    "enter choose · ctrl-o other mode · esc back",
    "the draft: ctrl-f enhance · ctrl-s plant a seed",
)
_OFFERS = {
    "result": "📬 Result ready",
    "original": "⏪ Restore the original",
    "aside": "📭 Set aside",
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


def page(context: Context) -> Page:
    installed, missing = editors.installed(context.cwd, context.env)
    waiting = offers.for_caller(context.project, context.caller)
    top = _top(context, installed, waiting)

    wanted = IN_THE_MENU[context.config.menu.filter]
    problems: list[str] = []
    seeds = _seeds(context, problems, with_archive="archived" in wanted)
    listed = [seed_row(seed, state) for seed, state in seeds if state in wanted]

    notes = [missing] if missing else []
    notes += _notes(context, waiting) + problems[:1]
    if not listed:
        notes.append(_hint(context, [state for _, state in seeds]))
    return Page(_KEYS, [*top, *listed, *_PAGES], notes, partial(_searched, context, top))


def seed_row(seed: Seed, state: str, project: str = "", *, whole: bool = False) -> Row:
    """With `whole`, the rationale follows the title, for a search."""
    title = display.line(seed.title)
    label = f"{icon(seed, state)} {_KINDS[seed.kind]}{title}"
    if seed.expansions:
        label += f" (expanded {len(seed.expansions)}×)"
    if whole:
        label += dim(f"{display.line(seed.rationale[:_SEARCHED_CHARACTERS])} · {seed.id}")
    kind = "proposal" if seed.kind == "proposal" and not project else "seed"
    return f"{kind}:{seed.id}/{project}", label


def _seeds(context: Context, problems: list[str], *, with_archive: bool) -> list[tuple[Seed, str]]:
    """Each with its freshness."""
    read = inbox.listed if with_archive else inbox.unarchived
    settings = context.config.seeds
    seeds = [(seed, freshness(seed, settings)) for seed in read(context.project, problems)]
    return sorted(seeds, key=lambda pair: place_in_a_list(pair[1]))


def _hint(context: Context, states: list[str]) -> str:
    """For a page with no seed on it."""
    if hidden := len(states) - states.count("archived"):
        return f"The filter hides {display.count(hidden, 'seed')}; type to search them all."
    had_some = any(shelf.has_archive() for shelf in inbox.shelves(context.project))
    none = "No open seeds" if had_some else "No seeds yet"
    return f"{none}. Write a thought in the prompt, then ctrl-g ctrl-s."


def _searched(context: Context, top: list[Row]) -> list[Row]:
    seeds = _seeds(context, [], with_archive=True)
    states = [state for _, state in seeds]
    return [
        *top,
        *(seed_row(seed, state, whole=True) for seed, state in seeds),
        *_PAGES,
        *folded.settings(context.config, states),
        *folded.clean_ups(states),
    ]


def _top(context: Context, installed: list[Editor], waiting: list[Offer]) -> list[Row]:
    """The rows above the seeds."""
    names = [display.line(editor.name) for editor in installed] or ["your editor"]
    edit = [(f"edit:{n}", f"📝 Edit the prompt in {name}") for n, name in enumerate(names)]
    return [
        edit[0],
        *_offers(waiting, "result"),
        *edit[1:],
        ("enhance:", "✨ Enhance the prompt" + dim(f"({context.config.agents.mode})")),
        ("keep:", "📌 Plant the draft as a seed"),
        *_offers(waiting, "original"),
        *_offers(waiting, "aside"),
        *_offers(waiting, "running"),
        *_offers(waiting, "failed"),
    ]


def _offers(waiting: list[Offer], kind: str) -> list[Row]:
    return [
        (f"{kind}:{offer.job.id}", f"{_heading(offer)}: {_title(offer)}")
        for offer in waiting
        if offer.kind == kind
    ]


def _heading(offer: Offer) -> str:
    if offer.kind == "result" and offer.job.state != "done":
        return "📬 Your draft, not enhanced"
    return _OFFERS[offer.kind]


def _title(offer: Offer) -> str:
    job = offer.job
    if offer.kind != "original":
        return display.line(job.title)
    age = display.age((records.now() - job.created).total_seconds())
    return display.line(job.title, _ROOM_BEFORE_AN_AGE) + dim(f"({age})")


def _notes(context: Context, waiting: list[Offer]) -> list[str]:
    notes = []
    if any(offer.kind == "result" for offer in waiting):
        notes.append("A result is ready: ctrl-r puts it in the prompt.")
    if context.caller.client_pid and not context.caller.session:
        host = hosts.named(context.caller.host).title
        notes.append(f"{host} does not say which session this is, so its turns are left out.")
    if not editors.is_installed("tmux", context.cwd, context.env):
        notes.append("tmux is missing, so agents can only run in auto mode")
    return notes
