"""What `status` and `doctor` should say about the rules."""

from collections import Counter
from pathlib import Path
from typing import NamedTuple

from reflectd.config.model import Config
from reflectd.rules import hazards, reach, ruleset
from reflectd.rules.ledger import History, Ledger
from reflectd.rules.reach import Reach
from reflectd.rules.rule import Rule
from reflectd.rules.ruleset import RuleSet
from reflectd.store.projects import Project
from reflectd.system.errors import ReflectdError
from reflectd.text import display


class Alarm(NamedTuple):
    line: str
    occasion: int
    """The same line is news again on another."""


def problems(project: Project, config: Config, folder: Path | None = None) -> list[str]:
    try:
        rules = ruleset.read(project, config, folder, strict=False)
    except (ReflectdError, OSError) as error:
        return [str(error)]
    found = []
    try:
        rules.require_readable()
    except ReflectdError as error:
        found.append(str(error))
    for source in rules.files:
        name = rules.shown(source.path)
        if line := hazards.conflict_line(source.text):
            found.append(f"{name}, line {line}: a merge conflict; resolve it")
        elif fragile := _fragile(rules, source.path, source.text):
            found.append(
                f"{_named(fragile)} in a generated part of {name}, and may be overwritten; "
                f"run `reflectd rule move {fragile[0].id} --scope {fragile[0].scope}`"
            )
    return [*found, *unsent(rules), *(alarm.line for alarm in alarms(rules.ledger))]


def alarms(known: Ledger) -> list[Alarm]:
    """For the rules that are sent although the user may no longer want them."""
    found = []
    for rule_id, history in known.history.items():
        if history.state == "taken":
            found.append(Alarm(_taken(rule_id, history), history.takings))
        elif history.state == "doubted":
            found.append(Alarm(_doubted(rule_id, history), 0))
    return found


def _taken(rule_id: str, history: History) -> str:
    return (
        f"git took the rule “{display.line(history.text, 80)}” out of {history.file} before it "
        f"was merged, and it is still sent; to end it, run `reflectd rule forget {rule_id}`"
    )


def _doubted(rule_id: str, history: History) -> str:
    return (
        f"the default branch has a new rule, “{display.line(history.lookalike, 80)}”, of the same "
        f"day as your “{display.line(history.text, 80)}”; if that is yours reworded, run "
        f"`reflectd rule forget {rule_id}`"
    )


def unsent(rules: RuleSet) -> list[str]:
    found = []
    missed: dict[Reach, list[Rule]] = {}
    for rule in rules.rules:
        for way in reach.ways_of(rules, rule):
            if way.obstacle in ("full", "not installed"):
                missed.setdefault(way, []).append(rule)
    for way, each in missed.items():
        told = f"{_named(each)} not sent to {way.host.title}: {way.why}"
        if way.obstacle == "full":
            told += "; forget or shorten some, or move them to a file that loads"
        found.append(told)
    return found


def _fragile(rules: RuleSet, path: Path, text: str) -> list[Rule]:
    mine = [r for r in rules.rules if r.file == path and not r.is_away]
    mine = [rule for rule in mine if rules.history(rule).accepted]
    if not mine or (path != rules.sources.named and hazards.says_it_is_generated(text)):
        return mine
    managed = hazards.managed_lines(text)
    return [rule for rule in mine if rule.line - 1 in managed]


def _named(rules: list[Rule]) -> str:
    if len(rules) == 1:
        return f"rule {rules[0].id} is"
    return f"rule {rules[0].id} and {len(rules) - 1} more are"


def summary(rules: RuleSet) -> list[str]:
    """One line for each host: how the rules get there, and how full its note is."""
    lines = []
    for number, host in enumerate(rules.sources.hosts):
        ways = [reach.ways_of(rules, rule)[number] for rule in rules.rules]
        counts = Counter(way.way for way in ways)
        told = f"{host.title} gets {display.count(counts['file'], 'rule')} from files"
        if counts["note"]:
            used = f"{reach.used(rules, host):,} of {reach.NOTE_CHARACTERS:,} characters"
            told += f" and {counts['note']} in the start note ({used})"
        if cut := sum(way.cause == "cut" for way in ways):
            told += f"; it cuts its instructions off before {display.count(cut, 'rule')}"
        if counts["none"]:
            told += f"; {counts['none']} not sent"
        lines.append(told)
    return lines
