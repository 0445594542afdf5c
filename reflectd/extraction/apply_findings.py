"""Code, and not the model, decides what becomes of an extractor's answer."""

from collections import Counter
from datetime import datetime
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import NamedTuple

from reflectd.config.loading import load_config
from reflectd.corrections import offer_rule, proposals
from reflectd.extraction import findings
from reflectd.extraction.findings import FoundRule
from reflectd.jobs.record import Excerpt, Job
from reflectd.learnings import learn
from reflectd.rules import changes, gate, recur, sameness, section
from reflectd.rules.changes import Editor
from reflectd.rules.ledger import Extracted, Recurrence
from reflectd.seeds.record import Origin, Seed
from reflectd.store import activity, notices
from reflectd.system.errors import ReflectdError
from reflectd.text import display, prompts
from reflectd.text.redact import redact

_MOST_LEARNINGS = 5


class Did(StrEnum):
    """The values are stored, as the keys of a job's and a notice's counts."""

    WROTE = "Wrote"
    REPLACED = "Replaced"
    PROPOSED = "Proposed"
    REFUSED = "Refused"
    RECURRED = "Corrected again"
    PLANTED = "Planted"
    LEARNED = "Learned"


class Effect(NamedTuple):
    did: Did
    text: str


def record(job: Job, effects: list[Effect]) -> None:
    job.counts = dict(Counter(effect.did.value for effect in effects))
    job.result = redact("\n".join(f"{did}: {text}" for did, text in effects))


def note_written(job: Job, texts: list[str]) -> None:
    """For the answer of a command whose user has accepted these proposals on the spot."""
    written = {f"{Did.PROPOSED}: {text}": f"{Did.WROTE}: {text}" for text in texts}
    job.result = "\n".join(written.get(line, line) for line in job.result.split("\n"))
    job.counts[Did.WROTE] = len(texts)


def sighting(found: FoundRule, excerpt: Excerpt) -> Recurrence:
    """The evidence is the line that the model cites, never words of its own. It may cite none."""
    said = dict(enumerate(excerpt.said, 1)).get(found.said, "")
    at = dict(enumerate(excerpt.said_at, 1)).get(found.said)
    day = at.astimezone().date() if at else excerpt.day
    return Recurrence(date=day, at=at, session=excerpt.session, evidence=said)


def count_if_known(
    job: Job, rules: Editor, found: FoundRule, seen: Recurrence
) -> list[Effect] | None:
    """None unless a rule or a hand-written instruction says this already."""
    same = rules.find(found.existing.strip()) if found.verdict == "same" else None
    if (rule := same or rules.same(found.text)) is None:
        return None
    before = len(rules.history(rule).recurrences)
    is_correction = found.signal == "correction" and seen.evidence
    check = recur.recur(job.project, rules, rule, seen) if is_correction else None
    effects = [Effect(Did.RECURRED, rule.text)] * (len(rules.history(rule).recurrences) > before)
    return [*effects, Effect(Did.PLANTED, check.title)] if check else effects


def apply(job: Job, excerpt: Excerpt, output: str) -> None:
    answer, settings = findings.parse(output), load_config(job.project)
    origin = Origin(source="extraction", host=job.host, session=excerpt.session)
    effects: list[Effect] = []
    with changes.editing(job.project, settings, Path(job.cwd)) as rules:
        quota = rules.ledger.sessions.setdefault(excerpt.session, Extracted())
        # Corrections are the stronger signal, so they have the first claim on the quota.
        for found in sorted(answer.rules, key=lambda found: found.signal != "correction"):
            seen, has_room = sighting(found, excerpt), quota.rules < settings.rules.max_per_session
            if (counted := count_if_known(job, rules, found, seen)) is not None:
                effects += counted
            elif found.verdict != "same" and (has_room or found.signal == "correction"):
                taken = _take(rules, found, seen, origin, has_room and excerpt.use == "write")
                quota.rules += any(effect.did != Did.REFUSED for effect in taken)
                effects += taken
    learnings = [
        learn.learning(item.title, item.detail)
        for item in answer.learnings[:_MOST_LEARNINGS]
        if item.title.strip()
    ]
    known = [rule.text for rule in rules.everything] + proposals.waiting_texts(job.project)
    kept = learn.keep(job.project, known, learnings, origin)
    record(job, [*effects, *(Effect(Did.LEARNED, seed.title) for seed in kept)])
    job.result = job.result or "Nothing worth keeping."
    if job.background:
        notices.add_up(job.project, Counter(job.counts), partial(_news, file=rules.path.name))


def _take(
    rules: Editor, found: FoundRule, seen: Recurrence, origin: Origin, may_write: bool
) -> list[Effect]:
    try:
        text = gate.admit_from_model(found.text, seen.evidence)
    except gate.Refused as refusal:
        return [Effect(Did.REFUSED, f"{display.line(redact(found.text), 80)} ({refusal})")]
    old = rules.find(found.existing.strip()) if found.verdict == "replaces" else None
    proposal = Seed(
        kind="proposal",
        title=text,
        rationale=prompts.join(recur.evidence([seen]), f"Replaces: {old.text}" if old else ""),
        said=seen.evidence,
        category=rules.category(found.category) or section.GENERAL,
        rule=old.id if old else "",
        origin=origin,
    )
    if offer_rule.was_offered(rules.project, proposal) or rules.was_dropped(
        sameness.identity(text)
    ):
        return []
    # Never written unasked: what cites none of the user's words, what goes against their own line
    # or a rule that is not the project's, and what comes from a worktree that has been removed.
    is_plain = not old or (old.scope == "project" and not old.by_hand and not old.paths)
    if may_write and seen.evidence and is_plain and rules.project.root.is_dir():
        try:
            today = datetime.now().date()
            rule, _ = rules.add(text, proposal.category, today, seen.session, said=seen.evidence)
        except ReflectdError:
            pass  # its file is in a merge conflict, so it waits in the inbox
        else:
            rules.remove([old] if old else [])
            activity.note(rules.project, "correction", seen.session, rule.id)
            return [Effect(Did.WROTE, text), *([Effect(Did.REPLACED, old.text)] if old else [])]
    if (seed := offer_rule.offer(rules.project, proposal)) is None:
        return []
    activity.note(rules.project, "correction", seen.session, seed.id)
    return [Effect(Did.PROPOSED, text)]


def _news(done: Counter[str], file: str) -> str:
    wrote = f"wrote {display.count(done[Did.WROTE], 'rule')} to {file}"
    if done[Did.REPLACED]:
        wrote += f" in place of {done[Did.REPLACED]}"
    phrases = {
        Did.WROTE: f"{wrote} (`reflectd rule undo`)",
        Did.PROPOSED: f"proposed {display.count(done[Did.PROPOSED], 'rule')} (Ctrl-G decides)",
        Did.LEARNED: f"kept {display.count(done[Did.LEARNED], 'learning')} (Ctrl-G archives)",
        Did.PLANTED: "found a rule that keeps being broken (Ctrl-G has the seed)",
    }
    told = [phrase for verb, phrase in phrases.items() if done[verb]]
    return f"extraction {', '.join(told)}" if told else ""
