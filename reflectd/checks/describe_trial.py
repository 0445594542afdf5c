"""A draft and its trial, in words that come from its keys and its counts alone."""

from reflectd.checks import describe, narrowing
from reflectd.checks.catalog import Check
from reflectd.checks.definition import Definition
from reflectd.checks.trials import Trial
from reflectd.text import display
from reflectd.text.display import count

_NOUNS: dict[tuple[str, ...], str] = {("git commit",): "commit"}
_SLIP = {"caught": "this one too", "missed": "and nothing in the turn that you corrected"}


def summary(check: Check, trial: Trial | None) -> str:
    """All that the user needs for a yes."""
    told = f"{describe.effect(check.latest)}; {_figures(check.latest, trial)}."
    if check.approved:
        told += f" {revision(check.approved, check.latest, trial)}"
    return told


def with_hits(check: Check, trial: Trial | None, most: int | None = None) -> list[str]:
    lines = [f"Check: {summary(check, trial)}"]
    if trial is None:
        return lines
    for hit in trial.hits[:most]:
        day = f"{hit.at.astimezone():%Y-%m-%d}" if hit.at else "undated"
        lines.append(f"  {day:10}  {display.line(hit.summary)}")
    if trial.unseen:
        lines.append(f"It could not see all that it needs in {count(trial.unseen, 'call')}.")
    return lines


def revision(old: Definition, new: Definition, trial: Trial | None) -> str:
    lost = ", or ".join(narrowing.lost(old, new))
    hits = count(trial.lost, "past hit") if trial and trial.lost else ""
    if lost and hits:
        lost += f" ({hits})"
    if lost or hits:
        return f"It replaces the one that is on, and would no longer catch {lost or hits}."
    return "It replaces the one that is on, and catches all that one does."


def _figures(definition: Definition, trial: Trial | None) -> str:
    if trial is None:
        return "not tried on history"
    if not trial.is_finished:
        return "its backtest has not finished"
    if not trial.calls:
        return "no past calls to try it on"
    share = _share(definition, trial)
    if trial.stopped and trial.slip in _SLIP:
        return f"{share}, {_SLIP[trial.slip]}"
    return share


def _share(definition: Definition, trial: Trial) -> str:
    stopped = f"{trial.stopped:,}" if trial.stopped else "none"
    if definition.at:
        return f"{stopped} of {count(trial.turns, 'past editing turn')}, at a request each"
    if not trial.covered:
        return f"no hit in {count(trial.calls, 'past call')}"
    noun = "edit" if definition.is_on_files else _NOUNS.get(definition.run, "call")
    if definition.has_needs or trial.stopped != trial.covered:
        return f"{stopped} of {count(trial.covered, f'past {noun}')}"
    return count(trial.stopped, f"past {noun}")
