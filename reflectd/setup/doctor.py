"""Checks each link from Claude Code to the daemon, and names the remedy."""

import json
import os
import re
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import Literal, NamedTuple

from reflectd.actions import diagnose
from reflectd.config import raw
from reflectd.config.loading import load_config
from reflectd.hosts.claude import command, draft, events, home
from reflectd.hosts.claude import settings as claude_settings
from reflectd.seeds import adoption
from reflectd.setup import install, plugin, service
from reflectd.store.projects import Project
from reflectd.system import daemon_client, errors, paths
from reflectd.text import failures

_REINSTALL = "run `reflectd install`"
_PROGRAMS = (("tmux", "-V", (3, 2)), ("fzf", "--version", (0, 38)))
_OTHER_TOOLS = {
    "cc-reflection": ("cc-reflect",),
    "cc-dice": ("cc-dice", ".claude/dice", "dice-stop", "dice-session"),
    "SpecWeave": ("specweave",),
}


class Finding(NamedTuple):
    level: Literal["ok", "warn", "fail"]
    check: str
    detail: str


def examine(project: Project) -> list[Finding]:
    findings: list[Finding] = []
    for name, check in _CHECKS.items():
        try:
            findings += [Finding(level, name, detail) for level, detail in check(project)]
        except (errors.ReflectdError, OSError, subprocess.SubprocessError) as error:
            findings.append(Finding("fail", name, failures.explain(error)))
    return findings


Verdicts = Iterator[tuple[Literal["ok", "warn", "fail"], str]]


def _programs(_: Project) -> Verdicts:
    claude = shutil.which("claude")
    yield (
        ("ok", claude) if claude else ("fail", f"`claude` is not on the PATH; {command.HOW_TO_GET}")
    )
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


def _plugin(_: Project) -> Verdicts:
    if not plugin.is_installed():
        yield "fail", f"not installed; {_REINSTALL}"
    elif outdated := plugin.outdated():
        yield "fail", f"{', '.join(list(outdated)[:3])} missing or out of date; {_REINSTALL}"
    else:
        yield "ok", str(plugin.folder())


def _settings(_: Project) -> Verdicts:
    content = claude_settings.parse(claude_settings.read())
    if install.lookup(content, ["env", "VISUAL"]) != install.visual():
        yield "fail", f"VISUAL does not open the menu; {_REINSTALL}"
    elif missing := install.missing_rules(content):
        yield "fail", f"the allow rule {missing[0]} is missing; {_REINSTALL}"
    else:
        yield "ok", "VISUAL and the allow rules are in place"
    for base, layer in claude_settings.in_force(Path.cwd()):
        if layer.get("disableAllHooks"):
            yield "fail", f"disableAllHooks in the settings of {base} silences reflectd; remove it"
        visual = claude_settings.environment(layer).get("VISUAL")
        if base != home.folder() and visual and not draft.is_our_editor(visual):
            yield "warn", "this project's settings set their own VISUAL; remove it to get the menu"


def _sandbox(_: Project) -> Verdicts:
    layers = [layer for _, layer in claude_settings.in_force(Path.cwd())]
    switches = [install.lookup(layer, ["sandbox", "enabled"]) for layer in layers]
    if not next((switch for switch in reversed(switches) if switch is not None), False):
        return
    lists = (install.lookup(layer, ["sandbox", "filesystem", "allowWrite"]) for layer in layers)
    writable = [os.path.expanduser(path) for each in lists for path in each or ()]
    if any(paths.data().is_relative_to(re.sub("^//", "/", path)) for path in writable):
        yield "ok", "the agent may write to the data folder"
    else:
        yield (
            "fail",
            f"the Bash sandbox keeps the agent from saving; {claude_settings.sandbox_remedy()}",
        )


def _daemon(_: Project) -> Verdicts:
    if daemon_client.pid() and not daemon_client.answers():
        raise errors.ReflectdError(daemon_client.STUCK)
    yield "ok", f"pid {daemon_client.start()}"
    if service.is_installed() and (said := service.systemctl("is-active", service.UNITS[0])):
        yield "warn", f"systemd's socket is not active ({said}); run `reflectd install --service`"


def _hook(_: Project) -> Verdicts:
    """Runs the very command that Claude Code would."""
    registered = home.read_json(plugin.folder() / "hooks" / "hooks.json")
    try:
        hook = registered["hooks"]["Stop"][0]["hooks"][0]
        arguments = [hook["command"], *hook["args"]]
    except (LookupError, TypeError):
        yield "fail", f"no hook is registered; {_REINSTALL}"
        return
    word = os.urandom(8).hex()
    payload = json.dumps({"hook_event_name": events.ECHO, "session_id": word, "cwd": os.getcwd()})
    runs = shutil.which(arguments[0]) is not None
    done = runs and subprocess.run(
        arguments, input=payload, capture_output=True, text=True, timeout=10
    )
    if not done or word not in done.stdout:
        yield "fail", f"no answer came back; {_REINSTALL}, and see `reflectd daemon logs`"
        return
    yield "ok", "a round trip through the daemon came back"
    if paths.hook_failure().exists():
        paths.hook_failure().unlink()
        yield "warn", "an earlier hook could not reach the daemon; see `reflectd daemon logs`"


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


def _other_tools(project: Project) -> Verdicts:
    folders = {home.folder(), project.root / ".claude"}
    for path in sorted(path for folder in folders for path in folder.glob("settings*.json")):
        content = home.read_json(path)
        plugins = [name for name, on in (content.get("enabledPlugins") or {}).items() if on]
        hooked = json.dumps([content.get("hooks"), content.get("env"), plugins]).lower()
        for tool, signs in _OTHER_TOOLS.items():
            if any(sign in hooked for sign in signs):
                yield (
                    "warn",
                    f"{tool} is still hooked in by {path}; run `reflectd import`, then remove it",
                )


_CHECKS = {
    "programs": _programs,
    "config": _config,
    "plugin": _plugin,
    "settings": _settings,
    "sandbox": _sandbox,
    "daemon": _daemon,
    "hook": _hook,
    "records": _records,
    "learnings": _learnings,
    "other tools": _other_tools,
}
