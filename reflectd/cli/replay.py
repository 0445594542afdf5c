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
    settings, results = load_config(), []
    problems: list[str] = []
    for name in names:
        results.append((name, replaying.replay(transcripts.read(Path(name), problems), settings)))
    for problem in problems:
        common.note(f"reflectd: {problem}")
    if as_json:
        return common.emit([_fields(name, result) for name, result in results])
    rows = [
        (
            display.session(transcripts.session_of(Path(name))),
            r.turns,
            r.steers,
            r.tools,
            f"{r.chance:.0%}",
            f"{r.expected_nudges:.1f}",
            _where(r),
        )
        for name, r in results
    ]
    common.table(
        ("transcript", "turns", "steers", "tools", "chance", "nudges", "likeliest turns"), rows
    )
    mean = sum(result.chance for _, result in results) / len(results)
    rate = sum(r.expected_nudges for _, r in results) / max(1, sum(r.turns for _, r in results))
    return common.say(
        f"\nMean chance of a nudge {mean:.0%}; {100 * rate:.1f} nudges per 100 prompts."
    )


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
