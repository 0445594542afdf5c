"""What the agent and the user are told when a check stops a call."""

from reflectd import hosts
from reflectd.checks.judge import Judge, Verdict
from reflectd.hosts.events import Event
from reflectd.sessions.hook_call import NOTHING, Part
from reflectd.text import display, prompts

STOPS_BEFORE_ASKING = 2
_MOST_NAMED = 3


def reply(event: Event, judge: Judge, verdict: Verdict, stops: int) -> Part:
    """`stops` counts this one. Rules have exceptions, so the second repeat goes to the user."""
    names = list(verdict.hits)[:_MOST_NAMED]
    if not names:
        return NOTHING
    sentences = [display.line(judge.definitions[name].says, 600) for name in names]
    rule = " ".join(dict.fromkeys(sentences))
    can_ask = event.attended and hosts.named(event.host).call_hook.can_ask
    if can_ask and stops > STOPS_BEFORE_ASKING:
        reason = f"The agent insists, after two stops by the check {names[0]}."
        if steps := _owed_steps(verdict):
            reason += f" It has not run {steps}."
        return Part(f"{reason}\nThe rule: {rule}", verdict="ask")
    advice = _advice(verdict, stops, can_ask=can_ask)
    told = prompts.render("prompts/check-stopped", rule=rule, advice=advice)
    shown = [f"stopped by a check. To switch it off: reflectd check off {name}" for name in names]
    return Part(told, shown, "stop")


def _advice(verdict: Verdict, stops: int, *, can_ask: bool) -> str:
    parts = []
    if steps := _owed_steps(verdict):
        parts.append(prompts.render("prompts/check-owed", steps=steps))
    if stops > 1 and can_ask:
        parts.append(prompts.render("prompts/check-repeated"))
    elif stops > 1:
        parts.append(prompts.render("prompts/check-unattended"))
    elif not all(hit.owed for hit in verdict.hits.values()):
        parts.append(prompts.render("prompts/check-banned"))
    return " ".join(parts)


def _owed_steps(verdict: Verdict) -> str:
    owed = dict.fromkeys(step for hit in verdict.hits.values() for step in hit.owed)
    return " and ".join(f"`{display.line(step)}`" for step in owed)
