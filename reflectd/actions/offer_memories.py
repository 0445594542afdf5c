"""Offering as rules the corrections that a host has kept privately. Its files are only read."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from reflectd import hosts
from reflectd.actions import propose, remember
from reflectd.actions.context import Context
from reflectd.hosts.instructions import Memory
from reflectd.rules import gate
from reflectd.seeds.record import Origin, Seed
from reflectd.text import display

_LONGEST_RULE = 400


class Found(NamedTuple):
    memory: Memory
    proposal: Seed | None
    """None where it is a rule already, or the user has dealt with it."""
    refusal: str = ""


def offer(context: Context) -> Iterator[Found]:
    rules = remember.rules_of(context)
    for host in hosts.ALL:
        folders = sorted(context.project.folders())
        for memory in (m for folder in folders for m in host.instructions.memories(folder)):
            try:
                text = _as_a_rule(memory)
            except gate.Refused as refusal:
                yield Found(memory, None, str(refusal))
                continue
            seed = Seed(
                kind="proposal",
                title=text,
                rationale=f"From {host.title}'s memory, in {memory.path}:\n\n"
                + display.clip(memory.text, 10_000),
                origin=Origin(source="memory", host=host.name),
            )
            yield Found(memory, None if rules.same(text) else propose.offer(context.project, seed))


def _as_a_rule(memory: Memory) -> str:
    """A memory opens with what to do, and goes on with why and how."""
    body = re.sub(r"(?m)^#.*\n", "", memory.text).strip()
    opening = re.split(r"\n[ \t]*+\n|\*\*(?:Why|How to apply)", body, maxsplit=1)[0]
    if 0 < len(opening) <= _LONGEST_RULE:
        try:
            return gate.admit_from_model(opening)
        except gate.Refused:
            pass
    return gate.admit_from_model(memory.summary or opening)
