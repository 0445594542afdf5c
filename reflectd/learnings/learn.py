"""Keeping what a session has learned."""

import re
from pathlib import Path

from reflectd.hosts import excluded_work
from reflectd.seeds import snapshot, storage
from reflectd.seeds.record import Origin, Seed
from reflectd.seeds.snapshot import Snapshot
from reflectd.store.projects import Project
from reflectd.text import display, likeness, prompts
from reflectd.text.redact import redact

_MOST_FROM_A_COMPACTION = 10
_NOTHING = re.compile(
    r"(?i)\W*((none|nothing|n/a|no (new |notable )?learnings)"
    r"( new| notable| found| worth \w+| to \w+| (from|in|for) this \w+)*\W*)?"
)


def harvest(
    project: Project, rules: list[str], summary: str, session: str, transcript: Path | None
) -> None:
    found = learnings_in(summary)[:_MOST_FROM_A_COMPACTION]
    if not found:
        return
    if transcript and transcript.is_file() and excluded_work.is_in(transcript):
        return  # a summary draws on the whole conversation
    origin, turns = snapshot.take("compaction", session, transcript)
    keep(project, rules, [learning(text, "") for text in found], origin, turns)


def keep(
    project: Project,
    rules: list[str],
    found: list[Seed],
    origin: Origin,
    turns: Snapshot | None = None,
) -> list[Seed]:
    """For what a model has noted unasked. Returns those that are new.

    One fact is stored once, so none is kept that says what one of the `rules` does.
    """
    learnings = storage.learnings(project)
    new = []
    for seed in found:
        if any(likeness.restates(text, seed.title) for text in rules):
            continue
        alike = (known for known in learnings if likeness.restates(seed.title, known.title))
        if not any(_reword(project, known, seed) for known in alike):
            planted, is_new = storage.plant(
                project, seed.model_copy(update={"origin": origin}), turns
            )
            if is_new:
                new.append(planted)
    return new


def _reword(project: Project, known: Seed, later: Seed) -> bool:
    """What a person wrote or chose is never reworded."""
    if known.origin.source not in ("compaction", "extraction"):
        return False
    with storage.seeds_of(project).editing(known.id) as seed:
        was = f"Earlier: {seed.title}" if not likeness.holds(later.title, seed.title) else ""
        details = dict.fromkeys((later.rationale, was, seed.rationale))
        seed.title = later.title
        seed.rationale = display.clip(prompts.join(*details), 10_000)
    return True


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
