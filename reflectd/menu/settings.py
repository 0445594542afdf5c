"""The settings that the menu can change."""

from reflectd.config import editing, raw
from reflectd.corrections import inbox
from reflectd.menu import folded, keys
from reflectd.menu.page import Choice, Page
from reflectd.menu.picker import Picker
from reflectd.menu.state import MenuState


def page(menu: MenuState) -> Page:
    states = [found.freshness for found in inbox.search([menu.project])]
    lines = ["Settings: enter next value · esc back", "`reflectd config edit` has all the others"]
    return Page(lines, folded.settings(menu.context().config, states))


def preview(menu: MenuState, row: Choice) -> tuple[str, str]:
    return "enter next value", f"{row.subject}\n\n{raw.descriptions()[row.subject]}"


def act(menu: MenuState, picker: Picker, choice: Choice) -> str:
    if choice.key != keys.ENTER:
        return ""
    menu.page = "settings"  # after a search too, to show the new value
    key = choice.subject
    now = folded.value_of(menu.context().config, key)
    _, usual = folded.SETTINGS[key]
    if now not in usual:
        menu.own_values[key] = now
    values = list(usual)
    if key in menu.own_values:
        values.append(menu.own_values[key])
    following = values[(values.index(now) + 1) % len(values)]
    warning = "Let expanding agents change files and run commands without asking?"
    if following == "skip" and not picker.confirm(warning, "Skip all permission checks"):
        editing.change(key, usual[0])  # or there would be no way round to it
        return f"Not skipping. The next value is {usual[0]}, so that is set now."
    editing.change(key, following)
    return ""
