"""Adding a rule, and noticing when one that is there does not work."""

from datetime import date
from typing import NamedTuple

from reflectd.actions import archive
from reflectd.actions.context import Context
from reflectd.rules import book, sameness
from reflectd.rules.book import Book
from reflectd.rules.ledger import Recurrence
from reflectd.rules.section import Rule
from reflectd.seeds import inbox
from reflectd.seeds.record import Origin, Seed, identity
from reflectd.store.projects import Project
from reflectd.system.errors import ReflectdError
from reflectd.text import display, prompts
from reflectd.text.redact import redact

RECURRENCES_FOR_A_CHECK = 2


class Remembered(NamedTuple):
    rule: Rule
    is_new: bool
    recurrences: int
    replaced: Rule | None = None
    near: tuple[Rule, ...] = ()
    check: Seed | None = None


def add(
    context: Context, text: str, category: str = "", replace: str = "", session: str = ""
) -> Remembered:
    session = session or _session(context)
    with book.editing(context.project, context.config) as rules:
        old = rules.get(replace) if replace else None
        if old and old.text != text and old.id == sameness.identity(text):
            rules.remove([old])  # a new spelling keeps the id, and so the recurrences
        rule, is_new = rules.add(
            text, category or (old.category if old else ""), date.today(), session
        )
        check = None
        if old and old.id != rule.id:
            rules.remove([old])
        elif not is_new:
            old = None
            check = recur(
                context.project, rules, rule, Recurrence(date=date.today(), session=session)
            )
        others = [other for other in rules.rules if other.id != rule.id]
        near = tuple(
            other for other in others if is_new and sameness.is_near(other.text, rule.text)
        )
        return Remembered(rule, is_new, len(rules.history(rule).recurrences), old, near, check)


def again(context: Context, rule_id: str, evidence: str) -> Remembered:
    """The user has had to make this correction once more, in other words."""
    with book.editing(context.project, context.config) as rules:
        rule = rules.get(rule_id)
        said = display.line(redact(evidence), 300)
        recurrence = Recurrence(date=date.today(), session=_session(context), evidence=said)
        check = recur(context.project, rules, rule, recurrence)
        return Remembered(rule, False, len(rules.history(rule).recurrences), check=check)


def _session(context: Context) -> str:
    return context.caller.session or f"shell-{date.today()}"


def recur(project: Project, rules: Book, rule: Rule, recurrence: Recurrence) -> Seed | None:
    """Records the recurrence. At the second, plants the one seed that proposes a check."""
    history = rules.history(rule)
    if not rules.recur(rule, recurrence) or history.check_proposed:
        return None
    if len(history.recurrences) < RECURRENCES_FOR_A_CHECK:
        return None
    told = prompts.render(
        "prompts/check-seed", rule=rule.text, evidence=evidence(history.recurrences)
    )
    title, artifact, rationale = told.split("\n", 2) if told.count("\n") > 1 else (told, "", "")
    seed = Seed(
        id=identity("check", rule.id),
        title=display.line(title, 300),
        rationale=rationale,
        lens="process",
        artifact=artifact,
        rule=rule.id,
        origin=Origin(source="recurrence", session=recurrence.session),
    )
    history.check_proposed = True
    return inbox.plant(project, seed)[0]


def evidence(recurrences: list[Recurrence]) -> str:
    return "\n".join(
        f"- {each.date}, session {each.session}" + (f": “{each.evidence}”" if each.evidence else "")
        for each in recurrences
    )


def accept(context: Context, proposal: Seed, text: str = "") -> Remembered:
    """Writes a proposal's rule, as it stands or as the user reworded it."""
    if proposal.kind != "proposal":
        raise ReflectdError(
            f"seed {proposal.id} is no proposal; write a rule with `reflectd rule add`"
        )
    old = book.read(context.project, context.config).find(proposal.rule)
    replace = old.id if old else ""
    done = add(context, text or proposal.title, proposal.category, replace, proposal.origin.session)
    archive.archive(context, proposal.id, f"Accepted as rule {done.rule.id}")
    return done


def forget(context: Context, rule_id: str) -> Rule:
    with book.editing(context.project, context.config) as rules:
        rule = rules.get(rule_id)
        rules.remove([rule])
    return rule
