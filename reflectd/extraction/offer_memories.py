"""Offering as rules the corrections that a host has kept privately. Its files are only read."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from reflectd import hosts
from reflectd.corrections import offer as offering
from reflectd.corrections.match import Known
from reflectd.corrections.record import Proposal
from reflectd.hosts.instructions import Memory
from reflectd.rules import gate, remember
from reflectd.seeds.record import Origin
from reflectd.sessions.context import Context
from reflectd.text import display

_LONGEST_RULE = 400
_REASONS = re.compile(r"\*\*(?:Why|How to apply)")
_INSTRUCTS = re.compile(
    r"(?i)^(?:use|run|avoid|keep|do)\b|\b(?:never|always|don.t|must|should|prefers?)\b"
)


class Found(NamedTuple):
    memory: Memory
    proposal: Proposal | None
    """None where it is a rule already, or the user has dealt with it."""
    refusal: str = ""


def offer(context: Context) -> Iterator[Found]:
    known = Known(remember.rules_of(context))
    for host in hosts.ALL:
        folders = sorted(context.project.folders())
        for memory in (m for folder in folders for m in host.instructions.memories(folder)):
            try:
                text = _as_a_rule(memory)
            except gate.Refused as refusal:
                yield Found(memory, None, str(refusal))
                continue
            proposal = Proposal(
                title=text,
                scope="private",  # as the memory is
                rationale=f"From {host.title}'s memory, in {memory.path}:\n\n"
                + display.clip(memory.text, 10_000),
                origin=Origin(source="memory", host=host.name),
            )
            yield Found(memory, offering.offer(known, proposal))


def _as_a_rule(memory: Memory) -> str:
    """A memory opens with what to do, and goes on with why and how."""
    body = re.sub(r"(?m)^#.*\n", "", memory.text).strip()
    first, *rest = re.split(r"\n[ \t]*+\n", _REASONS.split(body, maxsplit=1)[0].strip())
    opening = f"{first}\n{rest[0]}" if rest and first.endswith(":") else first
    opening = re.sub(r"(?<!:)\n[-*] ", "; ", opening).replace(":\n- ", ": ")
    # A summary is often only a title, which no gate can tell from a sentence.
    if _INSTRUCTS.search(memory.summary):
        with suppress(gate.Refused):
            return _admitted(opening)
        return _admitted(memory.summary)
    return _admitted(opening)


def _admitted(text: str) -> str:
    if len(text) > _LONGEST_RULE:
        raise gate.Refused("it is too long for one rule; word one with `reflectd rule add`")
    return gate.admit_from_model(text)
