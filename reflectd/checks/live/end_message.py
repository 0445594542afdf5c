"""What the agent and the user are told at a turn's end. The user sees both, so each is one line."""

from collections.abc import Callable

from reflectd.checks import phrases
from reflectd.checks.book import Book
from reflectd.checks.judge import Hit
from reflectd.checks.live.record import Breach
from reflectd.text import display, prompts

# A host cuts a message of over 10,000 characters, so the sentences share their room.
_ROOM_FOR_SENTENCES = 4000
_LONGEST_SENTENCE = 600
_MOST_NAMED = 3


def for_agent(book: Book, hits: list[Hit], breaches: list[Breach]) -> str:
    render = prompts.renderer()
    asks = [(hit.check, _ask(book, hit, render)) for hit in hits]
    for breach in breaches:
        asks.append((breach.check, render("prompts/check-broken", file=breach.file)))
    room = min(_LONGEST_SENTENCE, _ROOM_FOR_SENTENCES // len(asks))
    items = []
    for name, ask in asks:
        says = book.checks[name].definition.says if name in book.checks else ""
        rule = display.line(says, room)
        items.append(render("prompts/check-end", id=name, rule=rule, ask=ask))
    return display.line("reflectd: " + " ".join(items))


def still_owed(book: Book, hits: list[Hit]) -> str:
    return display.line(f"still owed: {_listed(book, hits)}")


def not_held(book: Book, hits: list[Hit]) -> str:
    return display.line(f"no turn is held while background work runs; owed: {_listed(book, hits)}")


def _ask(book: Book, hit: Hit, render: Callable[..., str]) -> str:
    asks = []
    if hit.owed.steps:
        asks.append(render("prompts/check-end-steps", steps=phrases.steps(hit.owed.steps)))
    if hit.owed.edit:
        files = phrases.any_of(book.checks[hit.check].definition.needs_edit)
        asks.append(render("prompts/check-end-edit", files=files))
    return " ".join(asks) or render("prompts/check-end-reminder")


def _listed(book: Book, hits: list[Hit]) -> str:
    items = []
    for hit in hits[:_MOST_NAMED]:
        items.append(f"{phrases.owed(book.checks[hit.check].definition, hit.owed)} ({hit.check})")
    more = f" and {len(hits) - _MOST_NAMED} more" if len(hits) > _MOST_NAMED else ""
    return ", ".join(items) + more
