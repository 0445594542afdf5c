"""The part of a start note that carries rules."""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from reflectd.config.model import Config
from reflectd.hosts import Host
from reflectd.rules import away, ledger, reach
from reflectd.rules.ledger import Ledger, Ledgers
from reflectd.rules.ruleset import RuleSet
from reflectd.store.projects import Project
from reflectd.system.errors import ReflectdError
from reflectd.text import display, failures, prompts


class Note(NamedTuple):
    text: str
    problems: list[str]
    """What kept any rule out."""
    rules: RuleSet | None = None


def write(
    project: Project, config: Config, host: Host, folder: Path, env: Mapping[str, str]
) -> Note:
    """The rules that no file brings to this session. Asks no git, and stores nothing."""
    try:
        ledgers = _ledgers(project)
        known = set(ledgers[0].history)
        rules = RuleSet(project, config, ledgers, folder, env)
        rules.rules = away.without_the_reworded(rules.rules, rules.ledger, known)
        text = _text(reach.plan_for(rules, host))
    except (ReflectdError, OSError) as error:
        return Note("", [_not_sent(failures.explain(error))])
    problems = [_not_sent(each.error) for each in rules.files if each.error and each.is_own]
    return Note(text, problems, rules)


def _text(plan: reach.Plan) -> str:
    left = sum(way.obstacle == "full" for way in plan.reach.values())
    if not plan.lines and not left:
        return ""
    told = prompts.render("prompts/rules-note", rules="\n".join(plan.lines))
    more = prompts.render("prompts/rules-note-more", count=left) if left else ""
    return prompts.join(told, more)


def _not_sent(cause: str) -> str:
    return display.line(f"some of your rules were not sent: {cause}")


def _ledgers(project: Project) -> Ledgers:
    """The files hold the rules, so a ledger that does not parse must not silence them."""
    try:
        return ledger.both(project)
    except ReflectdError:
        return Ledger(), Ledger()
