"""A thought agent thinks a seed through."""

import json
import re
from pathlib import Path

from reflectd import display, outline, records, texts
from reflectd.actions import briefing
from reflectd.actions.context import Context, submit
from reflectd.config import Mode
from reflectd.jobs.record import Input, Job
from reflectd.seeds import anchors, snapshot, store
from reflectd.seeds.record import Expansion, Seed


def start(context: Context, seed: Seed, mode: Mode, target: Path | None) -> Job:
    agents = context.config.agents
    job = context.new_job(
        agent="expander",
        title=display.line(seed.title, 80),
        mode=mode,
        model=agents.model,
        permissions=agents.permissions,
        seed=seed.id,
        target=str(target.absolute()) if target else "",
    )
    role = texts.render("agents/expander", root=job.root)
    facts, closing = _facts(context, seed), briefing.closing(job)
    rationale = display.clip(seed.rationale, 20_000)
    message = texts.render("prompts/expand", title=seed.title, rationale=rationale)
    if agents.context == "fork" and seed.origin.can_fork:
        # A fork keeps the original's system prompt, so the brief has to be in the message.
        message = texts.join(texts.render("prompts/expand-fork"), role, facts, closing, message)
        given = Input(message=message, fork=seed.origin.transcript, fork_offset=seed.origin.offset)
        return submit(job, given)
    if turns := snapshot.load(context.project, seed.id).last(agents.context):
        told = _as_json([turn.model_dump() for turn in turns])
        facts = texts.join(facts, texts.render("prompts/expand-turns", turns=told))
    return submit(job, Input(brief=texts.join(role, facts, closing), message=message))


def _facts(context: Context, seed: Seed) -> str:
    places = [anchors.follow(context.project, anchor) for anchor in seed.anchors]
    facts = {
        "lens": seed.lens,
        "proposed_artifact": seed.artifact,
        "anchors": {place.where: place.state for place in places},
        "earlier_conclusions": [expansion.conclusion for expansion in seed.expansions[-5:]],
    }
    known = {key: value for key, value in facts.items() if value}
    return texts.render("prompts/expand-facts", facts=_as_json(known)) if known else ""


def _as_json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, indent=1)


def finish(job: Job, output: str) -> None:
    result = briefing.cleaned(output)
    job.result = briefing.flag_missing_paths(job, result)
    expansion = Expansion(
        job=job.id, at=records.now(), conclusion=conclusion(result), result=job.result
    )
    if store.path_of(job.project, job.seed).exists():
        with store.editing(job.project, job.seed) as seed:
            store.attach(seed, expansion)


def conclusion(result: str) -> str:
    """The `## Conclusion` section, or failing that the last paragraph."""
    page = outline.of(result)
    for heading in reversed(page.headings):
        body = "".join(page.lines[heading.body.start : heading.body.stop]).strip()
        if heading.title.strip("*: ").casefold() == "conclusion" and body:
            return body
    return display.clip(re.split(r"\n\s*\n", result.strip())[-1], 600)
