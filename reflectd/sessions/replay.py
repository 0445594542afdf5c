"""The dice over a finished transcript, worked out exactly and not by sampling."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from reflectd.config.model import Config
from reflectd.conversation import questions
from reflectd.conversation.entries import Entry
from reflectd.sessions import dice
from reflectd.sessions.dice import Tally

_NEGLIGIBLE = 1e-12


@dataclass
class Replay:
    turns: int = 0
    steers: int = 0
    tools: int = 0
    chance: float = 0.0
    """Of at least one nudge."""
    by_turn: dict[int, float] = field(default_factory=dict)
    """Each turn's chance of ending in a nudge, where it has one."""

    @property
    def expected_nudges(self) -> float:
        return sum(self.by_turn.values())


def totals(entries: Iterable[Entry]) -> Tally:
    """The whole conversation's tally, reflections aside."""
    tally = Tally()
    for entry in entries:
        if not entry.is_reflection:
            tally = tally.after(entry)
    return tally


def replay(entries: list[Entry], config: Config) -> Replay:
    entries = list(_without_nudged_reflections(entries))
    whole = totals(entries)
    result = Replay(steers=whole.steers, tools=whole.tools)
    # Every way the dice could have fallen so far: (tally, nudged yet) -> probability.
    worlds = {(Tally(), False): 1.0}
    for turn in _split_at_stops(entries):
        prompts = [entry for entry in turn if entry.kind == "prompt" and not entry.is_reflection]
        result.turns += len(prompts)
        asked = questions.ends_in_one(_last_answer(turn))
        following: dict[tuple[Tally, bool], float] = defaultdict(float)
        for (tally, nudged), weight in worlds.items():
            for entry in turn:
                tally = tally.after(entry)
            chance = dice.chance(tally, config) if tally.roll_due else 0.0
            is_nudged, after_a_hit = dice.after_a_hit(tally, asked=asked)
            following[after_a_hit, nudged or is_nudged] += weight * chance
            if chance and is_nudged:
                result.by_turn[result.turns] = result.by_turn.get(result.turns, 0) + weight * chance
            following[tally._replace(roll_due=False), nudged] += weight * (1 - chance)
        worlds = {world: weight for world, weight in following.items() if weight > _NEGLIGIBLE}
    result.turns = whole.turns
    result.chance = min(1.0, sum(weight for (_, nudged), weight in worlds.items() if nudged))
    return result


def _last_answer(turn: list[Entry]) -> str:
    """Empty if the agent went on working after it."""
    for entry in reversed(turn):
        if entry.kind in ("answer", "call"):
            return entry.text if entry.kind == "answer" else ""
    return ""


def _without_nudged_reflections(entries: list[Entry]) -> Iterator[Entry]:
    """One that follows the agent's answer came of the real dice, which these stand in for."""
    answered = skipping = False
    for entry in entries:
        if entry.kind == "prompt":
            answered = skipping = False
        elif entry.is_reflection and answered:
            skipping = True
        if entry.kind == "answer":
            answered = True
        if not skipping:
            yield entry


def _split_at_stops(entries: list[Entry]) -> list[list[Entry]]:
    """The stretches that end in a Stop hook. None fires after Esc."""
    stretches: list[list[Entry]] = [[]]
    stopped = False
    for entry in entries:
        if entry.kind == "prompt" and not entry.mid_turn and stopped:
            stretches.append([])
        stretches[-1].append(entry)
        if entry.kind == "prompt":
            stopped = entry.mid_turn
        elif entry.kind not in ("aside", "choice", "compaction", "rewind"):
            stopped = entry.kind != "interrupt"
    return stretches if stopped else stretches[:-1]
