"""What the agent is told when it has proposed a rule or drafted a check."""

from reflectd import hosts
from reflectd.checks import definition
from reflectd.checks.catalog import Check
from reflectd.checks.trying import OnTheSlip
from reflectd.corrections.match import Near
from reflectd.corrections.propose import Proposed, Recurred
from reflectd.hosts import setup
from reflectd.sessions.context import Context
from reflectd.text import display, prompts

_LABELS = {"waiting": "(proposed) ", "rejected": "(rejected) "}
_WIDTH = 300


def to_a_proposal(context: Context, done: Proposed, replace: str) -> str:
    lines = [prompts.render("prompts/proposed", id=done.proposal.id)]
    if done.replaces_nothing:
        lines.append(prompts.render("prompts/proposed-replaces-nothing", id=replace))
    if done.unmatched:
        lines.append(prompts.render("prompts/proposed-unmatched"))
    if done.near:
        lines.append(prompts.render("prompts/proposed-near", near=_near(done.near)))
    if not _may_draft(context):
        return "\n".join(lines)
    if done.outdated:
        lines.append(prompts.render("prompts/proposed-outdates", checks=_checks(done.outdated)))
    if done.drafts:
        lines.append(prompts.render("prompts/proposed-with-check", checks=_checks(done.drafts)))
    else:
        lines.append(prompts.render("prompts/draft-check"))
    return "\n".join([*lines, _how_to_draft(context, done.proposal.id)])


def to_a_repeat(context: Context, done: Recurred) -> str:
    lines = [prompts.render("prompts/recurred", rule=done.rule.text, id=done.rule.id)]
    if done.withdrawn:
        lines.append(prompts.render("prompts/recurred-withdrawn", text=done.withdrawn.title))
    if others := [one for one in done.near if one.id != done.rule.id]:
        lines.append(prompts.render("prompts/recurred-near", near=_near(others)))
    if not _may_draft(context):
        return "\n".join(lines)
    if on := [f"{_check(check)}\n  {on_the_slip(slip)}" for check, slip in done.checks if check.on]:
        lines.append(prompts.render("prompts/recurred-check-on", checks="\n".join(on).rstrip()))
    if off := [check for check, _ in done.checks if not check.on]:
        lines.append(prompts.render("prompts/recurred-check-off", checks=_checks(off)))
    if not done.checks:
        lines.append(prompts.render("prompts/draft-check"))
    return "\n".join([*lines, _how_to_draft(context, done.rule.id)])


def on_the_slip(slip: OnTheSlip) -> str:
    if not slip.verdict:
        return ""
    return prompts.render(f"prompts/slip-{slip.verdict}", hit=slip.hit.summary if slip.hit else "")


def _near(near: list[Near]) -> str:
    rows = ((one.id, _LABELS.get(one.verdict, ""), display.line(one.text, _WIDTH)) for one in near)
    return "\n".join(f"  {one_id}: {label}{text}" for one_id, label, text in rows)


def _checks(checks: list[Check]) -> str:
    return "\n".join(map(_check, checks))


def _check(check: Check) -> str:
    keys = (check.approved or check.latest).bare.given()
    return f"  {display.line(check.id)}: {definition.as_flags(keys)}"


def _may_draft(context: Context) -> bool:
    """Not if the user has taken that one allow rule away, for it would bring a dialog."""
    host = hosts.named(context.caller.host)
    may_propose = setup.agent_may_run(host, "rule propose", context.env)
    return setup.agent_may_run(host, "check add", context.env) or not may_propose


def _how_to_draft(context: Context, subject: str) -> str:
    forms = prompts.render("prompts/check-forms")
    how = prompts.render("prompts/draft-how", id=subject, forms=forms)
    return hosts.named(context.caller.host).events.for_agent(how, context.env)
