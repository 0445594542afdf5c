"""What the agent and the user are told when a check fires on a call."""

from reflectd.checks import phrases
from reflectd.checks.book import Book
from reflectd.checks.judge import Hit
from reflectd.checks.live.calls import Ruling
from reflectd.sessions.hook_call import Part
from reflectd.text import display, prompts

_MOST_NAMED = 3
_ROOM_FOR_SENTENCES = 4000
_LONGEST_SENTENCE = 600


def reply(book: Book, ruling: Ruling) -> Part:
    names = [hit.check for hit in ruling.hits[:_MOST_NAMED]]
    if ruling.action == "stop":
        rule = _rule(book, ruling.hits)
        told = prompts.render("prompts/check-stopped", rule=rule, advice=_advice(book, ruling))
        shown = [f"stopped by a check. To switch it off: reflectd check off {n}" for n in names]
        return Part(told, shown, "stop")
    steps = _owed_steps(ruling.hits)
    if ruling.action == "ask":
        reason = f"The agent insists, after two stops by the check {names[0]}."
        if steps:
            has_failed = any(hit.owed.were_tried for hit in ruling.hits)
            reason += f" {steps} has not passed." if has_failed else f" It has not run {steps}."
        return Part(f"{reason}\nThe rule: {_rule(book, ruling.hits)}", verdict="ask")
    told = ""
    if ruling.reminders:
        told = prompts.render("prompts/check-reminder", rule=_rule(book, ruling.reminders))
    shown = [f"the check {n} let a third try through, though {steps} has not passed" for n in names]
    return Part(told, shown)


def _rule(book: Book, hits: list[Hit]) -> str:
    room = min(_LONGEST_SENTENCE, _ROOM_FOR_SENTENCES // len(hits))
    sentences = [display.line(book.checks[hit.check].definition.says, room) for hit in hits]
    return " ".join(dict.fromkeys(sentences))


def _advice(book: Book, ruling: Ruling) -> str:
    parts = []
    definitions = {hit: book.checks[hit.check].definition for hit in ruling.hits}
    if steps := _owed_steps(ruling.hits):
        parts.append(prompts.render("prompts/check-owed", steps=steps))
    if any(hit.owed.were_tried for hit in ruling.hits):
        parts.append(prompts.render("prompts/check-failed"))
    for hit, definition in definitions.items():
        if hit.owed.edit:
            files = phrases.any_of(definition.needs_edit)
            parts.append(prompts.render("prompts/check-owed-edit", files=files))
    is_banned = any(not (each.has_needs or each.remind) for each in definitions.values())
    if ruling.stops > 1:
        parts.append(prompts.render(_way_out(ruling, is_banned=is_banned)))
    elif is_banned:
        parts.append(prompts.render("prompts/check-banned"))
    return " ".join(parts) or prompts.render("prompts/check-reminded")


def _way_out(ruling: Ruling, *, is_banned: bool) -> str:
    if ruling.can_ask:
        return "prompts/check-repeated"
    return "prompts/check-unattended" if is_banned else "prompts/check-waivable"


def _owed_steps(hits: list[Hit]) -> str:
    return display.line(phrases.steps(step for hit in hits for step in hit.owed.steps))
