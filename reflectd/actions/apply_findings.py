"""Code, and not the model, decides what becomes of an extractor's answer."""

from collections import Counter
from datetime import datetime
from enum import StrEnum
from functools import partial
from typing import NamedTuple

from reflectd.actions import learn, remember
from reflectd.config.loading import load_config
from reflectd.jobs.record import Excerpt, Job
from reflectd.rules import book, findings, gate, sameness, section
from reflectd.rules.book import Book
from reflectd.rules.findings import FoundRule
from reflectd.rules.ledger import Extracted, Recurrence
from reflectd.seeds import inbox
from reflectd.seeds.record import Origin, Seed
from reflectd.store import notices
from reflectd.text import display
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


def sighting(found: FoundRule, excerpt: Excerpt) -> Recurrence:
    """The evidence is the line that the model cites, never words of its own. It may cite none."""
    said = excerpt.said[found.said - 1] if 1 <= found.said <= len(excerpt.said) else ""
    return Recurrence(date=excerpt.day, session=excerpt.session, evidence=said)


def count_if_known(
    job: Job, rules: Book, found: FoundRule, seen: Recurrence
) -> list[Effect] | None:
    """None unless the file has this rule already."""
    same = rules.find(found.existing.strip()) if found.verdict == "same" else None
    rule = same or rules.find(sameness.identity(found.text))
    if rule is None:
        return None
    before = len(rules.history(rule).recurrences)
    is_correction = found.signal == "correction" and seen.evidence
    check = remember.recur(job.project, rules, rule, seen) if is_correction else None
    effects = [Effect(Did.RECURRED, rule.text)] * (len(rules.history(rule).recurrences) > before)
    return [*effects, Effect(Did.PLANTED, check.title)] if check else effects


def apply(job: Job, excerpt: Excerpt, output: str) -> None:
    answer, settings = findings.parse(output), load_config(job.project)
    origin = Origin(source="extraction", session=excerpt.session)
    effects: list[Effect] = []
    with book.editing(job.project, settings) as rules:
        quota = rules.ledger.sessions.setdefault(excerpt.session, Extracted())
        # Corrections are the stronger signal, so they have the first claim on the quota.
        for found in sorted(answer.rules, key=lambda found: found.signal != "correction"):
            seen = sighting(found, excerpt)
            if (counted := count_if_known(job, rules, found, seen)) is not None:
                effects += counted
            elif quota.rules < settings.rules.max_per_session:
                try:
                    taken = _take(job, excerpt, rules, found, seen)
                except gate.Refused as refusal:
                    text = display.line(redact(found.text), 80)
                    effects.append(Effect(Did.REFUSED, f"{text} ({refusal})"))
                else:
                    quota.rules += bool(taken)
                    effects += taken
    for item in answer.learnings[:_MOST_LEARNINGS]:
        if item.title.strip():
            learning = learn.learning(item.title, item.detail).model_copy(update={"origin": origin})
            seed, is_new = inbox.plant(job.project, learning)
            effects += [Effect(Did.LEARNED, seed.title)] * is_new
    record(job, effects)
    job.result = job.result or "Nothing worth keeping."
    if job.background:
        notices.add_up(job.project, Counter(job.counts), partial(_news, file=rules.path.name))


def _take(
    job: Job, excerpt: Excerpt, rules: Book, found: FoundRule, seen: Recurrence
) -> list[Effect]:
    is_same = found.verdict == "same"
    elsewhere = rules.on_another_branch(
        found.existing.strip() if is_same else sameness.identity(found.text)
    )
    if is_same and not elsewhere:
        return []
    text = gate.admit(elsewhere.text if elsewhere else found.text)
    proposal = Seed(
        kind="proposal",
        title=text,
        rationale=remember.evidence([seen]),
        category=section.known_category(rules.text, found.category) or section.GENERAL,
        origin=Origin(source="extraction", session=excerpt.session),
    )
    was_offered = inbox.path_of(job.project, inbox.cleaned(proposal).id).exists()
    if was_offered or (rules.was_removed(sameness.identity(text)) and not elsewhere):
        return []
    old = rules.find(found.existing.strip()) if found.verdict == "replaces" else None
    # A rule that cites none of the user's words is never written unasked. Nor is one that a merge
    # may bring, or one whose worktree has been removed.
    if excerpt.use == "write" and seen.evidence and not elsewhere and job.project.root.is_dir():
        rules.add(text, proposal.category, datetime.now().date(), excerpt.session)
        rules.remove([old] if old else [])
        return [Effect(Did.WROTE, text), *([Effect(Did.REPLACED, old.text)] if old else [])]
    if old:
        proposal.rule, proposal.rationale = old.id, f"{proposal.rationale}\n\nReplaces: {old.text}"
    inbox.plant(job.project, proposal)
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
