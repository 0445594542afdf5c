"""What a project has before the user has kept anything in it, and the one step to take."""

from collections import Counter
from datetime import date
from pathlib import Path
from typing import Any, NamedTuple

from reflectd.checks import catalog
from reflectd.checks.catalog import Check
from reflectd.corrections import storage as proposals
from reflectd.extraction import bookmarks
from reflectd.hosts import setup, transcripts
from reflectd.report.record import Step
from reflectd.rules.ruleset import RuleSet
from reflectd.text import display


class FirstDay(NamedTuple):
    sessions: int
    since: date | None
    step: Step | None

    @property
    def history(self) -> dict[str, Any]:
        return {"sessions": self.sessions, "since": self.since}


def by_hand(rules: RuleSet) -> dict[str, int]:
    """How many instructions each file has."""
    return dict(Counter(rules.shown(rule.file) for rule in rules.instructions))


def of(rules: RuleSet) -> FirstDay | None:
    """None once the user has kept a rule here, or switched a check on. It calls no model."""
    checks = [check for check in catalog.listed(rules.project) if check.scope != "user"]
    has_kept = any(history.accepted for history in rules.ledger.history.values())
    if has_kept or any(check.on for check in checks):
        return None
    days = sorted(filter(None, map(_began, transcripts.of_project(rules.project))))
    return FirstDay(len(days), next(iter(days), None), _step(rules, checks, len(days)))


def instructions_in_words(files: dict[str, int]) -> str:
    names = " and ".join(files) if len(files) <= 2 else display.count(len(files), "file")
    return f"{sum(files.values()):,} written by hand, in {names}"


def history_in_words(history: dict[str, Any]) -> str:
    if not history["sessions"]:
        return "no past sessions"
    return f"{display.count(history['sessions'], 'past session')}, since {history['since']}"


def _began(path: Path) -> date | None:
    """None for a session in which nobody typed."""
    if transcripts.why_unreadable(path):
        return None
    prompt = next((entry for entry in transcripts.reader(path) if entry.kind == "prompt"), None)
    if prompt is None:
        return None
    return prompt.at.astimezone().date() if prompt.at else date.fromtimestamp(path.stat().st_mtime)


def _step(rules: RuleSet, checks: list[Check], sessions: int) -> Step | None:
    if waiting := proposals.waiting(rules.project):
        return Step.for_proposals(len(waiting))
    if undecided := [check.id for check in checks if check.awaits_a_yes]:
        return Step.for_checks(rules.project.root.name, undecided)
    own = [rule for rule in rules.everything if rule.scope != "user"]
    past = display.count(sessions, "past session")
    if own and not checks:
        instructions = display.count(len(own), "instruction")
        why = f"Turn your {instructions} into checks" + (f", tried on {past}" if sessions else "")
        where = "" if setup.installed() else "reflectd install, and then in a session: "
        return Step("first_checks", "", "", why, where + setup.invocation("enforce"))
    if sessions and not bookmarks.load(rules.project).scanned:
        why = f"Find what you keep asking for in {past}; it states the cost first"
        return Step("first_scan", "", "", why, "reflectd rule scan")
    return None
