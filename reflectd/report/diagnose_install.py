"""What keeps reflectd from working at all: the daemon, a host's files, or the settings."""

import os
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path

from reflectd.config import exclusions, opting_out, raw
from reflectd.config.loading import load_config
from reflectd.hosts import Host, installer, programs, setup
from reflectd.hosts.verdicts import Examination, Verdicts
from reflectd.store.projects import Project
from reflectd.system import daemon_client
from reflectd.system.errors import ReflectdError
from reflectd.text import failures


def problems(project: Project) -> Iterator[str]:
    """It only looks, and starts no daemon."""
    if problem := daemon_client.problem():
        yield problem
    for host in setup.installed():
        for examine in examinations(host, host.setup.folder(os.environ)).values():
            try:
                yield from (detail for level, detail in examine(project) if level != "ok")
            except (ReflectdError, OSError) as error:
                yield failures.explain(error)


def of_settings(project: Project) -> Iterator[str]:
    ignored: list[str] = []
    is_on = load_config(project, ignored).enabled
    if opting_out.is_off_everywhere():
        yield "reflectd is switched off; `reflectd config set enabled true` switches it on"
    elif not is_on:
        yield opting_out.notice(raw.PROJECT_FILE)
    if ignored:
        yield f"{raw.PROJECT_FILE} may not set {', '.join(ignored)}; use `reflectd config set`"
    yield from exclusions.mistakes(opting_out.named_folders())


def where_kept_out(cause: opting_out.Excluded) -> list[str]:
    found = exclusions.mistakes(opting_out.named_folders())
    if isinstance(cause, opting_out.OptedOut):
        found.append(opting_out.notice(str(cause.file)))
    return found


def examinations(host: Host, folder: Path) -> dict[str, Examination]:
    """By the name that `doctor` shows."""
    return {
        "python": partial(_programs, host, folder),
        **installer.examinations(host, folder),
        "login": partial(_login, host),
    }


def _programs(host: Host, folder: Path, _: Project) -> Verdicts:
    if host.setup.is_installed(folder) and (fault := programs.fault(host.name)):
        yield "fail", f"{fault}; {installer.reinstall(host)}"


def _login(host: Host, _: Project) -> Verdicts:
    with suppress(ReflectdError):  # a broken config is named by itself
        if host.agents is None and load_config().rules.auto != "off":
            yield "warn", f"{host.title} cannot run agents, so background extraction skips it"
        elif problem := extraction_problem(host):
            yield "fail", f"background extraction cannot log in: {problem}"


def extraction_problem(host: Host) -> str:
    """Why background extraction, which is switched on, would fail in this shell's sessions."""
    rules = load_config().rules
    uses_the_client = rules.auto != "off" and rules.backend != "api"
    if host.agents is None or not uses_the_client:
        return ""
    return host.agents.background_problem(os.environ, Path.cwd())
