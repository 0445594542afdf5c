"""A report for a screen of 80 by 24, drawn from the facts that `--json` prints."""

import math
from typing import Any

from reflectd.report import first_day
from reflectd.text import columns, display

_BARS = "▁▂▃▄▅▆▇█"
_MOST_BARS = 13
_MOST_STEPS = 3
_WIDTH = 79
_HEIGHT = 23


def lines(facts: dict[str, Any], problems: list[str]) -> list[str]:
    span = math.ceil(len(facts["spend"]["weeks"]) / _MOST_BARS)
    names = facts["projects"]
    days = facts["days"]
    where = display.line(names[0], 20) if len(names) == 1 else display.count(len(names), "project")
    period = "today" if days == 1 else f"the last {days} days"
    bar = "a week" if span == 1 else f"{span} weeks"
    heading = f"{where}, {period}. A bar is {bar}, the latest last."
    counts = [heading, *_counts(facts, span), *_instructions(facts), ""]
    drawn = [*counts, *_advice(facts, _HEIGHT - len(counts))]
    screen = [columns.cut(line.rstrip(), _WIDTH) for line in drawn]
    for problem in dict.fromkeys(problems):
        first, *rest = columns.wrap(display.line(problem), _WIDTH - 2, chops=False)
        screen += [f"⚠ {first}", *(f"  {line}" for line in rest)]
    return screen


def _counts(facts: dict[str, Any], span: int) -> list[str]:
    def row(label: str, key: str, *details: str) -> str:
        bars = _bars(facts[key]["weeks"], span)
        return f"{label:<15}{facts[key]['count']:>7,}  {bars}  {_joined(*details)}"

    extracted = _some(facts["corrections"]["by_extraction"], "extracted")
    in_force = _some(facts["rules_kept"]["in_force"], "in all")
    by_hand = _some(facts["rules_kept"]["by_hand"], "written by hand")
    history = first_day.history_in_words(facts["history"]) if _has_history(facts) else ""
    proposed = _some(facts["rules_kept"]["waiting"], "proposed")
    no_check = "" if any(check["on"] for check in facts["checks"]) else "no check is on"
    undecided = _some(sum(check["undecided"] for check in facts["checks"]), "undecided")
    held = facts["held"]["count"]
    turns = f"{display.count(held, 'turn')} held" if held else ""
    asked = _some(facts["asked"]["count"], "put to you")
    with_a_seed = _some(facts["nudges"]["followed_by"]["seed"], "with a seed")
    with_a_proposal = _some(facts["nudges"]["followed_by"]["proposal"], "with a proposal")
    planted = _some(facts["seeds_planted"]["count"], "planted")
    still_open = _some(facts["seeds_planted"]["open"], "open")
    return [
        row("Sessions", "sessions", history),
        row("Corrections", "corrections", extracted),
        row("Rules kept", "rules_kept", in_force, by_hand, proposed),
        row("Recurrences", "recurrences"),
        row("Calls stopped", "stopped", no_check, undecided, turns, asked),
        *_stops(facts),
        row("Nudges", "nudges", with_a_seed, with_a_proposal),
        row("Seeds acted on", "seeds_acted_on", planted, still_open),
        _tokens(facts["tokens_per_session"]),
        _spend(facts["spend"], span),
    ]


def _has_history(facts: dict[str, Any]) -> bool:
    return bool(facts["history"] and facts["history"]["sessions"])


def _instructions(facts: dict[str, Any]) -> list[str]:
    rows = [
        (_named(facts, one), f"{one['recurrences']:,}×" if one["recurrences"] else "", _check(one))
        for one in facts["instructions"]
    ]
    if not rows:
        return []
    rows.insert(0, ("Instruction", "Said again", "Check"))
    last = max(len(check) for _, _, check in rows)
    room = _WIDTH - last - len("  Said again  ")
    lines = []
    for name, again, check in rows:
        shown = columns.cut(name, room)
        lines.append(f"{shown}{' ' * (room - columns.width(shown))}  {again:>10}  {check}")
    return lines


def _named(facts: dict[str, Any], instruction: dict[str, Any]) -> str:
    gone = ", ".join(instruction["missing_files"])
    warning = f"⚠ gone: {gone} · " if gone else ""
    return _placed(facts, instruction, f"{instruction['id']} {warning}{instruction['text']}")


def _check(instruction: dict[str, Any]) -> str:
    if not instruction["checks"]:
        return "none"
    counts = {key: instruction[key] for key in ("stopped", "held", "reminded")}
    return _joined("on", *[f"{key} {number:,}" for key, number in counts.items() if number])


def _stops(facts: dict[str, Any]) -> list[str]:
    """Each check that is on and has fired has a line. The others share one or two."""
    shown = []
    others = []
    with_an_instruction = {name for one in facts["instructions"] for name in one["checks"]}
    for check in facts["checks"]:
        outcomes = _joined(
            _some(check["followed"], "followed"),
            _some(check["ignored"], "not followed"),
            _some(check["asked"], "put to you"),
        )
        fired = check["stopped"] + check["held"] + check["reminded"]
        item = fired, _placed(facts, check, _joined(check["id"], outcomes))
        if check["on"] and (fired or outcomes):
            shown.append(item)
        elif fired or not (check["undecided"] or check["id"] in with_an_instruction):
            others.append(item)
    return _listed(shown, len(shown)) + _listed(others, 1 if shown else 2)


def _tokens(tokens: dict[str, int]) -> str:
    total = f"~{tokens['total']:,}"
    sources = [f"{key} {number:,}" for key, number in tokens.items() if number and key != "total"]
    return f"{'Tokens/session':<15}{total:>7}  {_joined(*sources)}"


def _spend(spend: dict[str, Any], span: int) -> str:
    line = f"{'Spend':<15}{display.dollars(spend['usd']):>7}  {_bars(spend['weeks'], span)}"
    if spend["usd"] > 0:
        line += f"  {display.dollars(spend['background_usd'])} of it in the background"
    return line


def _listed(items: list[tuple[int, str]], most: int) -> list[str]:
    if len(items) > most:
        rest = items[most - 1 :]
        others = (sum(number for number, _ in rest), f"{len(rest)} others")
        items = [*items[: most - 1], others]
    return [f"{number:>22,}  {text}" for number, text in items]


def _advice(facts: dict[str, Any], room: int) -> list[str]:
    """As many steps as the screen has room for, and always one."""
    told: list[str] = []
    for step in facts["next"][: max(1, min(_MOST_STEPS, room // 2))]:
        label = "" if told else "Next"
        told.append(f"{label:<6}{_placed(facts, step, step['why'])}.")
        told.append(f"{'':<8}{display.line(step['command'])}")
    if told or facts["problems"]:
        return told
    has_counted = any(facts[key]["count"] for key in ("sessions", "stopped", "asked", "held"))
    if not (has_counted or _has_history(facts)):
        return ["Next  No session was counted. If you had some, run `reflectd doctor`."]
    return ["Next  Nothing needs your attention."]


def _placed(facts: dict[str, Any], item: dict[str, Any], text: str) -> str:
    if item["project"] and len(facts["projects"]) > 1:
        text = f"{item['project']}: {text}"
    return display.line(text)


def _joined(*details: str) -> str:
    return ", ".join(detail for detail in details if detail)


def _some(number: int, what: str) -> str:
    """A zero is left out."""
    return f"{number:,} {what}" if number else ""


def _bars(weeks: list[float], span: int) -> str:
    """Each sums `span` weeks, counted back from the latest."""
    ends = reversed(range(len(weeks), 0, -span))
    sums = [sum(weeks[max(0, end - span) : end]) for end in ends]
    return "".join(_bar(amount, max(sums)) for amount in sums)


def _bar(amount: float, top: float) -> str:
    if amount <= 0:
        return "·"
    return _BARS[math.ceil(amount / top * len(_BARS)) - 1]
