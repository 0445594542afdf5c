"""The rules in a report: kept, recurring, and left behind by the code."""

import fnmatch
import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import date

from reflectd.config.loading import load_config
from reflectd.report.record import Report, RuleCount
from reflectd.rules import describe, ruleset
from reflectd.rules.rule import Rule
from reflectd.rules.ruleset import RuleSet
from reflectd.store.projects import Project
from reflectd.system import git
from reflectd.text import named_paths


def count(
    report: Report, project: Project, enforced: dict[tuple[str, str], str], sessions: int
) -> RuleSet:
    """`enforced` has the rule's id for each check that is on."""
    rules = ruleset.peek(project, load_config(), None)
    rules.require_readable()
    checks = defaultdict[str, list[tuple[str, str]]](list)
    for key, rule_id in enforced.items():
        if rule := rules.find(rule_id):
            checks[rule.id].append(key)
    own = [rule for rule in rules.everything if rule.scope != "user" and not rule.is_away]
    gone = dict(zip(own, _missing_files(project, own), strict=True))
    for rule in rules.everything:
        history = rules.history(rule)
        owner = "" if rule.scope == "user" else project.id
        if not rule.by_hand and not rule.paths and rule.scope != "private":
            report.characters["rules"] += (len(rule.text) + len(rule.date)) * sessions
        if known := report.rules.get((owner, rule.id)):
            known.checks = list(dict.fromkeys([*known.checks, *checks[rule.id]]))
            continue
        with suppress(ValueError):  # no date, or one mistyped by hand
            report.series["kept"].add(date.fromisoformat(rule.date))
        report.counts["by_hand" if rule.by_hand else "in_force"] += 1
        report.rules[owner, rule.id] = RuleCount(
            rule.id,
            rule.text,
            project.root.name if owner else "",
            sum(report.series["recurrences"].add(one.date) for one in history.recurrences),
            len(history.recurrences),
            checks[rule.id],
            gone.get(rule, []),
            describe.place(rules, rule) if rule.by_hand else "",
        )
    return rules


def _missing_files(project: Project, rules: list[Rule]) -> list[list[str]]:
    """The paths that each rule names, and its globs if not one file matches them."""
    if not project.root.is_dir():
        return [[] for _ in rules]
    missing = named_paths.missing_in_each([rule.text for rule in rules], project.root)
    if any(rule.paths for rule in rules) and (project.root / ".git").exists():
        listed = git.files(project.root)
        for rule, paths in zip(rules, missing, strict=True):
            if rule.paths and not any(map(_may_match(rule.paths), listed)):
                paths += rule.paths
    return missing


def _may_match(globs: Iterable[str]) -> Callable[[str], object]:
    """Errs towards a match, for the advice is to forget the rule."""
    loose = (
        re.sub(r"\{[^{}]*\}|\[[^][]*\]|\*\*/", "*", g.removeprefix("./").strip("/")) for g in globs
    )
    return re.compile("|".join(fnmatch.translate(f"*{glob}*") for glob in loose)).match
