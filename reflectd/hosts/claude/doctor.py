"""What `doctor` looks at in Claude Code, beyond whether the items are in place."""

import json
from functools import partial
from pathlib import Path

from reflectd.hosts import portable
from reflectd.hosts.claude import managed, sandbox, settings
from reflectd.hosts.verdicts import Examination, Verdicts
from reflectd.store.projects import Project
from reflectd.text.jsonread import lookup, object_at, read_json

_SWITCHES = ((["disableAllHooks"], True), (["enabledPlugins", managed.PLUGIN_ID], False))
_OTHER_TOOLS = {
    "cc-reflection": ("cc-reflect",),
    "cc-dice": ("cc-dice", ".claude/dice", "dice-stop", "dice-session"),
    "SpecWeave": ("specweave",),
}


def examinations(folder: Path) -> dict[str, Examination]:
    named = {
        "settings": _settings,
        "policy": _policy,
        "sandbox": _sandbox,
        "other tools": _other_tools,
    }
    return {name: partial(examine, folder) for name, examine in named.items()}


def _settings(folder: Path, _: Project) -> Verdicts:
    layers = settings.in_force(Path.cwd())
    for base, layer in layers:
        visual = settings.environment(layer).get("VISUAL")
        if base != folder and visual and not portable.is_menu(visual):
            yield "warn", f"the settings of {base} set their own VISUAL; remove it to get the menu"
    for key, silencing in _SWITCHES:
        setting = [(base, layer) for base, layer in layers if lookup(layer, key) is not None]
        if not setting:
            continue
        base, strongest = setting[-1]
        if lookup(strongest, key) is silencing and base != managed.FOLDER:
            yield "fail", f"{'.'.join(key)} in the settings of {base} silences reflectd; remove it"


def _policy(folder: Path, _: Project) -> Verdicts:
    remedy = "only your administrator can change that"
    for key, path, effect in managed.obstacles(managed.files()):
        yield "fail", f"the managed setting {key} in {path} {effect}; {remedy}"
    # The client's copy of the policy from its server, which binds only some kinds of login.
    for key, path, effect in managed.obstacles([folder / "remote-settings.json"]):
        yield "warn", f"under your organisation's login, {key} in {path} {effect}; {remedy}"


def _sandbox(_folder: Path, _: Project) -> Verdicts:
    return sandbox.verdicts(Path.cwd())


def _other_tools(folder: Path, project: Project) -> Verdicts:
    folders = {folder, project.root / ".claude"}
    for path in sorted(path for each in folders for path in each.glob("settings*.json")):
        content = read_json(path)
        plugins = [name for name, on in object_at(content, ["enabledPlugins"]).items() if on]
        hooked = json.dumps([content.get("hooks"), content.get("env"), plugins]).lower()
        for tool, signs in _OTHER_TOOLS.items():
            if any(sign in hooked for sign in signs):
                remedy = "run `reflectd import`, then remove it"
                yield "warn", f"{tool} is still hooked in by {path}; {remedy}"
