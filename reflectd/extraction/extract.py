"""A small model reads a session for corrections."""

from datetime import UTC, datetime
from pathlib import Path
from typing import Literal

from reflectd.config import opting_out
from reflectd.config.loading import load_config
from reflectd.conversation.reader import Reader, fingerprint
from reflectd.corrections import storage as proposals
from reflectd.corrections.record import Proposal
from reflectd.extraction import apply_findings, bookmarks, digest
from reflectd.extraction.findings import Findings
from reflectd.extraction.known import Listing
from reflectd.hosts import excluded_work, transcripts
from reflectd.jobs import run_job
from reflectd.jobs.kind import Kind
from reflectd.jobs.record import Excerpt, Input, Job
from reflectd.rules import remember
from reflectd.sessions.context import Context
from reflectd.store.projects import Project
from reflectd.system.errors import ReflectdError
from reflectd.text import display, prompts
from reflectd.text.redact import redact

Use = Literal["propose", "write", "scan"]
KNOWN_CHARACTERS = 20_000


def start(context: Context, path: Path | None, focus: str, propose: bool | None) -> Job | None:
    """By default, of the caller's session or the project's latest. None if nobody typed in it."""
    path = path or context.transcript or next(iter(transcripts.of_project(context.project)), None)
    if path is None:
        raise ReflectdError("this project has no session yet; name a TRANSCRIPT")
    transcripts.require_readable(path)
    if began := transcripts.host_of(path).transcripts.started_in(path):
        opting_out.require_wanted(began)
    proposes = context.config.rules.auto == "propose" if propose is None else propose
    prepared = prepare(context, path, "propose" if proposes else "write", focus=focus)
    return run_job.submit(*prepared) if prepared else None


def proposed_by(job: Job, earlier: set[str]) -> list[Proposal]:
    """In the order found. `earlier` are the proposals that waited before it began."""
    new = (one for one in proposals.waiting(job.project) if one.id not in earlier)
    origin = ("extraction", job.excerpt.session if job.excerpt else "")
    its_own = (one for one in new if (one.origin.source, one.origin.session) == origin)
    return sorted(its_own, key=lambda one: one.created)


def prepare(
    context: Context,
    path: Path,
    use: Use,
    *,
    session: str = "",
    offset: int = 0,
    since: datetime | None = None,
    focus: str = "",
) -> tuple[Job, Input] | None:
    """None where the user typed nothing after `offset`."""
    reader = transcripts.reader(path, offset, since=since)
    told = digest.digest_of(excluded_work.withheld(reader))
    if not told.said:
        return None
    settings = context.config.rules
    session = session or transcripts.session_of(path)
    said = list(zip(told.said, told.said_at, strict=True))
    excerpt = excerpt_of(reader, session, use, last=told.last, said=said)
    title = f"Session {display.session(session)}"
    job = run_job.new(
        context, KIND, settings.model, title=title, backend=settings.backend, excerpt=excerpt
    )
    message = prompts.join(
        Listing(remember.rules_of(context), KNOWN_CHARACTERS).message(told.text),
        prompts.render("prompts/extract-focus", focus=redact(focus)) if focus else "",
    )
    brief = prompts.render("agents/extractor", most=settings.max_per_session)
    return job, Input(brief=brief, message=message, output_schema=Findings.model_json_schema())


def excerpt_of(
    reader: Reader,
    session: str,
    use: Use,
    *,
    last: datetime | None,
    said: list[tuple[str, datetime | None]],
) -> Excerpt:
    """Of all that `reader` has read."""
    moment = last or datetime.fromtimestamp(reader.path.stat().st_mtime, UTC)
    return Excerpt(
        session=session,
        end=reader.offset,
        fingerprint=fingerprint(reader.path, reader.offset),
        last=last,
        day=moment.astimezone().date(),
        said=[text for text, _ in said],
        said_at=[at for _, at in said],
        use=use,
    )


def finish(job: Job, output: str) -> None:
    if job.excerpt:
        apply_findings.apply(job, job.excerpt, output)
        bookmarks.mark_read(job.project, job.excerpt)


def is_on(project: Project, cwd: str) -> bool:
    """Whether sessions there are read unasked. Raises if the user's settings do not load."""
    if load_config().rules.auto == "off" or opting_out.is_excluded(cwd):
        return False
    return not opting_out.is_switched_off(project)


KIND = Kind(
    "extract",
    "extractor",
    "extraction",
    "Reading",
    finish,
    land=None,
    is_wanted=lambda job: is_on(job.project, job.cwd),
)
