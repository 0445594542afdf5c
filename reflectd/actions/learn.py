"""Keeping what a session has learned."""

import re
from pathlib import Path

from reflectd.seeds import inbox, snapshot
from reflectd.seeds.record import Seed
from reflectd.store.projects import Project
from reflectd.text import display, prompts
from reflectd.text.redact import redact

_MOST_FROM_A_COMPACTION = 10
_NOTHING = re.compile(
    r"(?i)\W*((none|nothing|n/a|no (new |notable )?learnings)"
    r"( new| notable| found| worth \w+| to \w+| (from|in|for) this \w+)*\W*)?"
)


def harvest(project: Project, summary: str, session: str, transcript: Path | None) -> None:
    if found := learnings_in(summary)[:_MOST_FROM_A_COMPACTION]:
        origin, turns = snapshot.take("compaction", session, transcript)
        for text in found:
            inbox.plant(project, learning(text, "").model_copy(update={"origin": origin}), turns)


def learning(text: str, detail: str) -> Seed:
    """A long text becomes a short title, and stays whole in the rationale."""
    text = re.sub(r"\s+", " ", redact(text)).strip()
    title = display.clip(text, 200)
    rationale = prompts.join(text if title != text else "", detail)
    return Seed(kind="learning", title=title, rationale=display.clip(rationale, 10_000))


def learnings_in(summary: str) -> list[str]:
    """The bullets in the summariser's last <learnings> block."""
    # It may mention the tags while it thinks, or quote an earlier summary.
    before, closed, _ = summary.rpartition("</analysis>")[2].rpartition("</learnings>")
    _, opened, block = before.rpartition("<learnings>")
    if not (opened and closed):
        return []
    # A bullet that is indented further belongs to the one above it.
    indent = min(map(len, re.findall(r"(?m)^( *)[-*•] ", block)), default=0)
    bullets = re.split(rf"(?m)^ {{0,{indent + 1}}}[-*•] ", block)[1:]
    found = [" ".join(bullet.split()) for bullet in bullets]
    return [text for text in found if not _NOTHING.fullmatch(text)]
