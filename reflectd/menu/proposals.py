"""Accepting a proposed rule, with its check. In all else a proposal is a seed."""

from functools import partial

from rich.text import Text

from reflectd.checks import shown, trials
from reflectd.checks.catalog import Check
from reflectd.corrections import accept as accepting
from reflectd.corrections import describe, its_checks, keep_checks, storage
from reflectd.corrections.record import Proposal
from reflectd.menu import checks, keys, rules, secrets, seeds
from reflectd.menu.page import Choice
from reflectd.menu.picker import Picker
from reflectd.menu.state import MenuState
from reflectd.rules.rule import Rule
from reflectd.seeds import describe as describe_seed
from reflectd.system import scratch
from reflectd.system.errors import ReflectdError
from reflectd.text.secrets import cleared


def preview(menu: MenuState, row: Choice) -> tuple[str, Text]:
    context = menu.context()
    proposal = _chosen(menu, row)
    drafts = trials.with_each(menu.project, its_checks.waiting_with(menu.project, proposal))
    menu.previewed |= {shown.version(*draft) for draft in drafts if draft.is_tried}
    first = "enter keep both · ctrl-l the rule alone" if drafts else "enter keep"
    last = "restore" if proposal.archived else "reject"
    own = f"{first} · ctrl-o choose a scope · ctrl-e reword · ctrl-x {last}"
    about = describe.what_comes_with(context, proposal, drafts)
    return own, describe_seed.describe(menu.project, proposal, context.config, below_title=about)


def act(menu: MenuState, picker: Picker, choice: Choice) -> str | None:
    proposal = _chosen(menu, choice)
    match choice.key:
        case keys.ENTER:
            return _accept(menu, picker, proposal)
        case keys.RULE_ALONE:
            return _accept(menu, picker, proposal, with_checks=False)
        case keys.OTHER:
            scope = rules.ask_scope(picker, proposal.title)
            return _accept(menu, picker, proposal, scope=scope) if scope else ""
        case keys.EDIT:
            name = f"proposal-{menu.project.id}-{proposal.id}"
            with scratch.edited(name, proposal.title, menu.edit) as text:
                return _accept(menu, picker, proposal, text)
    return seeds.act(menu, picker, choice)


def _chosen(menu: MenuState, row: Choice) -> Proposal:
    return storage.proposals_of(menu.project).get(seeds.chosen(menu, row)[1].id)


def _accept(
    menu: MenuState,
    picker: Picker,
    proposal: Proposal,
    text: str = "",
    scope: str | None = None,
    *,
    with_checks: bool = True,
) -> str:
    context = menu.context()

    def was_previewed(check: Check) -> bool:
        """New words may mean something that the check does not."""
        version = shown.version(check, trials.of(menu.project, check))
        return version in menu.previewed and text in ("", proposal.title)

    accept = partial(accepting.accept, context, proposal, text, scope)
    asking = partial(cleared.asking, accept, secrets.asker(picker))
    done, lines, drafts = keep_checks.keep_rule(context, proposal, asking, was_previewed)
    for check, was_seen in drafts:
        if with_checks:
            lines += _switch_on(menu, picker, check, done.rule, was_seen=was_seen)
        else:
            lines.append(keep_checks.leave_out(context, check))
    return "\n".join(lines)


def _switch_on(
    menu: MenuState, picker: Picker, check: Check, rule: Rule, *, was_seen: bool
) -> list[str]:
    try:
        if was_seen:
            return keep_checks.switch_on(menu.context(), check, rule.scope)
        return checks.review_and_switch_on(menu, picker, check) or [f"{check.id} is off."]
    except ReflectdError as error:
        return [f"⚠ {check.id} is off: {error}"]
