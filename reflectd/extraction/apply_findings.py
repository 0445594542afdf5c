"""Code, and not the model, decides what becomes of an extractor's answer."""

from collections import Counter
from datetime import date
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import NamedTuple

from reflectd.config.loading import load_config
from reflectd.corrections import offer
from reflectd.corrections import storage as proposals
from reflectd.corrections.match import Known
from reflectd.corrections.record import Proposal
from reflectd.extraction import findings
from reflectd.extraction.findings import Findings, FoundRule, FoundTheme
from reflectd.jobs.record import Excerpt, Job
from reflectd.learnings import learn
from reflectd.rules import changes, gate, headings, recur
from reflectd.rules.changes import Editor
from reflectd.rules.ledger import Extracted, Recurrence
from reflectd.rules.rule import Rule
from reflectd.seeds.record import Origin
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


def sighting(number: int, excerpt: Excerpt) -> Recurrence:
    """The evidence is the line that the model cites, never words of its own. It may cite none."""
    said = excerpt.said[number - 1] if 0 < number <= len(excerpt.said) else ""
    at = excerpt.said_at[number - 1] if 0 < number <= len(excerpt.said_at) else None
    day = at.astimezone().date() if at else excerpt.day
    return Recurrence(date=day, at=at, session=excerpt.session, evidence=said)


def rule_that_says(known: Known, found: FoundRule | FoundTheme) -> Rule | None:
    """It may be a hand-written instruction."""
    named = known.rules.find(found.existing.strip()) if found.verdict == "same" else None
    return named or known.match(found.text).rule


def count(rules: Editor, rule: Rule, seen: Recurrence) -> list[Effect]:
    before = len(rules.history(rule).recurrences)
    check = recur.recur(rules.project, rules, rule, seen)
    effects = []
    if len(rules.history(rule).recurrences) > before:
        effects.append(Effect(Did.RECURRED, rule.text))
    if check:
        effects.append(Effect(Did.PLANTED, check.title))
    return effects


def apply(job: Job, excerpt: Excerpt, output: str) -> None:
    answer = findings.parse(output, Findings)
    origin = Origin(source="extraction", host=job.host, session=excerpt.session)
    with changes.editing(
        job.project, load_config(job.project), Path(job.cwd), judges_the_past=True
    ) as rules:
        effects = _take_rules(rules, answer.rules, excerpt, origin)
    learnings = [
        learn.learning(item.title, item.detail)
        for item in answer.learnings[:_MOST_LEARNINGS]
        if item.title.strip()
    ]
    told = [rule.text for rule in rules.everything] + proposals.waiting_texts(job.project)
    kept = learn.keep(job.project, told, learnings, origin)
    record(job, [*effects, *(Effect(Did.LEARNED, seed.title) for seed in kept)])
    job.result = job.result or "Nothing worth keeping."
    if job.background:
        notices.add_up(job.project, Counter(job.counts), partial(_news, file=rules.path.name))


def _take_rules(
    rules: Editor, finds: list[FoundRule], excerpt: Excerpt, origin: Origin
) -> list[Effect]:
    known = Known(rules)
    quota = rules.ledger.sessions.setdefault(excerpt.session, Extracted())
    effects = []
    # Corrections are the stronger signal, so they have the first claim on the quota.
    for found in sorted(finds, key=lambda found: found.signal != "correction"):
        seen = sighting(found.said, excerpt)
        has_room = quota.rules < rules.config.rules.max_per_session
        if rule := rule_that_says(known, found):
            if found.signal == "correction" and seen.evidence:
                effects += count(rules, rule, seen)
        elif found.verdict != "same" and (has_room or found.signal == "correction"):
            taken = _take(rules, known, found, seen, origin, has_room and excerpt.use == "write")
            if any(effect.did != Did.REFUSED for effect in taken):
                quota.rules += 1
            effects += taken
    return effects


def _take(
    rules: Editor, known: Known, found: FoundRule, seen: Recurrence, origin: Origin, may_write: bool
) -> list[Effect]:
    try:
        text = gate.admit_from_model(found.text, seen.evidence)
    except gate.Refused as refusal:
        return [Effect(Did.REFUSED, f"{display.line(redact(found.text), 80)} ({refusal})")]
    is_new = known.match(text, seen.session, seen.evidence).verdict == "new"
    if not is_new or known.was_caught_live(text, seen.session, seen.evidence):
        return []
    old = rules.find(found.existing.strip()) if found.verdict == "replaces" else None
    proposal = Proposal(
        title=text,
        rationale=prompts.join(recur.evidence([seen]), f"Replaces: {old.text}" if old else ""),
        said=seen.evidence,
        category=rules.category(found.category) or headings.fitting(rules, text),
        rule=old.id if old else "",
        origin=origin,
    )
    proposal.take_scope_of(old)
    may_write = may_write and _is_plain(rules, proposal, old)
    if may_write and (written := _write(rules, proposal, old)):
        return written
    waiting = offer.offer(known, proposal)
    if waiting is None:
        return []
    activity.note(rules.project, "correction", seen.session, waiting.id)
    return [Effect(Did.PROPOSED, text)]


def _is_plain(rules: Editor, proposal: Proposal, old: Rule | None) -> bool:
    """Whether it may be written unasked.

    Not if it cites none of the user's words, comes from a worktree that has been removed, or goes
    against their own line or a rule that is not simply the project's.
    """
    if not proposal.said or not rules.project.root.is_dir():
        return False
    return old is None or (old.scope == "project" and not old.by_hand and not old.paths)


def _write(rules: Editor, proposal: Proposal, old: Rule | None) -> list[Effect]:
    session = proposal.origin.session
    try:
        rule, _ = rules.add(
            proposal.title, proposal.category, date.today(), session, said=proposal.said
        )
    except ReflectdError:
        return []  # its file is in a merge conflict, so it waits in the inbox
    effects = [Effect(Did.WROTE, proposal.title)]
    if old:
        rules.remove([old])
        effects.append(Effect(Did.REPLACED, old.text))
    activity.note(rules.project, "correction", session, rule.id)
    return effects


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
