"""The part of a reply that starts an enhancer."""

from functools import partial

from reflectd.jobs import record as jobs
from reflectd.sessions import mod
from reflectd.sessions.context import Context
from reflectd.sessions.hook_call import HookCall, Part, slash_command
from reflectd.system.errors import ReflectdError
from reflectd.text import display
from reflectd.thinking import enhance

_USE_THE_MENU = "Ctrl-G and then Ctrl-F enhances the draft in the box"


def enhance_command(call: HookCall) -> Part:
    return slash_command(call, "enhance", partial(_enhance, call))


def _enhance(call: HookCall, context: Context, draft: str) -> list[str]:
    if not draft:
        return ["type the draft after the command, as in: /reflectd:enhance fix the cart"]
    if not call.has_user or call.start_job is None:
        raise ReflectdError("there is no input box here; `reflectd enhance FILE` enhances a file")
    if call.host.events.lacks_login(call.event, call.env):
        raise ReflectdError(f"{call.host.title} keeps your login from its hooks; {_USE_THE_MENU}")
    job, given = enhance.prepare(context, draft, "auto", watched=False)
    # With an image in it, the client puts the command back in the box.
    job.holds_draft = not call.host.require_editor().attachments(draft)
    title = f"“{display.line(job.title, 30)}”"
    if _is_under_way(job):
        job.files.secrets.unlink(missing_ok=True)
        return [f"{title} is being enhanced already"]
    call.start_job(job, given)
    if mod.runs_in(job.client_pid):
        return [f"✨ enhancing {title}; it comes to the input box"]
    return [f"✨ enhancing {title}; Ctrl-G will have it"]


def _is_under_way(job: jobs.Job) -> bool:
    """A command that seemed to get no answer is typed again, and must not be paid for twice."""
    unfinished = (other for other in jobs.listed(job.project) if not other.is_over)
    return any((other.session, other.draft) == (job.session, job.draft) for other in unfinished)
