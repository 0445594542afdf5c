"""What `doctor` looks at in Claude Code."""

import json
from functools import partial
from pathlib import Path

from reflectd.hosts import editor
from reflectd.hosts.claude import managed, plugin, sandbox, settings
from reflectd.hosts.setup import REINSTALL, Examination, Verdicts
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
        "plugin": _plugin,
        "settings": _settings,
        "policy": _policy,
        "sandbox": _sandbox,
        "other tools": _other_tools,
    }
    return {name: partial(examine, folder) for name, examine in named.items()}


def _plugin(folder: Path, _: Project) -> Verdicts:
    if not plugin.is_installed(folder):
        yield "fail", f"not installed; {REINSTALL}"
    elif outdated := plugin.outdated(folder):
        yield "fail", f"{', '.join(list(outdated)[:3])} missing or out of date; {REINSTALL}"
    else:
        yield "ok", str(plugin.path(folder))


def _settings(folder: Path, _: Project) -> Verdicts:
    content = settings.load(folder)
    if lookup(content, ["env", "VISUAL"]) != plugin.menu_command(folder):
        yield "fail", f"VISUAL does not open the menu; {REINSTALL}"
    elif missing := settings.missing_rules(content):
        yield "fail", f"the allow rule {missing[0]} is missing; {REINSTALL}"
    else:
        yield "ok", "VISUAL and the allow rules are in place"
    for base, layer in settings.in_force(Path.cwd()):
        visual = settings.environment(layer).get("VISUAL")
        if base != folder and visual and not editor.is_ours(visual):
            yield "warn", f"the settings of {base} set their own VISUAL; remove it to get the menu"
    for key, silencing in _SWITCHES:
        layers = reversed(settings.in_force(Path.cwd()))
        values = ((base, lookup(layer, key)) for base, layer in layers)
        base, value = next(((b, v) for b, v in values if v is not None), (folder, None))
        if value is silencing and base != managed.FOLDER:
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
