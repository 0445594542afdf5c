"""The rows about jobs, and waiting for one."""

from reflectd.config.model import Mode
from reflectd.hosts import editor
from reflectd.jobs import offers
from reflectd.jobs import record as jobs
from reflectd.jobs.record import Job
from reflectd.jobs.run_job import ask_about
from reflectd.menu import keys, progress
from reflectd.menu.page import Choice
from reflectd.menu.picker import Picker
from reflectd.menu.state import MenuState
from reflectd.system.errors import ReflectdError
from reflectd.text import prompts
from reflectd.thinking import enhance


def preview(menu: MenuState, row: Choice) -> tuple[str, str]:
    job = jobs.get(row.subject)
    if row.kind == "result":
        return "enter put it in the prompt · ctrl-x dismiss", job.result
    if row.kind == "failed":
        return "enter dismiss", f"The {job.noun} failed: {job.error}"
    if row.kind == "original":
        text = enhance.original(job)
        shown = prompts.join(enhance.loss(job), text)
        if editor.read(menu.prompt).holds_only([text, *enhance.rewrites(menu.project)]):
            return "enter put this draft back", shown
        return "enter add this draft after what you have written since", shown
    log = "\n".join(job.files.log_lines()[-30:])
    return "enter watch · ctrl-d cancel", log or "Waiting to start."


def act(menu: MenuState, picker: Picker, choice: Choice) -> str | None:
    job_id = choice.subject or _newest_result(menu)
    match choice.kind, choice.key:
        case "result" | "running", keys.ENTER:
            wait(menu, ask_about("collect", job_id, target=str(menu.prompt.absolute())))
            return None
        case "result", keys.ARCHIVE | keys.DELETE:
            ask_about("collect", job_id, target="")
            return f"Dismissed. `reflectd job show {job_id}` still has it."
        case "failed", _:
            return f"The job failed: {ask_about('collect', job_id, target='').error}"
        case "running", keys.DELETE:
            ask_about("cancel", job_id)
            return "Cancelled."
        case "original", keys.ENTER:
            enhance.take_back(jobs.get(job_id), menu.prompt)
            return None
    return ""


def mode(menu: MenuState, key: str) -> Mode:
    usual = menu.context().config.agents.mode
    if key != keys.OTHER:
        return usual
    return "interactive" if usual == "auto" else "auto"


def mode_keys(menu: MenuState, verb: str) -> str:
    return f"enter {verb} ({mode(menu, keys.ENTER)}) · ctrl-o {mode(menu, keys.OTHER)}"


def wait(menu: MenuState, job: Job, note: str = "") -> None:
    job = progress.follow(job, menu.tty, note)
    if job.state == "failed":
        ask_about("collect", job.id, target="")  # seen, so no later menu tells of it
        raise ReflectdError(f"The {job.noun} failed: {job.error}. Your draft is unchanged.")


def _newest_result(menu: MenuState) -> str:
    for offer in offers.for_caller(menu.project, menu.caller):
        if offer.kind == "result":
            return offer.job.id
    raise ReflectdError("no result is waiting")
