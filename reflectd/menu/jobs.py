"""The rows about unfinished and failed jobs, and what the menu does while one runs."""

import os

from reflectd import hosts
from reflectd.config.model import Mode
from reflectd.hosts import editor
from reflectd.jobs import record as jobs
from reflectd.jobs import window
from reflectd.jobs.record import Job
from reflectd.jobs.run_job import ask_about
from reflectd.menu import keys, progress
from reflectd.menu.page import Choice
from reflectd.menu.picker import Picker
from reflectd.menu.state import MenuState
from reflectd.sessions import mod
from reflectd.system.errors import ReflectdError
from reflectd.text import display
from reflectd.thinking import results


def preview(menu: MenuState, row: Choice) -> tuple[str, str]:
    job = jobs.get(row.subject)
    if row.kind == "failed":
        return "enter dismiss", f"The {job.noun} failed: {job.error}"
    log = "\n".join(job.files.log_lines()[-30:])
    first = "enter go to the agent" if job.mode == "interactive" else "enter watch"
    return f"{first} · ctrl-d cancel", log or "Waiting to start."


def act(menu: MenuState, picker: Picker, choice: Choice) -> str | None:
    target = str(menu.prompt.absolute())
    match choice.kind, choice.key:
        case "running", keys.ENTER:
            _adopt_if_orphaned(menu, jobs.get(choice.subject))
            job = ask_about("collect", choice.subject, target=target)
            if job.mode == "interactive":
                attend(menu, job)
            else:
                _wait(menu, job)
            return None
        case "running", keys.DELETE:
            if not ask_about("cancel", choice.subject).holds_draft:
                return "Cancelled."
            ask_about("collect", choice.subject, target=target)
            return "Cancelled. Your draft is back in the prompt."
        case "failed", _:
            return f"The job failed: {ask_about('collect', choice.subject, target='').error}"
    return ""


def _adopt_if_orphaned(menu: MenuState, job: Job) -> None:
    caller = menu.caller
    if job.is_orphan and caller.client_pid:
        ask_about("adopt", job.id, session=caller.session, client_pid=caller.client_pid)


def mode(menu: MenuState, key: str) -> Mode:
    usual = menu.context().config.agents.mode
    if key != keys.OTHER:
        return usual
    return "interactive" if usual == "auto" else "auto"


def mode_keys(menu: MenuState, verb: str) -> str:
    return f"enter {verb} ({mode(menu, keys.ENTER)}) · ctrl-o {mode(menu, keys.OTHER)}"


def attend(menu: MenuState, job: Job, note: str = "") -> None:
    """The session stands still while the menu is open, so this waits only where it has to."""
    if job.is_over or _has_to_wait(menu, job):
        _wait(menu, job, note)
        return
    if job.mode == "interactive" and job.window:
        window.visit(job.window)
    leave(menu, job, takes_draft=mod.runs_in(menu.caller.client_pid))


def leave(menu: MenuState, job: Job, *, takes_draft: bool) -> None:
    """With `takes_draft`, an enhancer's draft leaves the box, to make room for the rewrite."""
    if not menu.caller.client_pid:  # a shell has no box to come back to
        _wait(menu, job)
        return
    job = _release(menu, job, takes_draft=takes_draft)
    if job.watched:  # it has ended meanwhile
        _tell_how_it_ended(menu, job)
    elif not mod.runs_in(menu.caller.client_pid):
        menu.say_in_passing(f"⏳ {job.doing} “{display.line(job.title, 30)}”; Ctrl-G will have it")


def _has_to_wait(menu: MenuState, job: Job) -> bool:
    caller = menu.caller
    if not caller.client_pid:
        return True
    if job.mode == "interactive" and not (job.window and window.is_at_hand(job.window)):
        return True  # the agent has no terminal but this one
    if mod.runs_in(caller.client_pid):
        return False
    # Only an open menu can then land the result with no key, and an idle session loses nothing.
    lender = hosts.named(caller.host).require_editor()
    return not lender.is_busy(caller.client_pid, caller.session, os.environ)


def _wait(menu: MenuState, job: Job, note: str = "") -> None:
    job = progress.follow(job, menu.tty, note)
    if job.is_over:
        _tell_how_it_ended(menu, job)
    elif mod.runs_in(menu.caller.client_pid):
        _release(menu, job, takes_draft=True)


def _release(menu: MenuState, job: Job, *, takes_draft: bool) -> Job:
    """An image would be lost with its draft, so that stays."""
    box = editor.read(menu.prompt)
    is_its_draft = bool(job.draft) and box.text.strip() in results.drafts_of(job)
    holds_draft = takes_draft and is_its_draft and not box.attachments
    job = ask_about("release", job.id, holds_draft=holds_draft)
    if holds_draft and job.holds_draft and not job.watched:
        editor.write(menu.prompt, "")
    return job


def _tell_how_it_ended(menu: MenuState, job: Job) -> None:
    if job.state == "failed":
        ask_about("collect", job.id, target="")  # seen, so no later menu tells of it
        raise ReflectdError(f"The {job.noun} failed: {job.error}. Your draft is unchanged.")
    if job.warning:
        menu.say_in_passing(job.warning, seconds=2)
