"""A thought agent thinks a seed through."""

import re
from pathlib import Path

from reflectd import hosts
from reflectd.config.model import Mode, Permissions
from reflectd.corrections import inbox
from reflectd.hosts import excluded_work
from reflectd.jobs import run_job
from reflectd.jobs.kind import Kind
from reflectd.jobs.record import Input, Job
from reflectd.seeds import anchors, paste, shelf, snapshot
from reflectd.seeds.record import Expansion, Seed
from reflectd.sessions.caller import Caller
from reflectd.sessions.context import Context
from reflectd.store import records
from reflectd.text import display, markdown, prompts
from reflectd.thinking import brief_agent


def start(
    context: Context,
    seed: Seed,
    mode: Mode,
    target: Path | None,
    permissions: Permissions | None = None,
) -> Job:
    agents = context.config.agents
    may_fork = agents.context == "fork" and seed.origin.can_fork
    if may_fork and excluded_work.is_in(Path(seed.origin.transcript)):
        may_fork = False  # the agent gets the seed's turns, which leave that work out
    if may_fork and context.caller == Caller():  # a shell can start the host that has the session
        context = Context(context.project, context.cwd, Caller(host=seed.origin.host))
    job = run_job.new(
        context,
        KIND,
        title=display.line(seed.title, 80),
        mode=mode,
        model=agents.model,
        permissions=permissions or agents.permissions,
        seed=seed.id,
        target=str(target.absolute()) if target else "",
    )
    role = prompts.render("agents/expander", root=job.root)
    facts = _facts(context, seed)
    closing = brief_agent.closing(job)
    rationale = display.clip(seed.rationale, 20_000)
    message = prompts.render("prompts/expand", title=seed.title, rationale=rationale)
    if may_fork and seed.origin.host == job.host:
        # A fork keeps the original's system prompt, so the brief has to be in the message.
        message = prompts.join(prompts.render("prompts/expand-fork"), role, facts, closing, message)
        given = Input(message=message, fork=seed.origin.transcript, fork_offset=seed.origin.offset)
        return run_job.submit(job, given)
    told = snapshot.load(context.project, seed.id).last(agents.context)
    turns = brief_agent.turns("prompts/expand-turns", told)
    brief = prompts.join(role, brief_agent.rules_note(context, job), facts, turns, closing)
    return run_job.submit(job, Input(brief=brief, message=message))


def _facts(context: Context, seed: Seed) -> str:
    places = [anchors.follow(context.project, anchor) for anchor in seed.anchors]
    facts = {
        "lens": seed.lens,
        "proposed_artifact": seed.artifact,
        "anchors": {place.where: place.state for place in places},
        "earlier_conclusions": [expansion.conclusion for expansion in seed.expansions[-5:]],
    }
    known = {key: value for key, value in facts.items() if value}
    if not known:
        return ""
    return prompts.render("prompts/expand-facts", facts=brief_agent.as_json(known))


def finish(job: Job, output: str) -> None:
    result = brief_agent.cleaned(output)
    job.warning = brief_agent.missing_paths(job, result)
    expansion = Expansion(
        job=job.id, at=records.now(), conclusion=conclusion(result), result=result
    )
    job.result = paste.with_its_id(result, job.seed, hosts.named(job.host))
    if found := inbox.find(job.project, job.seed):
        with shelf.holding(job.project, found).editing(found.id) as seed:
            seed.attach(expansion)


def conclusion(result: str) -> str:
    """The `## Conclusion` section, or failing that the last paragraph."""
    page = markdown.outline(result)
    for heading in reversed(page.headings):
        body = "".join(page.lines[heading.body.start : heading.body.stop]).strip()
        if heading.title.strip("*: ").casefold() == "conclusion" and body:
            return body
    return display.clip(re.split(r"\n\s*\n", result.strip())[-1], 600)


KIND = Kind("expand", "expander", "expansion", "Expanding", finish)
