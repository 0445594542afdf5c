"""Asking whether a value that looks like a secret is none."""

from reflectd.menu.picker import Picker
from reflectd.text.secrets.cleared import Ask


def asker(picker: Picker) -> Ask:
    def ask(value: str) -> bool:
        # A question is on fzf's command line, which other users can read, and facts are not.
        question = "The value below looks like a secret. Is it safe to store?"
        return picker.confirm(question, "Yes, it is no secret", [value])

    return ask
