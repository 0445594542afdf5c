"""The plugin folder that Claude Code loads in place."""

import json
import shlex
import sys
from pathlib import Path

from reflectd import __version__, hosts
from reflectd.hosts import hook_script, launcher, skills
from reflectd.system import files
from reflectd.system.errors import ReflectdError
from reflectd.text.jsonread import read_json

# Event: matcher. No hook here holds up a tool call, or a request that is not our own command.
_HOOKED = {
    **dict.fromkeys(("SessionStart", "Stop", "SessionEnd", "PreCompact", "PostCompact")),
    **dict.fromkeys(("SubagentStart", "SubagentStop", "FileChanged")),
    "UserPromptExpansion": "^reflectd:(keep|seed)$",
}
_ROOT = "${CLAUDE_PLUGIN_ROOT}"
_MARK = ".written-by-reflectd"


def path(folder: Path) -> Path:
    return folder / "skills" / "reflectd"


def menu_command(folder: Path) -> str:
    """The launcher's folder is also on the PATH of the agent's Bash."""
    return f"{shlex.quote(str(path(folder) / 'bin' / 'reflectd'))} menu"


def registered_hook(folder: Path) -> list[str]:
    try:
        hook = read_json(path(folder) / "hooks/hooks.json")["hooks"]["Stop"][0]["hooks"][0]
        return [hook["command"].replace(_ROOT, str(path(folder))), *hook["args"]]
    except (LookupError, TypeError, AttributeError):
        return []


def _contents() -> dict[str, str]:
    # After a compaction the client shows this command to the user, as it stands here.
    hook = {"type": "command", "command": f"{_ROOT}/hook.py", "args": [], "timeout": 5}
    hooks = {
        event: [({"matcher": matcher} if matcher else {}) | {"hooks": [hook]}]
        for event, matcher in _HOOKED.items()
    }
    manifest = {
        "name": "reflectd",
        "version": __version__,
        "description": "Reflection, seeds, rules and postmortems",
        "author": {"name": "reflectd"},
    }
    return {
        _MARK: sys.executable,
        "hook.py": hook_script.text(hosts.named("claude")),
        "bin/reflectd": launcher.text(),
        **{f"skills/{name}/SKILL.md": text for name, text in skills.rendered().items()},
        "agents/psp.md": skills.render("psp-agent"),
        "hooks/hooks.json": json.dumps({"hooks": hooks}, indent=2) + "\n",
        ".claude-plugin/plugin.json": json.dumps(manifest, indent=2) + "\n",
    }


def is_installed(folder: Path) -> bool:
    return (path(folder) / _MARK).is_file()


def refuse_if_foreign(folder: Path) -> None:
    plugin = path(folder)
    if plugin.exists() and not is_installed(folder) and any(plugin.iterdir()):
        raise ReflectdError(f"{plugin} was not written by reflectd; move it away and try again")


def outdated(folder: Path) -> dict[str, str]:
    wanted = _contents().items()
    return {
        name: text for name, text in wanted if not hook_script.is_written(path(folder) / name, text)
    }


def write(folder: Path) -> None:
    for name, text in outdated(folder).items():
        files.write(path(folder) / name, text, 0o644)
        if text.startswith("#!"):
            (path(folder) / name).chmod(0o755)


def refresh(folder: Path) -> None:
    if files.read_exact(path(folder) / _MARK) == sys.executable:
        write(folder)


def delete(folder: Path) -> list[Path]:
    """Returns its folders, which are left."""
    top = path(folder).resolve()
    inside = list(top.rglob("*")) if is_installed(folder) else []
    folders = {each for each in inside if each.is_dir() and not each.is_symlink()}
    for file in set(inside) - folders:
        files.delete(file)
    return [top, *folders] if inside else []
