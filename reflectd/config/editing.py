"""Changing one setting in the user's config file."""

import os
from typing import Any

import tomlkit

from reflectd.config import raw
from reflectd.config.validation import unknown, validate
from reflectd.system import files, paths
from reflectd.system.errors import ReflectdError


def change(key: str, typed: str) -> None:
    """Sets one key from what a user typed, and keeps the file's comments and line ends."""
    key = key.lower()
    default = raw.flatten(raw.defaults()).get(key)
    if default is None and not (key.startswith("models.") and key.count(".") == 1):
        raise ReflectdError(f"{unknown(key)}; see `reflectd config show`")
    files.make_folder(paths.config())
    # Not in the data folder, so that reflectd can be switched off when that cannot be written.
    with files.lock(paths.config()):
        text = files.read_exact(raw.path()) or raw.DEFAULTS.read_text("utf-8")
        body = text.removeprefix("\ufeff")
        changed = _with_value(body, key, _read_value(typed, default))
        try:
            validate(changed)
        except ReflectdError as error:
            problem = str(error).removesuffix(raw.REMEDY)
            raise ReflectdError(f"{problem}; nothing was changed") from None
        if "\r\n" in body:
            changed = changed.replace("\r\n", "\n").replace("\n", "\r\n")
        byte_order_mark = text.removesuffix(body)
        files.write(raw.path(), byte_order_mark + changed)


def _with_value(text: str, key: str, value: object) -> str:
    raw.parse(text, raw.path())
    try:
        document = tomlkit.parse(text)
    except (RecursionError, ValueError):
        raise ReflectdError(f"{raw.path()} is nested too deeply") from None
    *sections, name = key.split(".")
    table = _table_for(document, sections, name)
    if sections == ["projects"] and isinstance(value, list):
        value = [_anchored(str(folder)) for folder in value]
    table[_as_written(table, name)] = value
    return tomlkit.dumps(document)


def _table_for(document: Any, sections: list[str], name: str) -> Any:
    """Of [budget] and [Budget], the one that has the key."""
    if not sections:
        return document
    tables = [table for key, table in document.items() if key.lower() == sections[0]]
    if not all(isinstance(table, dict) for table in tables):
        raise raw.refusal(f"{sections[0]} should be a table, written [{sections[0]}]")
    if not tables:
        return document.setdefault(sections[0], {})
    holders = (table for table in tables if _as_written(table, name) in table)
    return next(holders, tables[0])


def _as_written(table: dict[str, Any], key: str) -> str:
    return next((written for written in table if written.lower() == key), key)


def _anchored(folder: str) -> str:
    """The file is read from everywhere, so it cannot hold a path from here."""
    return folder if folder.startswith(("~", "$")) else paths.shown(os.path.abspath(folder))


def _read_value(typed: str, default: object) -> object:
    if isinstance(default, str):
        return typed
    if isinstance(default, list) and not typed.startswith("["):
        return [item.strip() for item in typed.split(",") if item.strip()]
    try:
        return tomlkit.value(typed.lower() if isinstance(default, bool) else typed)
    except ValueError:
        return typed
