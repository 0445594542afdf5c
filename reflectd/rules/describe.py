"""What the user is told of a rule, in the same words by the commands, the menu and the skills."""

import shlex
from collections.abc import Sequence
from pathlib import Path

from reflectd.hosts.setup import invocation
from reflectd.rules import hazards, other_projects, reach, sameness
from reflectd.rules.adding import Remembered
from reflectd.rules.rule import Rule
from reflectd.rules.ruleset import RuleSet
from reflectd.system import git
from reflectd.text import display, named_paths

_HOLDS = {
    "project": "",
    "private": "It is yours alone, in every worktree of this project.",
    "user": "It holds in all your projects.",
}


def remembered(done: Remembered, about_checks: list[str]) -> list[str]:
    lines = [*_outcome(done), *delivery(done.rules, done.rule), *_about_the_replaced(done)]
    lines += about_checks
    if done.asked and not done.rule.by_hand:
        lines.append(f"To move it: {_move_command(done.rule, done.asked)}")
    lines += _about_the_similar(done)
    if done.check:
        enforce = f"{invocation('enforce')} {done.rule.id}"
        lines.append(f"Seed {done.check.id} proposes a check for it: {enforce}")
    return lines


def _outcome(done: Remembered) -> list[str]:
    rule = done.rule
    if done.is_new:
        added = f"Added {rule.id} to {done.rules.shown(rule.file)}, under {rule.category}."
        return [added, *_about_the_file(done.rules, rule)]
    known = f"Already a rule ({rule.id}) in {place(done.rules, rule)}"
    if done.recurrences:
        known += f", corrected again in {display.count(done.recurrences, 'session')}"
    return [f"{known}."]


def _about_the_replaced(done: Remembered) -> list[str]:
    if not done.replaced:
        return []
    if not done.replaced.by_hand:
        return [f"It replaces: {done.replaced.text}"]
    return [
        f"Your own line in {place(done.rules, done.replaced)} still says otherwise:",
        f"  {done.replaced.text}",
        "reflectd never edits such a line, so change or remove it yourself.",
    ]


def _move_command(rule: Rule, asked: Rule) -> str:
    globs = asked.paths
    if rule.paths and not globs:
        globs = ("**",)
    paths = "".join(f" --path {shlex.quote(glob)}" for glob in globs)
    return f"reflectd rule move {rule.id} --scope {asked.scope}{paths}"


def _about_the_similar(done: Remembered) -> list[str]:
    lines = []
    for near in done.near:
        if near.by_hand:
            where = place(done.rules, near)
            lines.append(f"Similar to your own line {near.id} ({where}): {near.text}")
        else:
            lines.append(f"Similar to {near.id}: {near.text}")
            lines.append(f"  To keep only the new one, run this again with --replace {near.id}")
    if done.also_in:
        move = f"reflectd rule move {done.rule.id} --scope user"
        lines.append(f"You have much the same rule in {', '.join(done.also_in)}.")
        lines.append(f"  To have it in all projects: {move}")
    return lines


def moved(rules: RuleSet, rule: Rule, about_checks: list[str]) -> list[str]:
    lines = [f"{rule.id} is now in {rules.shown(rule.file)}.", *delivery(rules, rule)]
    lines += about_checks
    if rule.scope == "user" and (others := other_projects.with_rule(rule, rules.project)):
        lines.append(f"The copy in {', '.join(others)} was left alone, since a team may need it.")
        lines.append("  To forget it, see `reflectd rule list` there.")
    return lines


def forgotten(rules: RuleSet, rule: Rule) -> list[str]:
    lines = [f"Removed from {rules.shown(rule.file)}: {rule.text}"]
    if rule.is_orphan:
        lines = [f"No longer sent: {rule.text}", "If a branch has it, a merge will bring it back."]
    if left := rules.find(rule.id):
        lines.append(f"It also stands in {place(rules, left)}.")
    return [*lines, "`reflectd rule undo` brings it back."]


def place(rules: RuleSet, rule: Rule) -> str:
    if rule.by_hand:
        return f"{rules.shown(rule.file)}, line {rule.line}"
    return rules.shown(rule.file)


def delivery(rules: RuleSet, rule: Rule) -> list[str]:
    """Nothing for a project's rule that every host loads from its file."""
    lines = [] if rule.by_hand else [_HOLDS[rule.scope]]
    if rule.paths:
        lines.append(f"It applies to {', '.join(rule.paths)}.")
    for way in reach.ways_of(rules, rule):
        if way.way == "none":
            lines.append(f"⚠ {way.host.title} does not get it: {way.why}.")
        elif way.way == "note" and way.cause != "private":
            lines.append(f"{way.host.title} gets it in the start note, because {way.why}.")
    return [line for line in lines if line]


def heading(rules: RuleSet, rule: Rule) -> str:
    """What it shares with its neighbours in a list."""
    about = [str(rule.scope)]
    ways = reach.ways_of(rules, rule)
    if rule.paths:
        about.append(f"for {', '.join(rule.paths)}")
    if rule.by_hand:
        about.append("written by hand")
        about += [f"not sent to {way.host.title}" for way in ways if way.way == "none"]
    if rule.is_away:
        about.append("from another branch or worktree" if rule.is_orphan else "not merged here yet")
    if rule.scope != "private" and not (rule.is_away or rule.by_hand):
        about += [f"{way.host.title} gets it by note" for way in ways if way.way == "note"]
    return f"{rules.shown(rule.file)} ({'; '.join(about)})"


def warnings(rules: RuleSet, listed: Sequence[Rule]) -> list[list[str]]:
    """For each rule, the short remarks that follow it in a list."""
    missing = named_paths.missing_in_each([rule.text for rule in listed], rules.project.root)
    users = {sameness.identity(rule.text) for rule in rules.rules if rule.scope == "user"}
    away = (rule for rule in rules.rules if rule.is_away)
    replaced = {
        sameness.identity(old): rule.id for rule in away for old in rules.superseded_by(rule)
    }
    found = []
    for rule, gone in zip(listed, missing, strict=True):
        remarks = [f"⚠ missing: {', '.join(gone)}"] if gone else []
        spelling = sameness.identity(rule.text)
        if rule.scope != "user" and not rule.by_hand and spelling in users:
            remarks.append(
                f"(also a user rule; to forget this copy: reflectd rule forget {rule.id})"
            )
        if spelling in replaced:
            remarks.append(f"⚠ replaced by {replaced[spelling]}, which is not merged here yet")
        if rules.history(rule).state == "taken":
            remarks.append("⚠ git took it away before it was merged")
        if rules.history(rule).state == "doubted":
            remarks.append("⚠ the default branch may have it in other words")
        if rule.is_orphan:
            remarks.append(f"(to write it here: reflectd rule move {rule.id} --scope project)")
        found.append([*remarks, *_about_its_reach(rules, rule)])
    return found


def _about_its_reach(rules: RuleSet, rule: Rule) -> list[str]:
    if rule.by_hand:
        return []
    remarks = []
    for way in reach.ways_of(rules, rule):
        if way.way == "none":
            remarks.append(f"⚠ not sent to {way.host.title}: {way.why}")
        elif way.cause == "cut":
            remarks.append(f"⚠ {way.host.title} cuts its file off before it; sent by note")
    return remarks


def fields(rules: RuleSet, listed: Sequence[Rule]) -> list[dict[str, object]]:
    """For `--json` and for export."""
    missing = named_paths.missing_in_each([rule.text for rule in listed], rules.project.root)
    found: list[dict[str, object]] = []
    for rule, gone in zip(listed, missing, strict=True):
        history = rules.history(rule)
        ways = reach.ways_of(rules, rule)
        shown = {"date", "session", "evidence"}
        found.append(
            {
                "id": rule.id,
                "category": rule.category,
                "text": rule.text,
                "date": rule.date,
                "recurrences": len(history.recurrences),
                "evidence": [r.model_dump(mode="json", include=shown) for r in history.recurrences],
                "missing_files": gone,
                "scope": rule.scope,
                "file": str(rule.file),
                "paths": list(rule.paths),
                "loads": reach.loads(rules, rule),
                "hosts": {way.host.name: {"by": way.way, "why": way.why} for way in ways},
                "by_hand": rule.by_hand,
                "said": history.said,
            }
        )
    return found


def _about_the_file(rules: RuleSet, rule: Rule) -> list[str]:
    if rule.scope != "project" or rule.file.is_relative_to(rules.project.data):
        return []
    lines = []
    for source in rules.files:
        is_usual = source.path.parent == rules.project.root and not rule.paths
        if (is_usual or source.path == rule.file) and hazards.says_it_is_generated(source.text):
            name = rules.shown(source.path)
            if source.path == rule.file:
                lines.append(f"⚠ {name} says that it is generated, so the rule may be overwritten.")
            else:
                lines.append(f"{name} says that it is generated, so it was left alone.")
    if rule.file.is_relative_to(rules.project.root) and _is_ignored(rule.file):
        lines.append(f"git ignores {rules.shown(rule.file)}, so your team will not get this rule.")
    return lines


def _is_ignored(file: Path) -> bool:
    try:
        return git.is_ignored(file)
    except git.Unanswered:
        return False
