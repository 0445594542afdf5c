"""`reflectd config`."""

import json
from contextlib import suppress

import click

from reflectd.cli import common
from reflectd.config import editing, exclusions, opting_out, raw
from reflectd.config.loading import load_config
from reflectd.config.opting_out import Excluded
from reflectd.menu import editors
from reflectd.sessions.context import Context
from reflectd.system.errors import ReflectdError


@click.group()
def config() -> None:
    """Show and change the settings."""


@config.command()
@common.json_option
def show(as_json: bool) -> None:
    """Show the settings in force here."""
    try:
        values = Context.here().config.model_dump()
    except Excluded as error:
        common.note(f"reflectd: {error}")
        values = load_config().model_dump()
    lines = [f"{k} = {json.dumps(v, ensure_ascii=False)}" for k, v in raw.flatten(values).items()]
    common.report(as_json, values, f"# {raw.path()}", *lines)


@config.command("set", context_settings={"ignore_unknown_options": True})
@click.argument(
    "key",
    shell_complete=lambda _c, _p, typed: [k for k in raw.descriptions() if k.startswith(typed)],
)
@click.argument("value")
@common.json_option
def set_(key: str, value: str, as_json: bool) -> None:
    """Change one setting. A list is written with commas."""
    excluded = []
    with suppress(ReflectdError):  # this may be the change that mends the file
        excluded = load_config().projects.exclude
    editing.change(key, value)
    if dropped := [one for one in excluded if one not in load_config().projects.exclude]:
        common.note(f"⚠ No longer excluded: {', '.join(dropped)}. A value replaces the whole list.")
    if key.lower().startswith("projects."):
        _name_mistakes()
    now = raw.flatten(load_config().model_dump()).get(key.lower(), value)
    common.report(
        as_json, {key.lower(): now}, f"{key.lower()} = {json.dumps(now, ensure_ascii=False)}"
    )


@config.command()
def edit() -> None:
    """Open the config file in your editor, and check it afterwards."""
    raw.write_defaults_if_missing()
    editors.own().editor.edit(str(raw.path()))
    load_config()
    _name_mistakes()


def _name_mistakes() -> None:
    for line in exclusions.mistakes(opting_out.named_folders()):
        common.note(f"⚠ {line}")
