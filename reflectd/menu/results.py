"""The rows about finished jobs: putting a result in the prompt, and taking it back."""

from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from reflectd.hosts import editor
from reflectd.jobs import offers
from reflectd.jobs import record as jobs
from reflectd.jobs.record import Job
from reflectd.jobs.run_job import ask_about
from reflectd.menu import keys
from reflectd.menu.page import Choice
from reflectd.menu.picker import Picker
from reflectd.menu.state import MenuState
from reflectd.system.errors import ReflectdError
from reflectd.text import display
from reflectd.thinking import enhance, results

_MOST_CHARACTERS = 4000
_SECONDS_TO_READ = 2


def preview(menu: MenuState, row: Choice) -> tuple[str, RenderableType]:
    job = jobs.get(row.subject)
    own = "enter put it in the prompt · ctrl-x dismiss"
    if row.kind == "original":
        own = _keys_of_an_original(menu, job)
    remark = results.remark(job)
    above = [Text(display.line(remark), "yellow")] if remark else []
    return own, Group(*above, _content(job))


def act(menu: MenuState, picker: Picker, choice: Choice) -> str | None:
    if choice.key == keys.TAKE_BACK:
        return _take_back(menu)
    job = jobs.get(choice.subject or _next_in_line(menu))
    match choice.kind, choice.key:
        case "original", keys.ENTER:
            _restore(menu, job)
            return None
        case ("result" | "aside", keys.ENTER) | ("original", keys.PASTE):
            _take(menu, job)
            return None
        case "result" | "aside", keys.ARCHIVE | keys.DELETE:
            ask_about("collect", job.id, target="")
            return f"Dismissed. `reflectd job show {job.id}` still has it."
    return ""


def _take(menu: MenuState, job: Job) -> None:
    """It takes the place of a result that the user has not touched, so prompts do not pile up."""
    earlier = [one for one in results.in_the_box(menu.project, menu.prompt) if _may_go(one.job)]
    warnings = [results.remark(job), results.lost_images(job, editor.read(menu.prompt).text)]
    if earlier and earlier[-1].job.id != job.id:
        ask_about("set-aside", earlier[-1].job.id)
        results.take_out(earlier[-1], menu.prompt)
        menu.say_in_passing(f"“{display.line(earlier[-1].job.title, 30)}” is back in the menu")
    results.land(job, menu.prompt)
    ask_about("collect", job.id, target="")
    if any(warnings):
        menu.say_in_passing("; ".join(filter(None, warnings)), _SECONDS_TO_READ)


def _may_go(job: Job) -> bool:
    """The client drops an image whose token leaves the box."""
    return not results.attachments(job)


def _take_back(menu: MenuState) -> str | None:
    landed = results.in_the_box(menu.project, menu.prompt)
    if not landed:
        return "The prompt holds no result as it was put there, so nothing was taken back."
    job = landed[-1].job
    ask_about("set-aside", job.id)
    results.take_out(landed[-1], menu.prompt, enhance.original(job) if job.draft else "")
    if loss := enhance.loss(job):
        menu.say_in_passing(loss, _SECONDS_TO_READ)
    return None


def _restore(menu: MenuState, job: Job) -> None:
    if rewrite := _rewrite_to_replace(menu, job):
        if rewrite.job.id != job.id:
            ask_about("set-aside", rewrite.job.id)
        results.take_out(rewrite, menu.prompt, enhance.original(job))
    else:
        editor.swap(menu.prompt, [], enhance.original(job))


def _rewrite_to_replace(menu: MenuState, job: Job) -> results.Landed | None:
    """Its own, or else one whose images its draft has too."""
    rewrites = [one for one in results.in_the_box(menu.project, menu.prompt) if one.job.draft]
    own = [one for one in rewrites if one.job.id == job.id]
    images = set(results.attachments(job))
    others = [one for one in rewrites if images.issuperset(results.attachments(one.job))]
    return next(reversed(own or others), None)


def _keys_of_an_original(menu: MenuState, job: Job) -> str:
    first = "enter add this draft after what you have written since"
    is_free = editor.read(menu.prompt).holds_only([enhance.original(job)])
    if is_free or _rewrite_to_replace(menu, job):
        first = "enter put this draft back"
    return f"{first} · tab the rewrite" if job.state == "done" else first


def _content(job: Job) -> RenderableType:
    if not job.draft:
        return _shown(job.result)
    if job.state != "done":
        return _shown(enhance.original(job))
    both = Table(box=None, expand=True, pad_edge=False, header_style="bold")
    for heading in ("Original", "Rewrite"):
        both.add_column(heading, ratio=1, overflow="fold")
    both.add_row(_shown(enhance.original(job)), _shown(results.text_of(job)))
    return both


def _shown(text: str) -> Text:
    return Text(display.printable(display.clip(text, _MOST_CHARACTERS)))


def _next_in_line(menu: MenuState) -> str:
    """Of this session's own, the one that has waited longest, which the mod's line names."""
    offered = offers.for_caller(menu.project, menu.caller)
    waiting = [offer.job for offer in offered if offer.kind == "result"]
    if not waiting:
        raise ReflectdError("no result is waiting")
    own = [job for job in waiting if job.client_pid == menu.caller.client_pid]
    return min(own, key=lambda job: job.ended or job.created).id if own else waiting[0].id
