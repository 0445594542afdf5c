"""Planting a seed, with the turns that led to it."""

from collections.abc import Iterable
from pathlib import Path
from typing import Literal

from reflectd.hosts import editor
from reflectd.seeds import snapshot, storage
from reflectd.seeds.record import Origin, Seed
from reflectd.seeds.snapshot import Snapshot
from reflectd.sessions.context import Context
from reflectd.system import files, limits
from reflectd.system.errors import ReflectdError
from reflectd.text import display
from reflectd.text.redact import redact, suspects
from reflectd.text.secrets import cleared

Left = Literal["attachment", "secret", "repeat"]
"""Why a draft stays in the input box."""
_TITLE_CHARACTERS = 120


def plant(context: Context, seed: Seed, source: str = "") -> tuple[Seed, bool]:
    """For a seed that the user or their agent chose to keep."""
    seed.origin, turns = origin_here(context, source)
    return storage.plant(context.project, seed, turns, renew=True)


def origin_here(context: Context, source: str = "") -> tuple[Origin, Snapshot]:
    session = context.caller.session
    if not source:
        source = "agent" if session else "hand"
    if source == "agent":
        context.require_recording()
    origin, turns = snapshot.take(source, session, context.transcript)
    origin.host = context.caller.host  # known even where the session is not
    return origin, turns


def jot(context: Context, thought: str, source: str) -> tuple[Seed, bool]:
    """For words that the user typed. What does not fit the title stays whole in the rationale."""
    limits.check("the thought", thought, limits.RATIONALE_BYTES)
    text = redact(files.plain(thought)).strip()
    title = display.line(text.partition("\n")[0], _TITLE_CHARACTERS)
    return plant(context, Seed(title=title, rationale="" if text == title else text), source)


def loses_a_secret(text: str) -> bool:
    return redact(text) != text


def clear_with_user(texts: Iterable[str], ask: cleared.Ask) -> None:
    """For typed words. What the user does not clear is left out of the seed."""
    for value in dict.fromkeys(value for text in texts for value in suspects(text)):
        cleared.by_user([value], ask)


def from_draft(context: Context, prompt: Path, ask: cleared.Ask) -> tuple[Seed, Left | None]:
    """Empties the input box, unless it holds something that the seed does not."""
    draft = editor.read(prompt)
    if draft.holds_only([]):
        raise ReflectdError("there is no draft to plant; write the thought in the prompt first")
    text = files.plain(draft.text).strip()
    clear_with_user([text], ask)
    seed, _ = jot(context, draft.text, "draft")
    if draft.attachments:
        return seed, "attachment"
    if text != seed.title and text not in seed.rationale:
        return seed, "secret" if loses_a_secret(text) else "repeat"
    editor.swap(prompt, [draft.text], "")
    return seed, None
