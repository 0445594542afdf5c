"""The user's words that other records hold for a proposal, and that go when its seed does."""

from collections.abc import Collection

from reflectd.corrections import offered, themes
from reflectd.corrections.offered import Offered
from reflectd.corrections.themes import Progress, Theme
from reflectd.seeds import cards, quote_marks
from reflectd.store.projects import Project


def drop(project: Project, gone_rules: Collection[str] = ()) -> None:
    """`gone_rules` are the hashes of the wordings of rules that can no longer come back."""
    known = offered.load(project).offered
    if any(each.said for each in known.values()):
        with offered.editing(project) as stored:
            for each in stored.offered.values():
                each.said_mark, each.said = each.mark, ""
    if not themes.path_of(project).exists():
        return
    folder = cards.folder(project)
    deleted = {key: o for key, o in known.items() if not (folder / f"{o.seed}.json").exists()}
    with Progress.editing(themes.path_of(project)) as progress:
        for key, theme in progress.themes.items():
            is_barred = key not in known and _rests_on(theme, deleted.values())
            if key in deleted or key in gone_rules or is_barred:
                theme.settle()


def _rests_on(theme: Theme, deleted: Collection[Offered]) -> bool:
    """What rests on the same words as a proposal that was turned down is never offered."""
    if not theme.sightings:
        return False
    first = theme.sightings[0]
    words = (first.session, quote_marks.mark_of(first.evidence))
    return any((each.session, each.mark) == words for each in deleted)
