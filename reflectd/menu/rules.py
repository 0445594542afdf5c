"""The page of rules and checks, and what can be done with a rule."""

from functools import partial

from reflectd import hosts
from reflectd.checks import describe_moves, follow_rule
from reflectd.menu import checks, keys, secrets
from reflectd.menu.page import Choice, Page, Row, dim
from reflectd.menu.picker import Picker
from reflectd.menu.state import MenuState
from reflectd.rules import describe, remember
from reflectd.rules.rule import Rule
from reflectd.rules.ruleset import RuleSet
from reflectd.system import scratch
from reflectd.system.errors import ReflectdError
from reflectd.text import display
from reflectd.text.secrets import cleared

# The key that chooses it, and whom the rule then reaches.
_SCOPES = {
    "project": ("p", "everyone in this project, once it is committed"),
    "private": ("m", "only me, in this project"),
    "user": ("u", "only me, in all my projects"),
}


def page(menu: MenuState) -> Page:
    """A file of rules that cannot be read does not keep the user from their checks."""
    rows = checks.rows(menu)
    notes = []
    try:
        menu.rules = remember.rules_of(menu.context())
        rows += [_row(rule) for rule in menu.rules.everything]
    except ReflectdError as error:
        notes.append(f"⚠ {error}")
    if not (rows or notes):
        typed = hosts.named(menu.caller.host).setup.invocation
        notes.append(f"None yet. Correct the agent, or state a rule with {typed('remember')}.")
    return Page(["Rules and checks: type to search · esc back"], rows, notes)


def preview(menu: MenuState, row: Choice) -> tuple[str, str]:
    rules, rule = _chosen(menu, row)
    history = rules.history(rule)
    facts = (rule.id, describe.place(rules, rule), rule.category, rule.date)
    again = display.count(len(history.recurrences), "session")
    lines = [
        rule.text,
        " · ".join(filter(None, facts)),
        f"You said: “{history.said}”" if history.said else "",
        f"Corrected again in {again}." if history.recurrences else "",
        *describe.delivery(rules, rule),
        *describe.warnings(rules, [rule])[0],
        checks.line_about(menu, rule.id),
    ]
    own = "enter edit · ctrl-o change its scope · ctrl-d forget"
    return "enter open its file" if rule.by_hand else own, "\n".join(filter(None, lines))


def act(menu: MenuState, picker: Picker, choice: Choice) -> str:
    context = menu.context()
    rules, rule = _chosen(menu, choice)
    lines: list[str] = []
    match choice.key:
        case keys.ENTER | keys.EDIT if rule.by_hand:
            menu.edit(str(rule.file))
        case keys.OTHER | keys.DELETE | keys.ARCHIVE if rule.by_hand:
            lines = ["reflectd never changes a line that you wrote. Enter opens its file."]
        case keys.ENTER | keys.EDIT:
            with scratch.edited(f"rule-{menu.project.id}-{rule.id}", rule.text, menu.edit) as text:
                if text != rule.text:
                    reword = partial(remember.edit, context, rule.id, text)
                    rule = cleared.asking(reword, secrets.asker(picker))
                    lines = [f"Changed {rule.id} in {rules.shown(rule.file)}."]
        case keys.OTHER if scope := ask_scope(picker, rule.text, rule.scope):
            rule = remember.move(context, rule.id, scope, carry=follow_rule.save_with_checks)
            lines = describe_moves.moved(remember.rules_of(context), rule)
        case keys.DELETE | keys.ARCHIVE if picker.confirm(f"Forget “{rule.text}”?", "Forget it"):
            remember.forget(context, rule.id)
            lines = describe.forgotten(remember.rules_of(context), rule)
    return "\n".join(lines)


def ask_scope(picker: Picker, text: str, now: str = "") -> str:
    """Empty if the user chose none."""
    offered = {key: (scope, whom) for scope, (key, whom) in _SCOPES.items() if scope != now}
    answers = {key: f"{scope}: {whom}" for key, (scope, whom) in offered.items()}
    key = picker.choose(f"For whom is “{text}”?", answers)
    return offered[key][0] if key else ""


def _row(rule: Rule) -> Row:
    icon = "📄" if rule.by_hand else "📏"
    kind = "by hand" if rule.by_hand else rule.scope
    where = dim(display.line(", ".join(rule.paths))) if rule.paths else ""
    return f"rule:{rule.id}", f"{icon} {kind:8}{display.line(rule.text, 2000)}{where}"


def _chosen(menu: MenuState, row: Choice) -> tuple[RuleSet, Rule]:
    rules = menu.rules or remember.rules_of(menu.context())
    return rules, rules.get(row.subject)
