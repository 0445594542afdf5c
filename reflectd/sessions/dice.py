"""When to nudge. The daemon and `replay` both run this policy."""

from random import Random
from typing import NamedTuple

from reflectd.config.model import Config, Dice
from reflectd.conversation.entries import Entry

# In hundredths of a point, so that sums are exact. A turn is worth one point.
POINT = 100
STEER = 700
TOOL_RESULT = 15
SURE = 2100
PAUSE_TURNS = 3


class Tally(NamedTuple):
    """What has happened since the last reflection or nudge."""

    turns: int = 0
    steers: int = 0
    tools: int = 0
    ever_reset: bool = False
    roll_due: bool = False
    """A human turn has come since the last roll."""
    reflecting: bool = False
    just_rejected: bool = False
    owed: bool = False
    """The dice came up on a turn that ended in a question, so the nudge is the next turn's."""

    def next_turn(self) -> "Tally":
        return self.after(Entry("prompt"))

    def after(self, entry: Entry) -> "Tally":
        if entry.is_reflection:
            return RESET
        if entry.kind == "prompt":
            return self._replace(
                turns=self.turns + 1, roll_due=True, reflecting=False, just_rejected=False
            )
        if self.reflecting or entry.kind in ("aside", "choice", "compaction", "rewind"):
            return self
        if entry.kind == "result":
            return self._replace(tools=self.tools + 1)
        if entry.kind == "rejection":
            return self._replace(steers=self.steers + 1, just_rejected=True)
        # A rejection and the interrupt that follows it are one steer.
        if entry.kind == "interrupt" and not self.just_rejected:
            return self._replace(steers=self.steers + 1)
        return self._replace(just_rejected=False)


RESET = Tally(ever_reset=True, reflecting=True)


def pressure(tally: Tally, dice: Dice) -> int:
    if not dice.loaded or (tally.ever_reset and tally.turns <= PAUSE_TURNS):
        return 0
    return tally.steers * STEER + tally.tools * TOOL_RESULT


def count(tally: Tally, dice: Dice) -> int:
    return (tally.turns * POINT + pressure(tally, dice)) // (dice.turns_per_die * POINT)


def _is_sure(tally: Tally, dice: Dice) -> bool:
    return tally.owed or pressure(tally, dice) >= SURE


def chance(tally: Tally, config: Config) -> float:
    """Of a nudge, if a turn ends with this tally."""
    if not config.enabled or config.nudge.policy == "off":
        return 0.0
    if config.nudge.policy == "every-turn" or _is_sure(tally, config.dice):
        return 1.0
    return 1 - (1 - 1 / config.dice.sides) ** count(tally, config.dice)


def next_roll(tally: Tally, config: Config) -> str:
    """In a few words, if the next turn brings no more pressure."""
    if not config.enabled:
        return "off"
    if config.nudge.policy != "dice":
        return config.nudge.policy
    coming = tally.next_turn()
    if _is_sure(coming, config.dice):
        return "sure"
    if dice := count(coming, config.dice):
        return f"{dice}d{config.dice.sides} {chance(coming, config):.0%}"
    points = tally.turns + pressure(coming, config.dice) // POINT
    return f"in {config.dice.turns_per_die - points} turns"


def roll(
    tally: Tally, config: Config, random: Random, *, asked: bool = False
) -> tuple[bool, Tally]:
    """Whether the turn that just ended brings a nudge, and the tally that follows.

    One draw against the chance of any die showing its highest side stands for all the dice.
    """
    if tally.roll_due and random.random() < chance(tally, config):
        return after_a_hit(tally, asked=asked)
    return False, tally._replace(roll_due=False)


def after_a_hit(tally: Tally, *, asked: bool) -> tuple[bool, Tally]:
    """A nudge would bury what the agent has just `asked` the user."""
    if asked:
        return False, tally._replace(roll_due=False, owed=True)
    return True, RESET


def cause(tally: Tally, dice: Dice) -> tuple[str, int]:
    """What weighs most, "steers", "tools" or "turns", and how many of it there were."""
    weights = [(tally.turns * POINT, "turns", tally.turns)]
    if pressure(tally, dice):
        weights += [(tally.steers * STEER, "steers", tally.steers)]
        weights += [(tally.tools * TOOL_RESULT, "tools", tally.tools)]
    _, name, number = max(weights)
    return name, number
