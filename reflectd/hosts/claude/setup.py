"""What is installed in Claude Code: a plugin, and a few entries in settings.json."""

import errno
import shutil
from pathlib import Path

from reflectd.hosts import portable
from reflectd.hosts.agents import Env
from reflectd.hosts.claude import editor, home, managed, plugin, sandbox, settings
from reflectd.hosts.items import Entries, Item, OwnFolder, Value
from reflectd.hosts.skills import ALLOWED_COMMANDS
from reflectd.hosts.verdicts import REINSTALL
from reflectd.system import processes
from reflectd.text.jsonread import list_at, object_at, read_json

_ALLOW_RULES = (
    "Skill(reflectd:reflect)",
    "Skill(reflectd:plan)",
    *(f"Bash(reflectd {command}:*)" for command in ALLOWED_COMMANDS),
)


def items(folder: Path) -> list[Item]:
    return [
        OwnFolder(plugin.path(folder), plugin.contents, says="the plugin", check="plugin"),
        Value(
            settings.path(folder),
            ["env", "VISUAL"],
            portable.visual(portable.editor_in(editor.visual(folder))),
            is_ours=portable.is_menu,
            theirs_in=portable.editor_in,
            says=portable.WHAT_VISUAL_DOES,
            complaint="VISUAL does not open the menu",
            check="settings",
        ),
        Entries(
            settings.path(folder),
            ["permissions", "allow"],
            _ALLOW_RULES,
            says="These rules let the agent plant seeds, propose rules and try checks unasked:",
            noun="allow rule",
            check="settings",
        ),
        _spool_entry(folder),
    ]


def _spool_entry(folder: Path) -> Entries:
    """`doctor` judges the sandbox by all the settings in force, and not by this entry."""
    content = read_json(settings.path(folder))
    values = [sandbox.spool_entry()]
    says = "The Bash sandbox, if you use it, may write in:"
    too_wide = sandbox.whole_data_folder(folder, content)
    if too_wide:
        says = "The Bash sandbox may no longer write in all of the data folder, but only in:"
    elif sandbox.names_the_spool_otherwise(folder, content):
        values = []
    return Entries(
        settings.path(folder), sandbox.ALLOW_WRITE, values, says, "folder", replaces=too_wide
    )


def program(env: Env, client_pid: int | None) -> str | None:
    running = processes.program_of(client_pid) if client_pid else None
    # Under npm the running program is node. The installer names its files by their version.
    own = [
        path
        for path in (running, Path(env.get("CLAUDE_CODE_EXECPATH", "")))
        if path and (path.stem == "claude" or path.match("claude/versions/*"))
    ]
    # These two are often known to the shell alone, through an alias or its own PATH.
    usual = (home.folder(env) / "local/claude", Path.home() / ".local/bin/claude")
    for name in (*own, "claude", *usual):
        if found := shutil.which(str(name), path=env.get("PATH")):
            return found
    return None


def allows(folder: Path, command: str) -> bool:
    permissions = object_at(read_json(settings.path(folder)), ["permissions"])
    words = ["reflectd", *command.split()]
    covering = ["Bash"]
    for count in range(1, len(words) + 1):
        opening = " ".join(words[:count])
        covering += [f"Bash({opening}:*)", f"Bash({opening} *)"]

    def is_under(kind: str) -> bool:
        return any(rule in covering for rule in list_at(permissions, [kind]))

    if is_under("ask") or is_under("deny"):
        return False
    return is_under("allow") and not managed.forbid_allow_rules()


def sandbox_remedy(error: BaseException) -> str:
    """The Bash sandbox mounts folders read-only on Linux, and denies the write on macOS."""
    is_denied = isinstance(error, OSError) and error.errno in (errno.EROFS, errno.EPERM)
    if not (is_denied and home.current_session()):
        return ""
    return f"if the Bash sandbox is on, the user has to {REINSTALL} in a terminal of their own"


def invocation(skill: str) -> str:
    return f"/reflectd:{skill}"


def known_folders(folder: Path) -> list[str]:
    return list(object_at(home.state(folder), ["projects"]))
