"""What `doctor` looks at in the current project."""

from pathlib import Path

from reflectd.config.loading import load_config
from reflectd.hosts.verdicts import Verdicts
from reflectd.learnings import learning_files
from reflectd.report import diagnose, diagnose_install
from reflectd.rules import health, ruleset
from reflectd.store.projects import Project
from reflectd.system import git, paths


def _config(project: Project) -> Verdicts:
    problems = list(diagnose_install.of_settings(project))
    yield from (("warn", problem) for problem in problems)
    if not problems:
        yield "ok", "valid"


def _rules(project: Project) -> Verdicts:
    rules = ruleset.read(project, load_config(project), Path.cwd(), strict=False)
    yield from (("ok", line) for line in health.summary(rules) if rules.rules)


def _records(project: Project) -> Verdicts:
    problems = diagnose.problems(project, Path.cwd())
    yield from (("warn", problem) for problem in problems)
    if not problems:
        yield "ok", str(paths.data())


def _learnings(project: Project) -> Verdicts:
    if not learning_files.found(project):
        return
    listed = git.files(project.root, learning_files.FOLDER)
    if any(not name.lower().endswith(("readme.md", ".gitignore")) for name in listed):
        yield (
            "warn",
            f"git would commit the files in {learning_files.FOLDER}/; add it to .gitignore",
        )


EXAMINATIONS = {"config": _config, "rules": _rules, "records": _records, "learnings": _learnings}
