"""Examines each link from a host's client to the daemon, and names the remedy."""

import os
import re
import shutil
import subprocess
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

from reflectd.actions import diagnose
from reflectd.actions.context import Context
from reflectd.config import opting_out, raw
from reflectd.config.loading import load_config
from reflectd.hosts import Host, hook_script, setup
from reflectd.hosts.receipt import Install
from reflectd.hosts.setup import REINSTALL, Examination, Level, Verdicts
from reflectd.rules import health, ruleset
from reflectd.seeds import adoption
from reflectd.setup import install, service
from reflectd.store import disk
from reflectd.store.projects import Project
from reflectd.system import daemon_client, errors, paths
from reflectd.text import failures

_PROGRAMS = (("tmux", "-V", (3, 2)), ("fzf", "--version", (0, 38)))


class Finding(NamedTuple):
    level: Level
    check: str
    detail: str


def examine() -> list[Finding]:
    findings, examinations = [], _of_the_install()
    try:
        project = Context.here().project
        examinations += _OF_THE_PROJECT.items()
    except errors.ReflectdError as error:
        project = Project("", Path.cwd())
        is_as_wished = isinstance(error, opting_out.Excluded)
        findings.append(Finding("ok" if is_as_wished else "fail", "config", str(error)))
    for name, examination in examinations:
        try:
            for level, detail in examination(project):
                if detail not in (earlier.detail for earlier in findings):
                    findings.append(Finding(level, name, detail))
        except (errors.ReflectdError, OSError, subprocess.SubprocessError) as error:
            findings.append(Finding("fail", name, failures.explain(error)))
    return findings


def _of_the_install() -> list[tuple[str, Examination]]:
    """A host's files come before the daemon, which mends them as it starts."""
    used = [Install.here(host) for host in setup.installed()] or install.choose([]).wanted
    return [
        *(("programs", partial(_client, host)) for host, _ in used),
        ("programs", _programs),
        ("data", _data),
        *(("python", partial(_interpreter, *each)) for each in used),
        *(named for host, folder in used for named in host.setup.examinations(folder).items()),
        ("daemon", _daemon),
        *(("hook", partial(_hook, *each)) for each in used),
    ]


def _data(_: Project) -> Verdicts:
    if problem := disk.problem():
        yield "fail", problem


def _client(host: Host, _: Project) -> Verdicts:
    client = host.agents.program(os.environ, None)
    yield (
        ("ok", client) if client else ("fail", f"{host.title} is missing; {host.agents.HOW_TO_GET}")
    )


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


def _config(project: Project) -> Verdicts:
    ignored: list[str] = []
    if load_config(project, ignored).enabled:
        yield "ok", "valid"
    else:
        yield (
            "warn",
            f"switched off here; see `enabled` in {raw.PROJECT_FILE} or the config",
        )
    if ignored:
        yield (
            "warn",
            f"{raw.PROJECT_FILE} may not set {', '.join(ignored)}; use `reflectd config set`",
        )


def _interpreter(host: Host, folder: Path, _: Project) -> Verdicts:
    echo = host.setup.echo(folder, "")
    if echo and (gone := hook_script.missing_interpreter(Path(echo[0][0]))):
        yield "fail", f"the hooks' Python, {gone}, is gone; {REINSTALL}"


def _daemon(_: Project) -> Verdicts:
    if daemon_client.pid() and not daemon_client.answers():
        raise errors.ReflectdError(daemon_client.STUCK)
    yield "ok", f"pid {daemon_client.start()}"
    if service.is_installed() and (said := service.systemctl("is-active", service.UNITS[0])):
        yield "warn", f"systemd's socket is not active ({said}); run `reflectd install --service`"


def _hook(host: Host, folder: Path, _: Project) -> Verdicts:
    """Runs the very command that the client would."""
    word = os.urandom(8).hex()
    if (echo := host.setup.echo(folder, word)) is None:
        yield "fail", f"no hook is registered; {REINSTALL}"
        return
    arguments, payload = echo
    answer = ""
    with suppress(OSError, subprocess.TimeoutExpired):
        answer = subprocess.run(
            arguments, input=payload, capture_output=True, text=True, timeout=10
        ).stdout
    if word not in answer:
        yield "fail", f"no answer came back; {REINSTALL}, and see `reflectd daemon logs`"
        return
    yield "ok", f"{host.title}'s hook reaches the daemon"
    if paths.hook_failure().exists():
        paths.hook_failure().unlink()
        yield "warn", "an earlier hook could not reach the daemon; see `reflectd daemon logs`"


def _rules(project: Project) -> Verdicts:
    rules = ruleset.read(project, load_config(project), Path.cwd(), strict=False)
    yield from (("ok", line) for line in health.summary(rules) if rules.rules)


def _records(project: Project) -> Verdicts:
    problems = diagnose.problems(project)
    yield from (("warn", problem) for problem in problems)
    if not problems:
        yield "ok", str(paths.data())


def _learnings(project: Project) -> Verdicts:
    if adoption.found(project) and shutil.which("git"):
        listing = ["git", "ls-files", "--cached", "--others", "--exclude-standard", adoption.FOLDER]
        listed = subprocess.run(listing, cwd=project.root, capture_output=True, text=True).stdout
        if any(
            not name.lower().endswith(("readme.md", ".gitignore")) for name in listed.splitlines()
        ):
            yield "warn", f"git would commit the files in {adoption.FOLDER}/; add it to .gitignore"


_OF_THE_PROJECT = {"config": _config, "rules": _rules, "records": _records, "learnings": _learnings}
