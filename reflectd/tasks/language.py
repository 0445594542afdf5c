"""A task's language, by the files that were edited."""

from collections import Counter
from collections.abc import Iterable
from pathlib import PurePath

from reflectd.conversation.entries import Entry

_LANGUAGES = {
    "C": ".c .h",
    "C#": ".cs",
    "C++": ".cc .cpp .hpp",
    "Elixir": ".ex .exs",
    "Go": ".go",
    "Java": ".java",
    "JavaScript": ".js .jsx .mjs",
    "Kotlin": ".kt",
    "PHP": ".php",
    "Python": ".py",
    "Ruby": ".rb",
    "Rust": ".rs",
    "Shell": ".sh",
    "Swift": ".swift",
    "TypeScript": ".ts .tsx",
}


def infer(entries: Iterable[Entry]) -> str:
    endings = Counter(PurePath(path).suffix for entry in entries for path in edited_by(entry))
    edits = {
        name: sum(endings[ending] for ending in known.split()) for name, known in _LANGUAGES.items()
    }
    if not any(edits.values()):
        return ""
    return max(edits, key=lambda name: edits[name])


def edited_by(entry: Entry) -> set[str]:
    """One patch can change several files."""
    if not entry.is_edit:
        return set()
    return {edit.path for edit in entry.edits} or {entry.path}
