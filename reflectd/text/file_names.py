"""Telling a folder's template, index or README from its notes, by name."""

import re

_ABOUT_THE_FOLDER = {"readme", "index", "toc", "contents", "template", "example", "sample"}
_FOR_AN_AGENT = {"claude", "agents", "memory"}
# Any other word gives a name a subject: template-caching.md and missing-index.md are notes.
_NO_SUBJECT = {"learning", "new", "blank", "entry", "note", "file", "title", "topic", "date", "my"}


def is_about_the_folder(name: str) -> bool:
    stem = name.lower().rpartition(".")[0]
    if name.startswith((".", "_")) or stem.endswith((".template", ".example")) or "yyyy-mm" in stem:
        return True
    if stem.partition(".")[0] in _FOR_AN_AGENT | {"readme"}:
        return True
    words = {word.removesuffix("s") for word in re.findall(r"[^\W\d_]+", stem)} - _NO_SUBJECT
    return bool(words) and all({word, f"{word}s"} & _ABOUT_THE_FOLDER for word in words)
