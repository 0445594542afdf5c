"""What each row does."""

from reflectd.actions import archive, enhance, expand, remember
from reflectd.actions.context import ask_about
from reflectd.config import editing, raw
from reflectd.config.model import Mode
from reflectd.jobs import record as jobs
from reflectd.jobs.record import Job
from reflectd.menu import editors, progress, rows
from reflectd.menu.picker import ARCHIVE, DELETE, OTHER_MODE, REWORD, Choice, Picker
from reflectd.menu.state import MenuState
from reflectd.seeds import inbox
from reflectd.seeds.describe import fork_note
from reflectd.seeds.record import Seed
from reflectd.system import files, paths
from reflectd.system.errors import ReflectdError
from reflectd.text import display


def act(menu: MenuState, picker: Picker, choice: Choice) -> str | None:
    """Returns a line for the menu to show, or None to go back to the prompt."""
    kind, _, subject = choice.row.partition(":")
    match kind, choice.key:
        case "seed", _:
            return _seed(menu, picker, inbox.get(menu.project, subject), choice.key)
        case "enhance", key if key in ("", OTHER_MODE):
            return _wait(menu, enhance.start(menu.context(), menu.prompt, _mode(menu, key)))
        case "result" | "running", "":
            return _wait(menu, ask_about("collect", subject, target=str(menu.prompt.absolute())))
        case "result", key if key in (ARCHIVE, DELETE):
            ask_about("collect", subject, target="")
            return f"Dismissed. `reflectd job show {subject}` still has it."
        case "failed", _:
            return f"The job failed: {ask_about('collect', subject, target='').error}"
        case "running", key if key == DELETE:
            ask_about("cancel", subject)
            return "Cancelled."
        case "original", "":
            enhance.take_back(jobs.get(subject), menu.prompt)
            return None
        case "setting", "":
            return _cycle(menu, picker, subject)
        case "clean", "":
            return _clean_up(menu, picker, subject)
    return ""


def _mode(menu: MenuState, key: str) -> Mode:
    is_auto = (menu.context().config.agents.mode == "auto") != (key == OTHER_MODE)
    return "auto" if is_auto else "interactive"


def _wait(menu: MenuState, job: Job, note: str = "") -> str | None:
    job = progress.follow(job, menu.tty, note)
    if job.state == "failed":
        ask_about("collect", job.id, target="")  # seen, so no later menu tells of it
        raise ReflectdError(f"The {job.noun} failed: {job.error}. Your draft is unchanged.")
    return None


def _seed(menu: MenuState, picker: Picker, seed: Seed, key: str) -> str | None:
    context, title = menu.context(), f"“{display.line(seed.title, 60)}”"
    if key == DELETE:
        if not picker.confirm(f"Delete {title} for good?", "Delete it"):
            return ""
        inbox.delete(menu.project, seed.id)
        return f"Deleted {title}."
    if key == ARCHIVE and seed.archived:
        archive.restore(context, [seed.id])
        return f"Restored {title}."
    if key == ARCHIVE:
        rule = archive.rule_to_retire(context, archive.archive(context, seed.id))
        if rule and picker.confirm(
            f"If a check enforces it now, retire “{rule.text}”?", "Retire it"
        ):
            remember.forget(context, rule.id)
            return "Archived the seed and retired the rule."
        return f"{'Rejected' if seed.kind == 'proposal' else 'Archived'} {title}."
    if seed.kind == "proposal":
        return _accept(menu, seed, reword=key == REWORD) if key != OTHER_MODE else ""
    if key == REWORD:
        return ""
    note = fork_note(seed, context.config)
    return _wait(menu, expand.start(context, seed, _mode(menu, key), menu.prompt), note)


def _accept(menu: MenuState, proposal: Seed, *, reword: bool) -> str:
    context, text = menu.context(), proposal.title
    if reword:
        # The file stays until the rule is in, so that a refusal loses none of the user's wording.
        scratch = paths.runtime() / f"rule-{proposal.id}.md"
        files.write(scratch, files.read(scratch) or text + "\n")
        failed = editors.own(context.config.menu.editor)[0].edit(str(scratch))
        if failed or not (text := files.read(scratch).strip()):
            return ""
    rule = remember.accept(context, proposal, text).rule
    if reword:
        scratch.unlink()
    return f"Added the rule under {rule.category}. `reflectd rule undo` takes it back."


def _cycle(menu: MenuState, picker: Picker, key: str) -> str:
    now, usual = str(raw.flatten(raw.read())[key]), rows.SETTINGS[key][1]
    if now not in usual:
        menu.own_values[key] = now
    values = [*usual, *filter(None, [menu.own_values.get(key)])]
    following = values[(values.index(now) + 1) % len(values)]
    warning = "Let expanding agents change files and run commands without asking?"
    if following == "skip" and not picker.confirm(warning, "Skip all permission checks"):
        editing.change(key, usual[0])  # or there would be no way round to it
        return f"Not skipping. The next value is {usual[0]}, so that is set now."
    editing.change(key, following)
    return ""


def _clean_up(menu: MenuState, picker: Picker, which: str) -> str:
    ids = archive.ids_in(menu.context(), which)
    counted = display.count(len(ids), "seed")
    if not ids:
        return "There are none."
    if which == "archived":
        if not picker.confirm(f"Delete {counted} for good?", "Delete them"):
            return ""
        inbox.delete(menu.project, *ids)
        return f"Deleted {counted}."
    if which == "unarchived" and not picker.confirm(f"Archive {counted}?", "Archive them"):
        return ""
    archive.archive_many(menu.context(), ids)
    return f"Archived {counted}."
