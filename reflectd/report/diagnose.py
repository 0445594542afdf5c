"""What is broken or switched off. `status`, `doctor` and `report` all show this one list."""

import time
from collections.abc import Callable, Sequence
from datetime import date, timedelta
from functools import partial
from pathlib import Path

from reflectd.checks import health as checks
from reflectd.config.loading import load_config
from reflectd.corrections import inbox
from reflectd.extraction import backlog
from reflectd.jobs import budget
from reflectd.jobs import record as jobs
from reflectd.learnings import adoption
from reflectd.report import diagnose_install
from reflectd.rules import health as rules
from reflectd.seeds.snapshot import Snapshot
from reflectd.sessions import record as sessions
from reflectd.sessions.record import Session
from reflectd.store import disk, notices, records
from reflectd.store.projects import Project
from reflectd.system import errors, paths
from reflectd.tasks import storage as tasks
from reflectd.text import display, failures

_RECENT = timedelta(days=1)


def problems(
    project: Project, folder: Path | None = None, latest: Sequence[jobs.Job] = ()
) -> list[str]:
    """`latest` holds what the daemon knows of jobs, which a full disk keeps from their records."""
    found = [*diagnose_install.problems(project), *of_project(project, folder, latest)]
    return list(dict.fromkeys(found))


def across(projects: list[Project]) -> list[str]:
    """The first is where the command runs. The problems of the others open with their names."""
    if not projects:
        return []
    here, *others = projects
    found = problems(here, here.inside(Path.cwd()))
    for other in others:
        if other.root.is_dir():
            found += [f"{other.root.name}: {one}" for one in of_project(other) if one not in found]
    return found


def of_project(
    project: Project, folder: Path | None = None, latest: Sequence[jobs.Job] = ()
) -> list[str]:
    found = [unwritable] if (unwritable := disk.problem()) else []
    readers: list[Callable[[], object]] = [
        lambda: found.extend(diagnose_install.of_settings(project)),
        lambda: found.extend(rules.problems(project, load_config(project), folder)),
        lambda: found.extend(checks.problems(project)),
        lambda: found.extend(adoption.sync(project)),
        partial(inbox.listed, project, found),
        partial(backlog.listed, found),
        partial(Snapshot.load_all, project.data / "snapshots", found),
        partial(Session.load_all, sessions.folder(), found),
        partial(tasks.listed, project, found),
        partial(notices.waiting, project),
        partial(budget.spent, date.today()),
        *(partial(records.Record.load_all, each, found) for each in _other_folders(project)),
    ]
    for read in readers:
        try:
            read()
        except (errors.ReflectdError, OSError) as error:
            found.append(failures.explain(error))
    known = {job.id: job for job in (*jobs.listed(project, found), *latest)}
    failed = [job for job in known.values() if job.state == "failed"]
    for job in [job for job in failed if records.now() - job.created < _RECENT][:3]:
        found.append(f"job {job.id} failed: {job.error}; see `reflectd job show {job.id}`")
    if paths.hook_failure().exists():
        ago = time.time() - paths.hook_failure().stat().st_mtime
        if ago < _RECENT.total_seconds():
            found.append(
                f"a hook could not reach the daemon {display.age(ago)}; run `reflectd doctor`"
            )
    return list(dict.fromkeys(found))


def _other_folders(project: Project) -> list[Path]:
    """Whatever their kind, the records in these must at least parse, and not be too new."""
    return [paths.data(), paths.data() / "installs", project.data, project.data / "checks"]
