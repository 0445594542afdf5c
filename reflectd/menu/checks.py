"""What can be done with a check."""

import os
from contextlib import suppress
from functools import partial
from urllib.parse import quote, unquote

from reflectd import hosts
from reflectd.checks import (
    backtest,
    catalog,
    describe,
    describe_backtest,
    describe_trial,
    file_format,
    switching,
    trials,
    vetting,
)
from reflectd.checks.catalog import Check
from reflectd.checks.definition import Refused
from reflectd.menu import keys, secrets, terminal
from reflectd.menu.page import Choice, Row, dim
from reflectd.menu.picker import Picker
from reflectd.menu.state import MenuState
from reflectd.system import files, scratch
from reflectd.system.errors import ReflectdError
from reflectd.text import display
from reflectd.text.secrets import cleared


def rows(menu: MenuState) -> list[Row]:
    return [_row(check) for check in catalog.listed(menu.project, verify=True)]


def line_about(menu: MenuState, rule_id: str) -> str:
    own = [check for check in catalog.listed(menu.project) if check.rule == rule_id]
    if own:
        return "Checks: " + ", ".join(f"{one.id} ({describe.state(one)})" for one in own)
    typed = hosts.named(menu.caller.host).setup.invocation("enforce")
    return f"It has no check. `{typed} {rule_id}` drafts one."


def preview(menu: MenuState, row: Choice) -> tuple[str, str]:
    check = catalog.get(menu.project, unquote(row.subject))
    switch = "enter switch off" if check.on else "enter switch on"
    others = "ctrl-e edit · ctrl-d remove"
    if check.is_undecided:
        switch += " · ctrl-o leave it off"
    elif check.on and check.change == "deleted":
        others = "ctrl-o write its file again · ctrl-d remove it"
    elif check.on and check.change and not check.problem:
        switch += " · ctrl-o switch the change on"
    lines = describe.details(menu.context(), check)
    if check.waits and (trial := trials.of(menu.project, check)):
        lines[1:1] = describe_trial.with_hits(check, trial)
    return f"{switch} · ctrl-t backtest · {others}", "\n".join(lines)


def act(menu: MenuState, picker: Picker, choice: Choice) -> str:
    context = menu.context()
    check = catalog.get(menu.project, unquote(choice.subject))
    lines: list[str] = []
    match choice.key:
        case keys.ENTER if check.on:
            lines = describe.outcome(switching.switch_off(context, check))
        case keys.OTHER if check.is_undecided:
            lines = describe.outcome(switching.switch_off(context, check))
        case keys.ENTER | keys.OTHER:
            lines = review_and_switch_on(menu, picker, check)
        case keys.BACKTEST:
            tested = _backtest(menu, picker, check)
            picker.choose(f"{check.id}: {check.says}", {"q": "Back"}, tested)
        case keys.EDIT:
            lines = _edit(menu, picker, check)
        case keys.DELETE | keys.ARCHIVE:
            details = describe.details(context, check)
            if picker.confirm(f"Remove {check.id} and its file?", "Remove it", details):
                lines = describe.outcome(switching.remove(context, check))[:1]
    return "\n".join(lines)


def _row(check: Check) -> Row:
    state = describe.state(check)
    name = display.line(check.id)
    return (
        f"check:{quote(os.fsencode(check.id))}",
        f"{_icon(check)} {state:9} {name}{dim(display.line(check.says))}",
    )


def _icon(check: Check) -> str:
    if check.problem:
        return "❗"
    if check.is_undecided:
        return "❔"
    return "🛑" if check.on else "⚪"


def review_and_switch_on(menu: MenuState, picker: Picker, check: Check) -> list[str]:
    context = menu.context()
    if check.suspects and cleared.by_user(check.suspects, secrets.asker(picker)):
        return review_and_switch_on(menu, picker, catalog.get(menu.project, check.id))
    shown = [
        *describe.details(context, check),
        *describe.review(context, check),
        "",
        *_backtest(menu, picker, check),
    ]
    if not picker.confirm(f"Switch {check.id} on?", "Switch it on", shown):
        return describe.warnings(check)
    return describe.outcome(switching.switch_on(context, check))


def _edit(menu: MenuState, picker: Picker, check: Check) -> list[str]:
    if not os.path.lexists(check.file):
        raise ReflectdError(f"the file of {check.id} is gone; ctrl-o writes it again")
    if not check.file.is_file() or check.file.is_symlink():
        raise ReflectdError(check.problem or f"{check.file} is no plain file")
    _edit_a_copy(menu, picker, check)
    edited = catalog.get(menu.project, check.id)
    if edited.on and edited.change and not edited.problem:
        return review_and_switch_on(menu, picker, edited)
    return describe.warnings(edited)


def _edit_a_copy(menu: MenuState, picker: Picker, check: Check) -> None:
    """So that no secret reaches the check's file."""
    saved = files.read_exact(check.file)
    before = files.plain(saved).strip()
    name = f"check-{menu.project.id}-{check.file.stem}"
    with scratch.edited(name, before, menu.edit, ".toml") as text:
        if text != before:
            cleared.asking(partial(_refuse_secrets, text), secrets.asker(picker))
            line_end = "\r\n" if "\r\n" in saved else "\n"
            files.write(check.file, f"{text}\n".replace("\n", line_end))


def _refuse_secrets(text: str) -> None:
    with suppress(Refused):  # a broken file is saved, and named as broken
        vetting.refuse_secrets(file_format.parse(text))
    vetting.refuse_secrets_in("the check", text)


def _backtest(menu: MenuState, picker: Picker, check: Check) -> list[str]:
    def show(done: int, total: int) -> None:
        line = f"\rReading past sessions: {100 * done // max(total, 1)}% · esc cancel\x1b[K"
        os.write(menu.tty, line.encode())
        if terminal.read_key(menu.tty, 0) in (terminal.ESCAPE, terminal.CTRL_C):
            raise ReflectdError("the backtest was cancelled, and nothing was changed")

    try:
        with terminal.single_keys(menu.tty):
            result = backtest.for_check(menu.context(), check, (), show)
    finally:
        os.write(menu.tty, b"\r\x1b[K")
    return describe_backtest.lines(check, result, picker.columns - 2)
