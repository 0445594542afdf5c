"""Changing one setting in the user's config file."""

from typing import Any

import tomlkit
from pydantic import ValidationError

from reflectd.config import raw
from reflectd.config.loading import describe, unknown
from reflectd.config.model import Config
from reflectd.system import files, paths
from reflectd.system.errors import ReflectdError


def change(key: str, typed: str) -> None:
    """Sets one key from what a user typed, and keeps the file's comments and line ends."""
    key = key.lower()
    default = raw.flatten(raw.defaults()).get(key)
    if default is None and not (key.startswith("models.") and key.count(".") == 1):
        raise ReflectdError(f"{unknown(key)}; see `reflectd config show`")
    with files.lock(paths.data() / "config.lock"):
        text = files.read_exact(raw.path()) or raw.DEFAULTS.read_text("utf-8")
        body = text.removeprefix("\ufeff")
        raw.parse(body, raw.path())
        document = tomlkit.parse(body)
        table: Any = document
        *sections, name = key.split(".")
        for section in sections:
            table = table.setdefault(_as_written(table, section), {})
        table[_as_written(table, name)] = _read_value(typed, default)
        changed = tomlkit.dumps(document)
        try:
            Config.model_validate(raw.merged(changed))
        except ValidationError as error:
            problem = f"{raw.path()}: {describe(error)}"
            raise ReflectdError(f"{problem}; nothing was changed") from None
        if "\r\n" in body:
            changed = changed.replace("\r\n", "\n").replace("\n", "\r\n")
        files.write(raw.path(), text[: len(text) - len(body)] + changed)


def _as_written(table: dict[str, Any], key: str) -> str:
    return next((written for written in table if written.lower() == key), key)


def _read_value(typed: str, default: object) -> object:
    if isinstance(default, str):
        return typed
    if isinstance(default, list) and not typed.startswith("["):
        return [item.strip() for item in typed.split(",") if item.strip()]
    try:
        return tomlkit.value(typed.lower() if isinstance(default, bool) else typed)
    except ValueError:
        return typed
