"""Noticing that a rule is there and does not work."""

import re
from datetime import date

from reflectd.rules import line_times
from reflectd.rules.changes import Editor
from reflectd.rules.ledger import Recurrence
from reflectd.rules.rule import Rule
from reflectd.seeds import storage
from reflectd.seeds.record import Origin, Seed, identity
from reflectd.store.projects import Project
from reflectd.text import display, prompts

RECURRENCES_FOR_A_CHECK = 2


def recur(project: Project, rules: Editor, rule: Rule, recurrence: Recurrence) -> Seed | None:
    """Counts at most one a session. At the second, plants the one seed that leads to a check."""
    history = rules.history(rule)
    counted = (history.session, *(each.session for each in history.recurrences))
    if recurrence.session in counted or _came_before(recurrence, rule, rules):
        return None
    history = rules.stand_by(rule)
    history.recurrences.append(recurrence)
    if history.check_proposed or len(history.recurrences) < RECURRENCES_FOR_A_CHECK:
        return None
    told = prompts.render(
        "prompts/check-seed", id=rule.id, rule=rule.text, evidence=evidence(history.recurrences)
    )
    title, artifact, rationale = _parts(told)
    seed = Seed(
        id=identity("check", rule.id),
        title=display.line(title, 300),
        rationale=rationale,
        lens="process",
        artifact=artifact,
        rule=rule.id,
        lasting=True,
        origin=Origin(source="recurrence", session=recurrence.session),
    )
    history.check_proposed = True
    return storage.plant(project, seed)[0]


def _parts(told: str) -> list[str]:
    """The user's own version of the prompt may lack the first two lines."""
    if told.count("\n") < 2:
        return [told, "", ""]
    return told.split("\n", 2)


def evidence(recurrences: list[Recurrence]) -> str:
    lines = []
    for each in recurrences:
        line = f"- {each.date}, session {each.session}"
        if each.evidence:
            line += f": “{each.evidence}”"
        lines.append(line)
    return "\n".join(lines)


def without_quotes(text: str) -> str:
    """For a text that has `evidence` in it."""
    return re.sub(r"(?m)^(- \d{4}-\d\d-\d\d, session \S*): “.*”", r"\1", text)


def _came_before(correction: Recurrence, rule: Rule, rules: Editor) -> bool:
    """An agent cannot have broken a rule that was not yet written."""
    if rule.by_hand:
        born = line_times.written_at(rule.file, rule.line, rules.authored)
    elif added := rules.history(rule).added:
        born = added
    else:
        return _is_before(correction.date, rule.date)
    if correction.at:
        return correction.at < born
    return correction.date < born.astimezone().date()


def _is_before(day: date, written: str) -> bool:
    try:
        return day < date.fromisoformat(written)
    except ValueError:  # no date, or one that was mistyped by hand
        return False
