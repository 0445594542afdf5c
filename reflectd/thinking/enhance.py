"""An agent rewrites the draft, and the user can always have the original back."""

from pathlib import Path
from typing import Any

from reflectd import hosts
from reflectd.config.model import Mode
from reflectd.hosts import editor
from reflectd.jobs import run_job
from reflectd.jobs.kind import Kind
from reflectd.jobs.record import Input, Job
from reflectd.seeds import snapshot
from reflectd.seeds import storage as seeds
from reflectd.sessions.context import Context
from reflectd.system import files, limits
from reflectd.system.errors import ReflectdError
from reflectd.tasks import storage as tasks
from reflectd.text import display, prompts, redact
from reflectd.thinking import brief_agent, guard, wrapping

LOST = "[⚠ secret lost in a restart: type it again]"
_MOST_TURNS = 3
_NOTES_CHARACTERS = 3000


def start(context: Context, target: Path, mode: Mode, *, watched: bool = True) -> Job:
    draft = editor.read(target)
    text = draft.text.removeprefix(_command(draft.host))
    prepared = prepare(context, text, mode, target=str(target.absolute()), watched=watched)
    return run_job.submit(*prepared)


def prepare(context: Context, text: str, mode: Mode, **fields: Any) -> tuple[Job, Input]:
    if not text.strip("\ufeff \t\r\n"):
        raise ReflectdError("there is no draft to enhance; write a few words first")
    limits.check("the draft", text, limits.DRAFT_BYTES)
    masked, secrets = redact.mask(text)
    plain = files.plain(masked).strip()
    job = run_job.new(
        context,
        KIND,
        title=display.line(plain.partition("\n")[0], 80),
        mode=mode,
        model=context.config.agents.model,
        draft=masked,
        has_secrets=bool(secrets),
        **fields,
    )
    if secrets:
        files.write(job.files.secrets, text)
    brief = prompts.join(
        prompts.render("agents/enhancer", root=job.root),
        brief_agent.rules_note(context, job),
        _project_notes(context),
        _last_turns(context),
        _long_paste(plain),
        brief_agent.closing(job),
    )
    message = prompts.render("prompts/enhance", draft=plain)
    return job, Input(brief=brief, message=message)


def _command(host: hosts.Host) -> str:
    return host.setup.invocation("enhance") + " "


def _last_turns(context: Context) -> str:
    """They tell what "it" and "the other one" are."""
    depth = context.config.agents.context
    depth = _MOST_TURNS if depth == "fork" else min(depth, _MOST_TURNS)
    if not (depth and context.caller.session):
        return ""
    _, taken = snapshot.take("enhance", context.caller.session, context.transcript)
    return brief_agent.turns("prompts/enhance-turns", taken.last(depth))


def _long_paste(draft: str) -> str:
    """To copy it would be most of the job's time and cost."""
    lines = guard.paste(draft).split("\n")
    if len(lines) == 1:
        return ""
    first, last = (brief_agent.as_json(display.line(line, 80)) for line in (lines[0], lines[-1]))
    return prompts.render("prompts/enhance-paste", first=first, last=last)


def _project_notes(context: Context) -> str:
    learnings = seeds.learnings(context.project)
    accepted = [text for task in tasks.listed(context.project) for text in task.improvements]
    notes = [
        *display.bullets(accepted[::-1], _NOTES_CHARACTERS),
        *display.bullets([seed.gist for seed in learnings], _NOTES_CHARACTERS),
    ]
    return prompts.render("prompts/enhance-notes", notes="\n".join(notes)) if notes else ""


def finish(job: Job, output: str) -> None:
    draft = files.plain(job.draft).strip()
    rewrite = wrapping.without(brief_agent.cleaned(output), draft)
    if not rewrite:
        raise ReflectdError("the agent returned nothing")
    job.result = guard.made_whole(rewrite, draft, hosts.named(job.host), Path(job.cwd))
    job.warning = brief_agent.missing_paths(job, rewrite)


def land(job: Job, target: Path) -> None:
    editor.swap(target, as_typed(job), for_the_box(job))


def for_the_box(job: Job) -> str:
    return _with_secrets(job) if job.state == "done" else original(job)


def as_typed(job: Job) -> list[str]:
    """The forms in which the draft may still stand in the box."""
    return [original(job), _command(hosts.named(job.host)) + original(job)]


def original(job: Job) -> str:
    return files.read_exact(job.files.secrets) or redact.unmask(job.draft, _lost(job))


def _lost(job: Job) -> dict[str, str]:
    """A restart empties the runtime folder. A mark must not then pass for what the user wrote."""
    if not job.has_secrets or job.files.secrets.exists():
        return {}
    return dict.fromkeys(redact.MARK.findall(job.draft), LOST)


def loss(job: Job) -> str:
    """What the user has to be told when the draft comes back."""
    lost = len(_lost(job))
    if not lost:
        return ""
    return f"{display.count(lost, 'secret')} in the draft did not survive a restart; look for ⚠"


def _with_secrets(job: Job) -> str:
    hidden = _lost(job)
    if not hidden:
        _, hidden = redact.mask(original(job))
    return redact.unmask(job.result, hidden)


KIND = Kind("enhance", "enhancer", "enhancement", "Enhancing", finish, land)
