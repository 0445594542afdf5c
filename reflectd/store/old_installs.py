"""What earlier releases noted of an install, and wrote into a host's files.

Formats 1 and 2 had one shape of receipt for Claude Code, one for Codex and one for the checks'
hook. Each becomes an `Undo` for every file that was changed.
"""

import hashlib
import json
import re
from pathlib import Path
from typing import Any

from reflectd.system import files
from reflectd.system.errors import ReflectdError
from reflectd.text import jsonedit, jsonread

Fields = dict[str, Any]

_VISUAL = ["env", "VISUAL"]
_ALLOW = ["permissions", "allow"]
_ALLOW_WRITE = ["sandbox", "filesystem", "allowWrite"]
_CALL_CONTAINERS = (["hooks"], ["hooks", "PreToolUse"])
_ENV_HEADING = "# reflectd: Ctrl-G opens its menu"
_ENV_PATH = re.compile(r'(?m)^PATH=".*/skills/reflectd/bin:\$\{PATH\}"(?:\r?\n|\Z)')


def receipt_from_1(receipt: Fields) -> None:
    """It does not name its folder, and that stays unknown until the next install there."""
    receipt.setdefault("host", "claude")


def receipt_from_2(receipt: Fields) -> None:
    if receipt.get("host") == "codex":
        undos = {
            "hooks.json": _json_file(receipt),
            ".env": {"lacked_line_end": receipt.pop("ended_a_line", False)},
        }
    else:
        undos = {"settings.json": _claude_settings(receipt)}
    receipt["files"] = undos
    receipt["replaced_visual"] = receipt.get("replaced_visual") or ""
    receipt["folders"] = []
    for path in receipt.pop("created", []):
        if Path(path).name in undos:
            undos[Path(path).name]["is_new"] = True
        else:
            receipt["folders"].append(path)


def _json_file(receipt: Fields) -> Fields:
    return {
        "blank": receipt.pop("blank", None),
        "containers": [{"keys": keys} for keys in receipt.pop("added_containers", [])],
    }


def _claude_settings(receipt: Fields) -> Fields:
    undo = _json_file(receipt)
    as_written = receipt.pop("as_written", {})
    visual = as_written.pop("env.VISUAL", "")
    if not visual and receipt.get("replaced_visual") is not None:
        visual = json.dumps(receipt["replaced_visual"], ensure_ascii=False)
    undo["values"] = [{"keys": _VISUAL, "was": visual}]

    added = [container["keys"] for container in undo["containers"]]
    for dotted, was in as_written.items():
        if dotted.split(".") not in added:
            undo["containers"].append({"keys": dotted.split("."), "was": was})

    entries = [{"keys": _ALLOW, "value": rule} for rule in receipt.pop("added_rules", [])]
    for value in receipt.pop("added_writable", []):
        entries.append({"keys": _ALLOW_WRITE, "value": value})
    for value, was in receipt.pop("narrowed", []):
        entries.append({"keys": _ALLOW_WRITE, "value": value, "was": was})
    undo["entries"] = entries
    return undo


def call_hooks_from_2(record: Fields) -> None:
    for file in record.get("files", []):
        created = file.pop("created", [])
        before = _before_the_hook(file)
        undo: Fields = {"is_new": "file" in created, "blank": None, "containers": []}
        if "file" in created:
            undo["blank"] = ""
        elif before is not None and not jsonread.parse(before, file["path"]):
            undo["blank"] = before
        for keys in _CALL_CONTAINERS:
            was = _unfilled(before or "", keys)
            if was or keys[-1] in created:
                undo["containers"].append({"keys": keys, "was": was})
        file["undo"] = undo
        file["is_folder_new"] = "folder" in created


def _before_the_hook(file: Fields) -> str | None:
    """Format 2 kept a splice, which holds only while the file has the digest noted beside it."""
    digest = file.pop("written", "")
    start, end, replaced = file.pop("undo", (0, 0, ""))
    try:
        text = files.read_exact(Path(file["path"]))
    except (ReflectdError, OSError):
        return None
    if hashlib.sha256(text.encode()).hexdigest() != digest:
        return None
    return text[:start] + str(replaced) + text[end:]


def _unfilled(text: str, keys: list[str]) -> str:
    """The source of a container that was null or empty."""
    parent = jsonread.object_at(jsonread.parse(text, Path()), keys[:-1])
    if keys[-1] not in parent or parent[keys[-1]]:
        return ""
    return jsonedit.source(text, keys) or ""


def codex_env(text: str) -> str:
    """Release 2 also put its launcher first on the PATH, and said so in its heading."""
    longer = f"{_ENV_HEADING}, and no project's program can take its name."
    return _ENV_PATH.sub("", text).replace(longer, f"{_ENV_HEADING}.")
