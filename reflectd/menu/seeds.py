"""What can be done with a seed, and the page with those of all projects."""

from rich.text import Text

from reflectd.checks import retire
from reflectd.corrections import inbox, tend
from reflectd.jobs import offers
from reflectd.learnings import edit_seed
from reflectd.menu import jobs, keys, secrets
from reflectd.menu.first_page import seed_row
from reflectd.menu.page import Choice, Page, Row
from reflectd.menu.picker import Picker
from reflectd.menu.state import MenuState
from reflectd.rules import remember
from reflectd.seeds import paste
from reflectd.seeds.describe import describe, fork_note
from reflectd.seeds.freshness import IN_THE_MENU
from reflectd.seeds.record import Seed
from reflectd.sessions import survey
from reflectd.store import projects
from reflectd.store.projects import Project
from reflectd.text import display
from reflectd.thinking import expand


def page(menu: MenuState) -> Page:
    menu.other_projects = {one.id: one for one in survey.with_the_others(menu.project)}
    every = inbox.search(list(menu.other_projects.values()))
    wanted = IN_THE_MENU[menu.context().config.menu.filter]

    def row(found: inbox.Found, *, whole: bool = False) -> Row:
        elsewhere = "" if found.project == menu.project else found.project.id
        key, label = seed_row(found.seed, found.freshness, elsewhere, whole=whole)
        return key, f"\x1b[36m{display.line(projects.name_of(found.project), 24)}\x1b[0m {label}"

    rows = [row(found) for found in every if found.freshness in wanted]
    return Page(
        ["Seeds of all projects: type to search · esc back"],
        rows,
        [] if rows else ["None is listed. A search finds archived seeds too."],
        lambda: [row(found, whole=True) for found in every],
    )


def preview(menu: MenuState, row: Choice) -> tuple[str, Text]:
    project, seed = chosen(menu, row)
    pasting = "tab paste the expansion · shift-tab the seed" if seed.expansions else "tab paste"
    first = "enter or"
    if project == menu.project:
        first = f"{jobs.mode_keys(menu, 'expand')} · ctrl-t with tools ·"
    rest = f"ctrl-e edit · ctrl-x {'restore' if seed.archived else 'archive'} · ctrl-d delete"
    about = describe(project, seed, menu.context().config, _host(menu), with_code=True)
    return f"{first} {pasting} · {rest}", about


def act(menu: MenuState, picker: Picker, choice: Choice) -> str | None:
    project, seed = chosen(menu, choice)
    title = f"“{display.line(seed.title, 60)}”"
    match choice.key:
        # An agent reads only the project of the session that asks for it.
        case keys.ENTER | keys.OTHER | keys.WITH_TOOLS if project == menu.project:
            return _expand(menu, seed, choice.key)
        case keys.ENTER | keys.PASTE | keys.PASTE_UNEXPANDED:
            expanded = choice.key != keys.PASTE_UNEXPANDED
            paste.paste(menu.project, project, seed, menu.prompt, expanded=expanded)
            return None
        case keys.EDIT:
            edited = edit_seed.in_editor(project, seed, menu.edit, secrets.asker(picker))
            return "" if edited == seed else f"Changed “{display.line(edited.title, 60)}”."
        case keys.DELETE if picker.confirm(f"Delete {title} for good?", "Delete it"):
            tend.delete(project, seed.id)
            return f"Deleted {title}."
        case keys.ARCHIVE if seed.archived:
            tend.restore(project, [seed.id])
            return f"Restored {title}."
        case keys.ARCHIVE:
            tend.archive(project, [seed.id])
            if project == menu.project and _retired_its_rule(menu, picker, seed):
                return "Archived the seed and forgot the rule."
            return f"{'Rejected' if seed.kind == 'proposal' else 'Archived'} {title}."
    return ""


def _expand(menu: MenuState, seed: Seed, key: str) -> str | None:
    for kind, other in offers.for_caller(menu.project, menu.caller):
        if kind == "running" and other.seed == seed.id:
            menu.page = ""
            menu.cursor = f"running:{other.id}"
            return "An agent is expanding that seed already."
    context = menu.context()
    if key == keys.WITH_TOOLS:
        job = expand.start(context, seed, "interactive", menu.prompt, "ask")
    else:
        job = expand.start(context, seed, jobs.mode(menu, key), menu.prompt)
    jobs.attend(menu, job, fork_note(seed, context.config, _host(menu)))
    return None


def chosen(menu: MenuState, row: Choice) -> tuple[Project, Seed]:
    seed_id, _, project_id = row.subject.partition("/")
    project = menu.other_projects[project_id] if project_id else menu.project
    return project, inbox.get(project, seed_id)


def _host(menu: MenuState) -> str:
    return menu.caller.host if menu.caller.client_pid else ""


def _retired_its_rule(menu: MenuState, picker: Picker, seed: Seed) -> bool:
    rule = retire.rule_to_retire(menu.context(), seed)
    if rule is None:
        return False
    question = f"If a test or a linter enforces it now, forget “{rule.text}”?"
    if not picker.confirm(question, "Forget it"):
        return False
    remember.forget(menu.context(), rule.id)
    return True
