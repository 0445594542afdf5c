"""Putting a seed into the prompt as it is, with no agent."""

import os
from pathlib import Path

from reflectd import hosts
from reflectd.hosts import editor
from reflectd.seeds import anchors
from reflectd.seeds.record import Seed
from reflectd.store import projects
from reflectd.store.projects import Project
from reflectd.text import display, prompts

# So that the mark does not pass for the user's own text.
_LEFT_OUT = "[⚠ secret not stored: type it again]"


def paste(here: Project, project: Project, seed: Seed, target: Path, *, expanded: bool) -> None:
    """With `expanded`, the seed's last expansion, if it has one."""
    body = seed.expansions[-1].result if expanded and seed.expansions else _as_text(project, seed)
    body = body.replace("[redacted]", _LEFT_OUT)
    if project.id == here.id:
        text = with_its_id(body, seed.id, editor.host_of(target) or hosts.DEFAULT)
    else:
        name = projects.name_of(project)
        text = prompts.join(
            body, prompts.render("prompts/seed-elsewhere", id=seed.id, project=name)
        )
    editor.append(target, display.printable(text))


def with_its_id(text: str, seed_id: str, host: hosts.Host) -> str:
    """So that the session can offer to archive the seed when the work is done."""
    offer = prompts.render("prompts/seed-id", id=seed_id)
    return prompts.join(text, host.events.for_agent(offer, os.environ))


def _as_text(project: Project, seed: Seed) -> str:
    parts = [seed.rationale]
    if not seed.rationale.startswith(seed.title.rstrip("…")):
        parts.insert(0, seed.title)
    if seed.artifact:
        parts.append(prompts.render("prompts/seed-artifact", artifact=seed.artifact))
    places = [anchors.follow(project, anchor) for anchor in seed.anchors]
    if code := ", ".join(place.where for place in places if place.state != "gone"):
        parts.append(prompts.render("prompts/seed-anchors", places=code))
    return prompts.join(*parts)
