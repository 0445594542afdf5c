"""`reflectd report`."""

from dataclasses import asdict
from typing import Any

import click

from reflectd.cli import common, report_screen
from reflectd.report import advice, counting, diagnose
from reflectd.report.record import Report
from reflectd.sessions import survey
from reflectd.store import activity

_FIRINGS = ("stopped", "held", "reminded")
_OF_RULES = ("in_force", "by_hand", "waiting")


@click.command()
@click.option(
    "--days",
    type=click.IntRange(1, activity.KEPT_DAYS),
    default=30,
    show_default=True,
    help="How far to look back.",
)
@click.option("--all", "everywhere", is_flag=True, help="Every project, not only this one.")
@common.json_option
def report(days: int, everywhere: bool, as_json: bool) -> None:
    """Count what reflectd has caught and cost, and say what to do next."""
    wanted = survey.wanted(everywhere)
    counted = counting.count(wanted, days)
    problems = diagnose.across(wanted)
    uncounted = [f"Not counted: {each}" for each in counted.problems if each not in problems]
    facts = _facts(counted) | {"problems": list(dict.fromkeys([*problems, *counted.problems]))}
    if as_json:
        return common.emit(facts)
    return common.say("\n".join(report_screen.lines(facts, [*problems, *uncounted])))


def _facts(counted: Report) -> dict[str, Any]:
    counts = counted.counts

    def series(name: str, **more: object) -> dict[str, object]:
        weeks = [int(week) for week in counted.series[name].weeks]
        return {"count": sum(weeks), "weeks": weeks, **more}

    rules = sorted(counted.rules.values(), key=lambda rule: -rule.recurrences)
    checks = sorted(counted.checks.values(), key=lambda check: -check.fired)
    recurred = [
        {"id": rule.id, "text": rule.text, "project": rule.project, "count": rule.recurrences}
        for rule in rules
        if rule.recurrences
    ]
    tokens = counted.tokens()
    followed = {key: counts[f"then_{key}"] for key in ("seed", "proposal", "nothing")}
    return {
        "days": counted.days,
        "since": counted.start.date(),
        "projects": counted.projects,
        "sessions": series("sessions"),
        "history": counted.history,
        "corrections": series("corrections", by_extraction=counts["extracted"]),
        "rules_kept": series("kept", **{key: counts[key] for key in _OF_RULES}),
        "recurrences": series("recurrences", rules=recurred),
        "instructions": _instructions(counted),
        "stopped": series("stopped"),
        "asked": series("asked"),
        "held": series("held"),
        "checks": [asdict(check) for check in checks],
        "nudges": series("nudges", followed_by=followed),
        "seeds_planted": series("planted", open=counts["open"]),
        "seeds_acted_on": series("acted_on"),
        "tokens_per_session": {"total": sum(tokens.values()), **tokens},
        "spend": {
            "usd": round(counted.series["spend"].total, 6),
            "weeks": [round(week, 6) for week in counted.series["spend"].weeks],
            "asked_usd": round(counted.spend["asked"], 6),
            "background_usd": round(counted.spend["background"], 6),
        },
        "next": [step._asdict() for step in advice.steps(counted)],
    }


def _instructions(counted: Report) -> list[dict[str, Any]]:
    """Those that were said again, have a check, or name a file that is gone."""
    found: list[dict[str, Any]] = []
    for rule in counted.rules.values():
        if rule.recurrences or rule.checks or rule.missing_files:
            checks = [counted.checks[key] for key in rule.checks]
            names = {"id": rule.id, "text": rule.text, "project": rule.project}
            found.append(
                names
                | {"recurrences": rule.recurrences, "checks": [check.id for check in checks]}
                | {key: sum(getattr(check, key) for check in checks) for key in _FIRINGS}
                | {"missing_files": rule.missing_files}
            )
    return sorted(found, key=lambda one: (-one["recurrences"], -sum(one[k] for k in _FIRINGS)))
