"""What the preview says about each row."""

import io

from rich.console import Console
from rich.text import Text

from reflectd.actions import enhance
from reflectd.config import raw
from reflectd.hosts import editor
from reflectd.jobs import record as jobs
from reflectd.menu.state import MenuState
from reflectd.seeds import inbox
from reflectd.seeds.describe import describe
from reflectd.text import display

_CLEAN_UPS = {
    "stale": "Archives the observations that have gone stale. The filter `archived` finds them.",
    "unarchived": "Archives every seed in this project. The filter `archived` finds them.",
    "archived": "Deletes this project's archived seeds for good, after asking.",
}
_MOST_CHARACTERS = 4000


def render(menu: MenuState, row: str, columns: int) -> str:
    keys, body = _content(menu, *row.split(":"))
    if isinstance(body, str):
        body = Text(display.printable(display.clip(body, _MOST_CHARACTERS)))
    output = io.StringIO()
    console = Console(file=output, width=max(20, columns - 1), force_terminal=True)
    console.print(Text(keys, "cyan"), Text(), body, sep="\n")
    return output.getvalue()


def _content(menu: MenuState, kind: str, subject: str) -> tuple[str, str | Text]:
    if kind == "edit":
        return "enter edit", editor.read(menu.prompt).text or "The prompt is empty."
    if kind == "setting":
        return "enter next value", f"{subject}\n\n{raw.descriptions()[subject]}"
    if kind == "clean":
        return "enter do it", _CLEAN_UPS[subject]
    if kind in ("result", "running", "failed", "original"):
        return _job(menu, kind, jobs.get(subject))
    context = menu.context()
    agents = context.config.agents
    modes = f"({agents.mode}) · ctrl-o {'auto' if agents.mode == 'interactive' else 'interactive'}"
    if kind == "enhance":
        about = f"{agents.model} rewrites your draft with a clear structure, real paths and "
        about += "acceptance criteria, and adds no scope. You can get the original back."
        return f"enter enhance {modes}", f"{about}\n\n{editor.read(menu.prompt).text}"
    seed = inbox.get(menu.project, subject)
    keys = f"enter expand {modes}"
    if seed.kind == "proposal":
        keys = "enter accept · ctrl-e edit · ctrl-x " + ("restore" if seed.archived else "reject")
    return keys, describe(menu.project, seed, context.config)


def _job(menu: MenuState, kind: str, job: jobs.Job) -> tuple[str, str]:
    if kind == "result":
        return "enter put it in the prompt · ctrl-x dismiss", job.result
    if kind == "failed":
        return "enter dismiss", f"The {job.noun} failed: {job.error}"
    if kind == "original":
        text = enhance.original(job)
        if editor.read(menu.prompt).holds_only([text, *enhance.rewrites(menu.project)]):
            return "enter put this draft back", text
        return "enter add this draft after what you have written since", text
    return "enter watch · ctrl-d cancel", "\n".join(
        job.files.log_lines()[-30:]
    ) or "Waiting to start."
