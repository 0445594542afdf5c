"""A small model reads a session for corrections, and code decides what becomes of its answer."""

from collections import Counter
from collections.abc import Sequence
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import Literal

from reflectd.actions import learn, remember
from reflectd.actions.context import Context
from reflectd.config.loading import load_config
from reflectd.hosts import transcripts
from reflectd.jobs.record import Excerpt, Input, Job
from reflectd.rules import book, digest, findings, gate, ledger, sameness, section
from reflectd.rules.book import Book
from reflectd.rules.findings import Findings, FoundRule
from reflectd.rules.ledger import Extracted, Ledger, Recurrence
from reflectd.seeds import cards, inbox
from reflectd.seeds.record import Origin, Seed
from reflectd.store import notices
from reflectd.text import display, prompts
from reflectd.text.redact import redact

Use = Literal["propose", "write", "scan"]
KNOWN_CHARACTERS = 20_000
_MOST_LEARNINGS = 5


def prepare(
    context: Context,
    path: Path,
    use: Use,
    *,
    session: str = "",
    offset: int = 0,
    since: datetime | None = None,
    focus: str = "",
    also_known: Sequence[tuple[str, str]] = (),
) -> tuple[Job, Input] | None:
    """None where the user typed nothing after `offset`."""
    reader = transcripts.reader(path, offset, since=since)
    told = digest.of(reader)
    if not told.said:
        return None
    settings, session = context.config.rules, session or path.stem
    day = (told.last or datetime.fromtimestamp(path.stat().st_mtime, UTC)).astimezone().date()
    job = context.new_job(
        agent="extractor",
        title=f"Session {display.line(session)[:8]}",
        model=settings.model,
        backend=settings.backend,
        stretch=Excerpt(session=session, end=reader.offset, day=day, said=told.said, use=use),
    )
    rules = book.read(context.project, context.config)
    message = prompts.join(
        prompts.render(
            "prompts/extract",
            categories=redact(", ".join(section.categories(rules.text))),
            known=_known(context, rules, also_known),
            digest=told.text,
        ),
        prompts.render("prompts/extract-focus", focus=redact(focus)) if focus else "",
    )
    brief = prompts.render("agents/extractor", most=settings.max_per_session)
    return job, Input(brief=brief, message=message, output_schema=Findings.model_json_schema())


def _known(context: Context, rules: Book, also: Sequence[tuple[str, str]]) -> str:
    """The rules, and whatever else the model should not bring up as new."""
    known = {rule.id: rule.text for rule in rules.rules}
    inbox = cards.read(context.project)
    others = [
        *also,
        *((rule_id, history.text) for rule_id, history in reversed(rules.ledger.history.items())),
        *((sameness.identity(c.title), c.title) for c in inbox if c.kind == "proposal"),
        *((c.id, c.title) for c in inbox if c.kind == "learning" and not c.archived),
    ]
    for other_id, text in others:
        known.setdefault(other_id, text)
    lines = [f"{known_id}: {redact(text)}" for known_id, text in known.items()]
    return "\n".join(display.bullets(lines, KNOWN_CHARACTERS))


def mark_read(job: Job) -> None:
    """Background extraction goes on from here, so that no stretch is paid for twice."""
    if job.stretch:
        with Ledger.editing(ledger.path_of(job.project)) as known:
            known.sessions.setdefault(job.stretch.session, Extracted()).offset = job.stretch.end


def sighting(found: FoundRule, stretch: Excerpt) -> Recurrence:
    """The evidence is the line that the model cites, never words of its own. It may cite none."""
    said = stretch.said[found.said - 1] if 1 <= found.said <= len(stretch.said) else ""
    return Recurrence(date=stretch.day, session=stretch.session, evidence=said)


def count_if_known(job: Job, rules: Book, found: FoundRule, seen: Recurrence) -> list[str] | None:
    """None unless the file has this rule already."""
    same = rules.find(found.existing.strip()) if found.verdict == "same" else None
    rule = same or rules.find(sameness.identity(found.text))
    if rule is None:
        return None
    before = len(rules.history(rule).recurrences)
    is_correction = found.signal == "correction" and seen.evidence
    check = remember.recur(job.project, rules, rule, seen) if is_correction else None
    lines = [f"Corrected again: {rule.text}"] * (len(rules.history(rule).recurrences) > before)
    return [*lines, f"Planted: {check.title}"] if check else lines


def finish(job: Job, stretch: Excerpt, output: str) -> None:
    answer, settings = findings.parse(output), load_config(job.project)
    origin = Origin(source="extraction", session=stretch.session)
    lines: list[str] = []
    with book.editing(job.project, settings) as rules:
        quota = rules.ledger.sessions.setdefault(stretch.session, Extracted())
        quota.offset = max(quota.offset, stretch.end)
        # Corrections are the stronger signal, so they have the first claim on the quota.
        for found in sorted(answer.rules, key=lambda found: found.signal != "correction"):
            seen = sighting(found, stretch)
            if (counted := count_if_known(job, rules, found, seen)) is not None:
                lines += counted
            elif quota.rules < settings.rules.max_per_session:
                try:
                    taken = _take(job, stretch, rules, found, seen)
                except gate.Refused as refusal:
                    lines.append(f"Refused: {display.line(redact(found.text), 80)} ({refusal})")
                else:
                    quota.rules += bool(taken)
                    lines += taken
    for item in answer.learnings[:_MOST_LEARNINGS]:
        if item.title.strip():
            learning = learn.learning(item.title, item.detail).model_copy(update={"origin": origin})
            seed, is_new = inbox.plant(job.project, learning)
            lines += [f"Learned: {seed.title}"] * is_new
    job.result = redact("\n".join(lines)) or "Nothing worth keeping."
    if job.background:
        done = Counter(line.partition(":")[0] for line in lines)
        notices.add_up(job.project, done, partial(_news, file=rules.path.name))


def _take(job: Job, stretch: Excerpt, rules: Book, found: FoundRule, seen: Recurrence) -> list[str]:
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
        origin=Origin(source="extraction", session=stretch.session),
    )
    was_offered = inbox.path_of(job.project, inbox.cleaned(proposal).id).exists()
    if was_offered or (rules.was_removed(sameness.identity(text)) and not elsewhere):
        return []
    old = rules.find(found.existing.strip()) if found.verdict == "replaces" else None
    # A rule that cites none of the user's words is never written unasked. Nor is one that a merge
    # may bring, or one whose worktree has been removed.
    if stretch.use == "write" and seen.evidence and not elsewhere and job.project.root.is_dir():
        rules.add(text, proposal.category, datetime.now().date(), stretch.session)
        rules.remove([old] if old else [])
        return [f"Wrote: {text}", *([f"Replaced: {old.text}"] if old else [])]
    if old:
        proposal.rule, proposal.rationale = old.id, f"{proposal.rationale}\n\nReplaces: {old.text}"
    inbox.plant(job.project, proposal)
    return [f"Proposed: {text}"]


def _news(done: Counter[str], file: str) -> str:
    wrote = f"wrote {display.count(done['Wrote'], 'rule')} to {file}"
    if done["Replaced"]:
        wrote += f" in place of {done['Replaced']}"
    phrases = {
        "Wrote": f"{wrote} (`reflectd rule undo`)",
        "Proposed": f"proposed {display.count(done['Proposed'], 'rule')} (Ctrl-G decides)",
        "Learned": f"kept {display.count(done['Learned'], 'learning')} (Ctrl-G archives)",
        "Planted": "found a rule that keeps being broken (Ctrl-G has the seed)",
    }
    told = [phrase for verb, phrase in phrases.items() if done[verb]]
    return f"extraction {', '.join(told)}" if told else ""
