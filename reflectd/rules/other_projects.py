"""Whether the user has taught another project the same rule."""

from contextlib import suppress

from reflectd.rules import ledger, sameness
from reflectd.rules.ledger import Ledger
from reflectd.rules.rule import Rule
from reflectd.store.projects import Project
from reflectd.system.errors import ReflectdError

# A model never words a rule the same way twice, and the answer is only an offer.
_ALIKE = 0.8


def with_rule(rule: Rule, project: Project) -> list[str]:
    """Their names. One that shares this very file does not count."""
    names = []
    for path in sorted(project.data.parent.glob("*/rules.json")):
        if path == ledger.path_of(project):
            continue
        with suppress(OSError, ReflectdError):
            histories = Ledger.load(path).history.values()
            theirs = (h for h in histories if not h.is_gone and h.file != str(rule.file))
            if any(_is_alike(rule.text, history.text) for history in theirs):
                names.append(path.parent.name.rpartition("-")[0])
    return names


def _is_alike(one: str, other: str) -> bool:
    is_same = sameness.normalise(one) == sameness.normalise(other)
    return is_same or sameness.likeness(one, other) >= _ALIKE
