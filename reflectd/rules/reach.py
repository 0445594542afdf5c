"""How each rule gets to each host: in a file that it loads, or in a session's start note."""

from pathlib import Path
from string import Template
from typing import Literal, NamedTuple
from weakref import WeakKeyDictionary

from reflectd import hosts
from reflectd.config import opting_out
from reflectd.hosts import Host
from reflectd.rules import own_file, sameness, section
from reflectd.rules.rule import Rule
from reflectd.rules.ruleset import RuleSet
from reflectd.rules.sources import real
from reflectd.text import display, prompts
from reflectd.text.redact import redact

# Both hosts spoil a note of over 10,000 characters, and the note has other parts.
NOTE_CHARACTERS = 6000
_FRAME_CHARACTERS = 400

Cause = Literal["", "private", "away", "cut", "unloaded"]
Obstacle = Literal["", "full", "not installed", "switched off", "not yours"]


class Reach(NamedTuple):
    host: Host
    cause: Cause = ""
    """Why no file brings it."""
    obstacle: Obstacle = ""
    """Why the note does not either."""

    @property
    def way(self) -> Literal["file", "note", "none"]:
        if self.obstacle:
            return "none"
        return "note" if self.cause else "file"

    @property
    def why(self) -> str:
        cause = {
            "private": "it is kept outside the project",
            "away": "this worktree's file lacks it",
            "cut": "it stands past the point where its file is cut off",
            "unloaded": "its file is not loaded here",
        }
        obstacle = {
            "full": f"the start note is full, at {NOTE_CHARACTERS:,} characters",
            "not installed": "the start note needs `reflectd install`",
            "switched off": "reflectd is switched off here",
        }
        return ", and ".join(filter(None, (cause.get(self.cause), obstacle.get(self.obstacle))))


class Plan(NamedTuple):
    reach: dict[Rule, Reach]
    lines: list[str]


_plans = WeakKeyDictionary[RuleSet, dict[Host, Plan]]()


def ways_of(rules: RuleSet, rule: Rule) -> list[Reach]:
    """For a rule as it is saved: not from inside `changes.editing`."""
    found = []
    for host in rules.sources.hosts:
        reach = plan_for(rules, host).reach.get(rule)
        if reach is None and rule.id in rules.instructions_of(host):
            reach = Reach(host)
        elif reach is None:
            reach = Reach(host, "unloaded", "not yours")
        if reach.way == "note" and host not in rules.sources.installed:
            reach = reach._replace(obstacle="not installed")
        elif reach.way == "note" and opting_out.is_off_everywhere():
            reach = reach._replace(obstacle="switched off")
        found.append(reach)
    return found


def loads(rules: RuleSet, rule: Rule) -> bool:
    ways = [reach.way != "none" for reach in ways_of(rules, rule)]
    return any(ways) if rule.by_hand else all(ways)


def used(rules: RuleSet, host: Host) -> int:
    """Of the note's characters."""
    return _FRAME_CHARACTERS + sum(len(line) + 1 for line in plan_for(rules, host).lines)


def plan_for(rules: RuleSet, host: Host) -> Plan:
    plans = _plans.setdefault(rules, {})
    if host in plans:
        return plans[host]
    sent = _sent(rules, host)
    cut = {real(file.path) for file in rules.sources.loaded(host) if file.is_cut}
    cut_files = {source.path for source in rules.files if real(source.path) in cut}
    plan = Plan({}, [])
    room = NOTE_CHARACTERS - _FRAME_CHARACTERS
    templates: dict[str, Template] = {}
    told: set[tuple[str, tuple[str, ...]]] = set()
    # Private rules have no other way, so they have the first claim on the room.
    for rule in sorted(
        [*rules.rules, *_asked_for(rules, host)], key=lambda rule: rule.scope != "private"
    ):
        spelling = sameness.identity(rule.text)
        keys = {(spelling, ()), (spelling, rule.paths)}
        reach = Reach(host) if keys & sent else Reach(host, _cause(rule, cut_files))
        if reach.cause and not _is_wanted(rules, rule):
            reach = reach._replace(obstacle="not yours")
        elif reach.cause and not keys & told:
            line = _line(rules, rule, sent, templates)
            if len(line) < room:
                room -= len(line) + 1
                plan.lines.append(line)
                told.add((spelling, rule.paths))
            else:
                reach = reach._replace(obstacle="full")
        plan.reach[rule] = reach
    return plans.setdefault(host, plan)


def _asked_for(rules: RuleSet, host: Host) -> list[Rule]:
    """Another host's hand-written lines that the user has had to say again."""
    known = (each for ledger_ in (rules.ledger, rules.users) for each in ledger_.history.items())
    ids = {rule_id for rule_id, history in known if history.by_hand}
    if not ids or len(rules.sources.hosts) == 1:
        return []
    return [
        r for r in rules.instructions if r.id in ids and r.id not in rules.instructions_of(host)
    ]


def _sent(rules: RuleSet, host: Host) -> set[tuple[str, tuple[str, ...]]]:
    loaded = rules.sources.loaded(host)
    return {
        (item.spelling, file.paths)
        for file in loaded
        for item in section.items(file.text, own_file.is_own(file.path))
    }


def _cause(rule: Rule, cut_files: set[Path]) -> Cause:
    if rule.scope == "private" and not rule.by_hand:
        return "private"
    if rule.is_away:
        return "away"
    return "cut" if rule.file in cut_files else "unloaded"


def _is_wanted(rules: RuleSet, rule: Rule) -> bool:
    """Someone else's rule in a file that no host loads here was left out on purpose."""
    if rule.by_hand or rule.scope != "project" or rule.file == rules.sources.named:
        return True
    if rules.history(rule).accepted or rule.file.is_relative_to(rules.project.data):
        return True
    target = real(rule.file)
    return any(real(f.path) == target for host in hosts.ALL for f in rules.sources.loaded(host))


def _line(
    rules: RuleSet,
    rule: Rule,
    sent: set[tuple[str, tuple[str, ...]]],
    templates: dict[str, Template],
) -> str:
    def filled(name: str, **values: str) -> str:
        if name not in templates:
            templates[name] = Template(prompts.source(f"prompts/rules-note-{name}"))
        return templates[name].safe_substitute(values).strip()

    text = display.line(redact(rule.text))
    if rule.paths:
        text = filled("paths", rule=text, globs=", ".join(f"`{glob}`" for glob in rule.paths))
    for old in rules.superseded_by(rule):
        if (sameness.identity(old), rule.paths) in sent:
            text = filled("replaces", rule=text, old=old)
            break
    return f"- {text}"
