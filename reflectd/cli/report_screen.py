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
    names, days = facts["projects"], facts["days"]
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
    def row(label: str, key: str, *details: tuple[int, str]) -> str:
        number, bars = facts[key]["count"], _bars(facts[key]["weeks"], span)
        return f"{label:<15}{number:>7,}  {bars}  {_joined(*details)}"

    kept, seeds, then = facts["rules_kept"], facts["seeds_planted"], facts["nudges"]["followed_by"]
    recurred = [
        (rule["count"], _placed(facts, rule, f"{rule['id']} {rule['text']}"))
        for rule in facts["recurrences"]["rules"]
    ]
    stops = [
        (c["stopped"], _placed(facts, c, _joined((1, c["id"]), (c["asked"], "{} put to you"))))
        for c in facts["checks"]
    ]
    followed = (then["seed"], "{} with a seed"), (then["proposal"], "{} with a proposal")
    tokens, spend = facts["tokens_per_session"], facts["spend"]
    sources = _joined(*((n, f"{key} {{}}") for key, n in tokens.items() if key != "total"))
    bars, background = _bars(spend["weeks"], span), display.dollars(spend["background_usd"])
    return [
        row("Sessions", "sessions"),
        row("Corrections", "corrections", (facts["corrections"]["by_extraction"], "{} extracted")),
        row(
            "Rules kept",
            "rules_kept",
            (kept["in_force"], "{} in all"),
            (kept["waiting"], "{} proposed"),
        ),
        row("Recurrences", "recurrences"),
        *_listed(recurred),
        row(
            "Calls stopped",
            "stopped",
            (not stops, "no check is on"),
            (facts["asked"]["count"], "{} put to you"),
        ),
        *_listed(stops),
        row("Nudges", "nudges", *followed),
        row(
            "Seeds acted on",
            "seeds_acted_on",
            (seeds["count"], "{} planted"),
            (seeds["open"], "{} open"),
        ),
        f"{'Tokens/session':<15}{'~' + format(tokens['total'], ','):>7}  {sources}",
        f"{'Spend':<15}{display.dollars(spend['usd']):>7}  {bars}  "
        + _joined((spend["usd"] > 0, f"{background} of it in the background")),
    ]


def _listed(items: list[tuple[int, str]]) -> list[str]:
    if len(items) > _MOST_LISTED:
        items, rest = items[: _MOST_LISTED - 1], items[_MOST_LISTED - 1 :]
        items.append((sum(number for number, _ in rest), f"{len(rest)} others"))
    return [f"{number:>22,}  {text}" for number, text in items]


def _advice(facts: dict[str, Any]) -> list[str]:
    told: list[str] = []
    for step in facts["next"][:_MOST_LISTED]:
        told.append(f"{'' if told else 'Next':<6}{_placed(facts, step, step['why'])}.")
        told.append(f"{'':<8}{display.line(step['command'])}")
    if told or facts["problems"]:
        return told
    if not any(facts[key]["count"] for key in ("sessions", "stopped", "asked")):
        return ["Next  No session was counted. If you had some, run `reflectd doctor`."]
    return ["Next  Nothing needs your attention."]


def _placed(facts: dict[str, Any], item: dict[str, Any], text: str) -> str:
    is_unclear = item["project"] and len(facts["projects"]) > 1
    return display.line(f"{item['project']}: {text}" if is_unclear else text)


def _joined(*details: tuple[int, str]) -> str:
    """Leaves out the zeros."""
    return ", ".join(text.replace("{}", f"{number:,}") for number, text in details if number)


def _bars(weeks: list[float], span: int) -> str:
    sums = [sum(weeks[max(0, end - span) : end]) for end in range(len(weeks), 0, -span)][::-1]
    top = max(sums)
    return "".join(_BARS[math.ceil(n / top * len(_BARS)) - 1] if n > 0 else "·" for n in sums)
