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
    rule = " ".join(dict.fromkeys(display.line(judge.definitions[n].says, 600) for n in names))
    can_ask = event.attended and hosts.named(event.host).call_hook.can_ask
    owed = dict.fromkeys(step for hit in verdict.hits.values() for step in hit.owed)
    steps = " and ".join(f"`{display.line(step)}`" for step in owed)
    if can_ask and stops > STOPS_BEFORE_ASKING:
        skipped = f" It has not run {steps}." if steps else ""
        reason = f"The agent insists, after two stops by the check {names[0]}.{skipped}"
        return Part(f"{reason}\nThe rule: {rule}", verdict="ask")
    advice = [prompts.render("prompts/check-owed", steps=steps)] if steps else []
    if not all(hit.owed for hit in verdict.hits.values()):
        advice.append(prompts.render("prompts/check-banned"))
    if stops > 1:
        way_out = prompts.render(f"prompts/check-{'repeated' if can_ask else 'unattended'}")
        advice = [*advice[: bool(steps)], way_out]
    told = prompts.render("prompts/check-stopped", rule=rule, advice=" ".join(advice))
    shown = [f"stopped by a check. To switch it off: reflectd check off {name}" for name in names]
    return Part(told, shown, "stop")
