"""`reflectd rule extract`."""

from pathlib import Path

import click

from reflectd.cli import common, waiting
from reflectd.corrections import accept as accepting
from reflectd.corrections import describe, storage
from reflectd.corrections.record import Proposal
from reflectd.extraction import apply_findings
from reflectd.extraction import extract as extracting
from reflectd.extraction.apply_findings import Did
from reflectd.jobs.record import Job
from reflectd.rules import describe as describe_rules
from reflectd.rules import remember
from reflectd.sessions.context import Context
from reflectd.system.errors import ReflectdError
from reflectd.text import display


@click.command()
@click.argument("transcript", required=False, type=click.Path(path_type=Path))
@click.option("--focus", default="", help="What to look for above all.")
@click.option("--propose/--write", default=None, help="Put rules in the inbox, or in the file.")
@common.json_option
def extract(transcript: Path | None, focus: str, propose: bool | None, as_json: bool) -> None:
    """Have a small model draw rules and learnings from a session.

    TRANSCRIPT defaults to this project's latest. On a terminal it shows each rule and asks,
    unless you pass --write or --propose. In a script, rules are written, unless rules.auto is
    "propose".
    """
    context = Context.here()
    asks = propose is None and common.is_attended()
    earlier = {proposal.id for proposal in storage.waiting(context.project)}
    if (job := extracting.start(context, transcript, focus, asks or propose)) is None:
        return common.report(as_json, None, "Nobody typed anything in that session.")
    job = waiting.until_over(job)
    if asks:
        _ask_about(context, job, extracting.proposed_by(job, earlier))
    undo = "`reflectd rule undo` takes the rules back." if job.counts.get(Did.WROTE) else ""
    cost = "" if job.cost_usd is None else f"Cost: {display.dollars(job.cost_usd)}"
    return common.report(as_json, common.job_fields(job), job.result, undo, cost)


def _ask_about(context: Context, job: Job, proposals: list[Proposal]) -> None:
    rules = remember.rules_of(context)
    chosen = []
    for proposal in proposals:
        common.note(describe.offered(rules, proposal))
        try:
            if click.confirm("Write it?", err=True):
                chosen.append(proposal)
        except click.Abort:
            raise ReflectdError("nothing was written; the proposals wait in Ctrl-G") from None
        finally:
            common.note("")
    for done in accepting.accept_all(context, chosen):
        for line in describe_rules.delivery(done.rules, done.rule):
            common.note(line)
    apply_findings.note_written(job, [proposal.title for proposal in chosen])
    if len(chosen) < len(proposals):
        common.note("What you did not keep waits in Ctrl-G.")
