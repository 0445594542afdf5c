"""A report on one screen of 80 by 24, drawn from the facts that `--json` prints."""

import math
from typing import Any

from reflectd.text import columns, display

_BARS = "▁▂▃▄▅▆▇█"
_MOST_BARS = 13
_MOST_LISTED = 3
_WIDTH = 79


def lines(facts: dict[str, Any], problems: list[str]) -> list[str]:
    span = math.ceil(len(facts["spend"]["weeks"]) / _MOST_BARS)
    names = facts["projects"]
    days = facts["days"]
    where = display.line(names[0], 20) if len(names) == 1 else display.count(len(names), "project")
    period = "today" if days == 1 else f"the last {days} days"
    bar = "a week" if span == 1 else f"{span} weeks"
    heading = f"{where}, {period}. A bar is {bar}, the latest last."
    drawn = (heading, *_counts(facts, span), "", *_advice(facts))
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
        row("Sessions", "sessions"),
        row("Corrections", "corrections", extracted),
        row("Rules kept", "rules_kept", in_force, proposed),
        row("Recurrences", "recurrences"),
        *_recurred(facts),
        row("Calls stopped", "stopped", no_check, undecided, turns, asked),
        *_stops(facts),
        row("Nudges", "nudges", with_a_seed, with_a_proposal),
        row("Seeds acted on", "seeds_acted_on", planted, still_open),
        _tokens(facts["tokens_per_session"]),
        _spend(facts["spend"], span),
    ]


def _recurred(facts: dict[str, Any]) -> list[str]:
    items = []
    for rule in facts["recurrences"]["rules"]:
        items.append((rule["count"], _placed(facts, rule, f"{rule['id']} {rule['text']}")))
    return _listed(items)


def _stops(facts: dict[str, Any]) -> list[str]:
    """Each check that is on and has fired has a line. The others share the few that are left."""
    shown = []
    others = []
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
        elif fired or not check["undecided"]:
            others.append(item)
    return _listed(shown, len(shown)) + _listed(others, max(1, _MOST_LISTED - len(shown)))


def _tokens(tokens: dict[str, int]) -> str:
    total = f"~{tokens['total']:,}"
    sources = [f"{key} {number:,}" for key, number in tokens.items() if number and key != "total"]
    return f"{'Tokens/session':<15}{total:>7}  {_joined(*sources)}"


def _spend(spend: dict[str, Any], span: int) -> str:
    line = f"{'Spend':<15}{display.dollars(spend['usd']):>7}  {_bars(spend['weeks'], span)}"
    if spend["usd"] > 0:
        line += f"  {display.dollars(spend['background_usd'])} of it in the background"
    return line


def _listed(items: list[tuple[int, str]], most: int = _MOST_LISTED) -> list[str]:
    if len(items) > most:
        rest = items[most - 1 :]
        others = (sum(number for number, _ in rest), f"{len(rest)} others")
        items = [*items[: most - 1], others]
    return [f"{number:>22,}  {text}" for number, text in items]


def _advice(facts: dict[str, Any]) -> list[str]:
    told: list[str] = []
    for step in facts["next"][:_MOST_LISTED]:
        label = "" if told else "Next"
        told.append(f"{label:<6}{_placed(facts, step, step['why'])}.")
        told.append(f"{'':<8}{display.line(step['command'])}")
    if told or facts["problems"]:
        return told
    if not any(facts[key]["count"] for key in ("sessions", "stopped", "asked", "held")):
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
