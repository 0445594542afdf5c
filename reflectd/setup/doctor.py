"""Examines each link from a host's client to the daemon, and names the remedy."""

import os
import re
import shutil
import subprocess
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

from reflectd.config import opting_out
from reflectd.hosts import Host, echo, installer, setup
from reflectd.hosts.receipt import Install
from reflectd.hosts.verdicts import Examination, Level, Verdicts
from reflectd.report import diagnose_install
from reflectd.sessions import mod
from reflectd.sessions import record as sessions
from reflectd.sessions.context import Context
from reflectd.setup import install, project_doctor, service
from reflectd.store import disk, records
from reflectd.store.projects import Project
from reflectd.system import daemon_client, errors, paths
from reflectd.text import display, failures

_PROGRAMS = (("tmux", "-V", (3, 2)), ("fzf", "--version", (0, 38)))


class Finding(NamedTuple):
    level: Level
    check: str
    detail: str
    host: str | None = None


def examine() -> list[Finding]:
    used = [Install.here(host) for host in setup.installed()] or install.choose([]).wanted
    findings = []
    project = Project("", Path.cwd())
    try:
        project = Context.here().project
    except opting_out.Excluded as error:
        findings.append(Finding("ok", "config", str(error)))
        findings += [Finding("warn", "config", p) for p in diagnose_install.where_kept_out(error)]
    except errors.ReflectdError as error:
        findings.append(Finding("fail", "config", str(error)))
    # A host's files come before the daemon, which mends them as it starts.
    for each in used:
        findings += _findings(_of_files(*each), project, each.host.name)
    findings += _findings({"programs": _programs, "data": _data, "daemon": _daemon}, project)
    for each in used:
        links = {"hook": partial(_hook, *each), "mod": partial(_mod, each.host)}
        findings += _findings(links, project, each.host.name)
    if project.id:
        findings += _findings(project_doctor.EXAMINATIONS, project)
    return _without_repeats(findings)


def entries_to_add() -> list[str]:
    with suppress(errors.ReflectdError, OSError):  # a finding names a broken file
        return list(install.describe(install.left_to_add([*map(Install.here, setup.installed())])))
    return []


def _without_repeats(findings: list[Finding]) -> list[Finding]:
    """One cause can fail several examinations."""
    kept: list[Finding] = []
    for finding in findings:
        is_repeat = any(finding.detail == earlier.detail for earlier in kept)
        if finding.level == "ok" or not is_repeat:
            kept.append(finding)
    return kept


def _findings(
    examinations: Mapping[str, Examination], project: Project, host: str | None = None
) -> Iterator[Finding]:
    for name, examination in examinations.items():
        try:
            for level, detail in examination(project):
                yield Finding(level, name, detail, host)
        except (errors.ReflectdError, OSError, subprocess.SubprocessError) as error:
            yield Finding("fail", name, failures.explain(error), host)


def _of_files(host: Host, folder: Path) -> dict[str, Examination]:
    return {"programs": partial(_client, host), **diagnose_install.examinations(host, folder)}


def _data(_: Project) -> Verdicts:
    if problem := disk.problem():
        yield "fail", problem


def _client(host: Host, _: Project) -> Verdicts:
    if client := host.setup.program(os.environ, None):
        yield "ok", client
    else:
        yield "fail", f"{host.title} is missing; {host.setup.how_to_get}"


def _programs(_: Project) -> Verdicts:
    for name, flag, oldest in _PROGRAMS:
        if shutil.which(name) is None:
            yield "fail", f"{name} is missing; install it with apt or brew"
            continue
        said = subprocess.run([name, flag], capture_output=True, text=True, timeout=10).stdout
        version = tuple(map(int, re.findall(r"\d+", said)[:2]))
        if version and version < oldest:
            yield "fail", f"{name} is older than {oldest[0]}.{oldest[1]}; upgrade it"
        else:
            yield "ok", f"{name} {'.'.join(map(str, version))}"


def _daemon(_: Project) -> Verdicts:
    if problem := daemon_client.problem():
        raise errors.ReflectdError(problem)
    yield "ok", f"pid {daemon_client.start()}"
    if service.is_installed() and (said := service.systemctl("is-active", service.UNITS[0])):
        yield "warn", f"systemd's socket is not active ({said}); run `reflectd install --service`"


def _hook(host: Host, folder: Path, _: Project) -> Verdicts:
    """Runs the very command that the client would."""
    word = os.urandom(8).hex()
    command = installer.hook_command(host, folder)
    remedy = installer.reinstall(host)
    if not command:
        yield "fail", f"no hook is registered; {remedy}"
        return
    answer = ""
    with suppress(OSError, subprocess.TimeoutExpired):
        answer = subprocess.run(
            command, input=echo.payload(word), capture_output=True, text=True, timeout=10
        ).stdout
    if word not in answer:
        yield "fail", f"no answer came back; {remedy}, and see `reflectd daemon logs`"
        return
    yield "ok", f"{host.title}'s hook reaches the daemon"
    if paths.hook_failure().exists():
        paths.hook_failure().unlink()
        yield "warn", "an earlier hook could not reach the daemon; see `reflectd daemon logs`"


def _mod(host: Host, _: Project) -> Verdicts:
    """Only a session can show it, so this goes by the open ones, or else by the last."""
    if host.events.render_sight is None:
        return
    known = sessions.Session.load_all(sessions.folder())
    own = [each for each in known if each.host == host.name and each.client_pid]
    clients = {each.client_pid for each in own if each.is_live(records.now())}
    without = sum(not mod.runs_in(client) for client in clients)
    so = "so results wait in Ctrl-G; a new session loads it, if the client has and allows mods"
    if without:
        yield "warn", f"does not run in {display.count(without, 'open session')}, {so}"
    elif clients:
        yield "ok", f"runs in {display.count(len(clients), 'open session')}"
    elif not own:
        yield "ok", "no session has tried it yet"
    elif max(own, key=lambda each: each.seen).has_mod:
        yield "ok", "ran in the last session"
    else:
        yield "warn", f"did not run in the last session, {so}"
