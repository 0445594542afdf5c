"""Brings the rules in SpecWeave's side files into the rules file."""

from datetime import date
from functools import partial

from reflectd.rules import changes, section
from reflectd.rules.changes import Editor
from reflectd.rules.section import Item
from reflectd.sessions.context import Context
from reflectd.setup.importers.importer import Importer
from reflectd.system import files
from reflectd.text import markdown
from reflectd.transfer import import_plan, import_rules


def bring(context: Context, importer: Importer) -> None:
    project = context.project
    paths = sorted((project.root / ".specweave" / "skill-memories").glob("*.md"))
    if not paths:
        return
    if import_rules.is_over_all_projects(project):
        importer.leave(paths[0].parent, "rules in this folder would load in all your projects")
        return
    with changes.editing(project, context.config) as rules:
        for path in paths:
            if not project.inside(path):
                importer.leave(path, "it links to a file outside the project")
                continue
            with importer.reading(path):
                page = markdown.outline(files.read(path))
                found = section.items_in(page, range(len(page.lines)))
                category = path.stem.replace("-", " ").title()
                for rule in found:
                    key = f"rule {project.id} {rule.spelling}"
                    if import_plan.was_undone(rules, rule.spelling):
                        importer.forget(key)
                    importer.once(key, f"rule “{rule.text}”", partial(_add, rules, rule, category))
                taken = page.literal.union(*(rule.lines for rule in found))
                for number, line in enumerate(page.lines):
                    if number not in taken and line.lstrip().startswith(("- ", "* ")):
                        importer.leave(f"{path.name}, line {number + 1}", "it is not a dated rule")


def _add(rules: Editor, rule: Item, category: str) -> str | None:
    if rules.was_removed(rule.spelling):
        return "you removed that rule"
    try:
        day = date.fromisoformat(rule.date)
    except ValueError:
        return f"{rule.date} is not a date"
    rules.add(rule.text, category, day)
    return None
