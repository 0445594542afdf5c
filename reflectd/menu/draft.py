"""What can be done with the draft: edit it, enhance it, or keep it as a seed."""

from reflectd import hosts
from reflectd.hosts import editor
from reflectd.menu import jobs, keys, secrets
from reflectd.menu.page import Choice
from reflectd.menu.picker import Picker
from reflectd.menu.state import MenuState
from reflectd.seeds import plant
from reflectd.text import display
from reflectd.thinking import enhance, results

_STAYS: dict[plant.Left, str] = {
    "attachment": "A seed cannot hold an image or a paste, so the draft stays.",
    "secret": "The seed leaves out what looks like a secret, so the draft stays.",
    "repeat": "It was there already in other spelling, so the draft stays.",
}
_TO_TRY = {
    "seed": "plants a thought, with the last turns",
    "reflect": "looks back for what is worth keeping",
    "enforce": "turns your rules into checks",
}


def preview(menu: MenuState, row: Choice) -> tuple[str, str]:
    text = editor.read(menu.prompt).text
    if row.kind == "edit":
        own = "enter edit"
        if results.in_the_box(menu.project, menu.prompt):
            own += " · ctrl-y take the result back"
        return own, (text or "The prompt is empty.") + _things_to_try(menu)
    if row.kind == "keep":
        about = "Plants your draft for later and empties the prompt. No model is asked."
        return "enter plant it · ctrl-s the same, from any row", f"{about}\n\n{text}"
    about = "An agent rewrites your draft with a clear structure, real paths and acceptance "
    about += "criteria, and adds no scope. You can get the original back."
    own = f"{jobs.mode_keys(menu, 'enhance')} · ctrl-f in the background, from any row"
    return own, f"{about}\n\n{text}"


def act(menu: MenuState, picker: Picker, choice: Choice) -> str | None:
    if choice.kind == "keep" and choice.key == keys.ENTER:
        return _keep(menu, picker)
    if choice.kind == "enhance" and choice.key in (keys.ENTER, keys.OTHER):
        job = enhance.start(menu.context(), menu.prompt, jobs.mode(menu, choice.key))
        jobs.attend(menu, job)
        return None
    if choice.key == keys.ENHANCE_DRAFT:
        jobs.leave(menu, enhance.start(menu.context(), menu.prompt, "auto"), takes_draft=True)
        return None
    return ""


def _keep(menu: MenuState, picker: Picker) -> str | None:
    seed, left = plant.from_draft(menu.context(), menu.prompt, secrets.asker(picker))
    said = f"🌱 Planted {seed.id}: {display.line(seed.title, 50)}"
    if left:
        menu.page = ""
        menu.cursor = f"seed:{seed.id}/"
        return f"{said}. {_STAYS[left]}"
    menu.say_in_passing(said)
    return None


def _things_to_try(menu: MenuState) -> str:
    if any(row.startswith(("seed:", "proposal:")) for row, _ in menu.shown.rows):
        return ""
    typed = hosts.named(menu.caller.host).setup.invocation
    return "\n\nTo try in the prompt:\n" + "\n".join(
        f"{typed(skill)} {about}" for skill, about in _TO_TRY.items()
    )
