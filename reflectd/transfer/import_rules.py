"""Taking in an export's rules: into their files at the user's word, and otherwise as proposals."""

from contextlib import suppress
from datetime import date
from pathlib import Path

from reflectd.corrections import accept, storage
from reflectd.corrections.record import Proposal
from reflectd.rules import changes, sameness
from reflectd.rules.changes import Editor
from reflectd.rules.ledger import History
from reflectd.rules.recurrence import Recurrence
from reflectd.rules.rule import Rule
from reflectd.seeds.record import Origin
from reflectd.sessions.context import Context
from reflectd.store.projects import Project
from reflectd.text import display
from reflectd.text.redact import redact
from reflectd.transfer import import_plan
from reflectd.transfer.export_record import ExportedRule
from reflectd.transfer.import_arrived import Arrived
from reflectd.transfer.import_plan import Here, Left, New


def is_over_all_projects(project: Project) -> bool:
    """A rules file loads in every project below it, as from the home folder or from ~/code."""
    if Path.home().resolve().is_relative_to(project.root):
        return True
    is_a_repository = any((project.root / name).exists() for name in (".git", ".hg", ".jj", ".svn"))
    return not is_a_repository and any(project.root.glob("*/.git"))


def take(
    context: Context, exported: list[ExportedRule], arrived: Arrived, *, as_proposals: bool
) -> list[New]:
    """Returns those that are still to be proposed."""
    to_propose: list[New] = []
    if not exported:
        return to_propose
    with changes.editing(context.project, context.config) as editor:
        for one in import_plan.standings(editor, exported):
            if isinstance(one, Left):
                arrived.left.append(
                    (f"rule {display.line(redact(one.exported.text), 50)}", one.why)
                )
                arrived.left_rule_ids.add(one.exported.id)
            elif isinstance(one, Here):
                _note_here(editor, one, arrived, with_history=not as_proposals)
            elif as_proposals:
                arrived.rule_ids[one.exported.id] = sameness.identity(one.text)
                to_propose.append(one)
            else:
                _write(context, editor, one, arrived)
            if isinstance(one, New) and one.like:
                arrived.alike.append((one.like, one.text))
    return to_propose


def propose(project: Project, new: New, arrived: Arrived) -> None:
    seed = _waiting(project, new.text)
    arrived.count(seed is None, "proposal", new.text)
    if seed is None:
        seed = _plant(project, new)
    arrived.proposed.append(seed)


def _note_here(editor: Editor, here: Here, arrived: Arrived, *, with_history: bool) -> None:
    history = editor.history(here.rule)
    if with_history:
        _take_history(editor, here.rule, here.exported)
    elif _new_recurrences(history, here.exported) or (here.exported.said and not history.said):
        why = "they would count as your own words, so they need --yes"
        arrived.left.append((f"the quotes of rule {here.rule.id}", why))
    arrived.rule_ids[here.exported.id] = here.rule.id
    arrived.count(False, "rule", here.rule.text)
    if here.differs:
        arrived.differing.append((here.rule, display.line(redact(here.exported.text))))


def _write(context: Context, editor: Editor, new: New, arrived: Arrived) -> None:
    exported = new.exported
    day = date.today()
    with suppress(ValueError):  # a date typed by hand
        day = date.fromisoformat(exported.date)
    rule, is_new = editor.add(
        new.text, exported.category, day, scope=exported.scope, paths=new.paths, force=True
    )
    _take_history(editor, rule, exported)
    arrived.rule_ids[exported.id] = rule.id
    arrived.count(is_new, "rule", rule.text)
    if is_new:
        arrived.rule_files[editor.shown(rule.file)] += 1
    if proposal := _waiting(context.project, new.text):
        accept.settle(context.project, proposal, rule)


def _take_history(editor: Editor, rule: Rule, exported: ExportedRule) -> None:
    history = editor.history(rule)
    history.said = history.said or _said(exported)
    history.recurrences += _new_recurrences(history, exported)


def _new_recurrences(history: History, exported: ExportedRule) -> list[Recurrence]:
    new: list[Recurrence] = []
    for recurrence in exported.recurrences:
        recurrence = recurrence.model_copy(update={"evidence": redact(recurrence.evidence)})
        if recurrence not in history.recurrences and recurrence not in new:
            new.append(recurrence)
    return new


def _said(exported: ExportedRule) -> str:
    return display.line(redact(exported.said), 1000)


def _waiting(project: Project, text: str) -> Proposal | None:
    spelling = sameness.identity(text)
    return next((one for one in storage.waiting(project) if one.says(spelling)), None)


def _plant(project: Project, new: New) -> Proposal:
    rationale = "It came with `reflectd import`."
    if new.like:
        rationale += f" It is like your rule {new.like.id}: {new.like.text}"
    wanted = Proposal(
        title=new.text,
        rationale=rationale,
        said=_said(new.exported),
        scope=new.exported.scope,
        paths=list(new.paths),
        category=display.line(redact(new.exported.category), 60),
        origin=Origin(source="import"),
    )
    return storage.put(project, wanted)[0]
