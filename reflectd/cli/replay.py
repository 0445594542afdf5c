"""`reflectd replay`."""

from pathlib import Path

import click

from reflectd.cli import common
from reflectd.config.loading import load_config
from reflectd.hosts import transcripts
from reflectd.sessions import replay as replaying
from reflectd.sessions.replay import Replay
from reflectd.text import display

_LIKELIEST = 4


@click.command()
@click.argument("names", metavar="TRANSCRIPT...", nargs=-1, required=True, type=click.Path())
@common.json_option
def replay(names: tuple[str, ...], as_json: bool) -> None:
    """Show how your dice settings would have nudged past sessions."""
    settings = load_config()
    problems: list[str] = []
    results = []
    for name in names:
        entries = transcripts.read(Path(name), problems)
        results.append((name, replaying.replay(entries, settings)))
    for problem in problems:
        common.note(f"reflectd: {problem}")
    if as_json:
        return common.emit([_fields(name, result) for name, result in results])
    header = ("transcript", "turns", "steers", "tools", "chance", "nudges", "likeliest turns")
    common.table(header, [_row(name, result) for name, result in results])
    return common.say(_totals([result for _, result in results]))


def _row(name: str, result: Replay) -> tuple[object, ...]:
    return (
        display.session(transcripts.session_of(Path(name))),
        result.turns,
        result.steers,
        result.tools,
        f"{result.chance:.0%}",
        f"{result.expected_nudges:.1f}",
        _where(result),
    )


def _totals(results: list[Replay]) -> str:
    mean = sum(result.chance for result in results) / len(results)
    nudges = sum(result.expected_nudges for result in results)
    turns = sum(result.turns for result in results)
    rate = nudges / max(1, turns)
    return f"\nMean chance of a nudge {mean:.0%}; {100 * rate:.1f} nudges per 100 prompts."


def _fields(name: str, result: Replay) -> dict[str, object]:
    return {
        "transcript": name,
        "turns": result.turns,
        "steers": result.steers,
        "tools": result.tools,
        "chance": result.chance,
        "expected_nudges": result.expected_nudges,
        "nudges": [{"turn": turn, "chance": chance} for turn, chance in result.by_turn.items()],
    }


def _where(result: Replay) -> str:
    likeliest = sorted(result.by_turn.items(), key=lambda item: -item[1])[:_LIKELIEST]
    return ", ".join(f"{turn} ({chance:.0%})" for turn, chance in sorted(likeliest))
