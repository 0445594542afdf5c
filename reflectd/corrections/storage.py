"""Storing proposals, and finding what an id stands for."""

from reflectd.corrections.record import Proposal
from reflectd.rules import sameness
from reflectd.seeds import storage as seeds
from reflectd.seeds.shelf import Shelf
from reflectd.seeds.snapshot import Snapshot
from reflectd.store.projects import Project
from reflectd.system import limits
from reflectd.text.redact import redact


def proposals_of(project: Project) -> Shelf[Proposal]:
    return Shelf(project, Proposal)


def waiting(project: Project) -> list[Proposal]:
    """Freshest first."""
    return proposals_of(project).unarchived()


def remembered(project: Project) -> list[Proposal]:
    """In any state, and deleted ones too. One that was withdrawn counts as never made."""
    return [one for one in proposals_of(project).everything() if one.state != "withdrawn"]


def waiting_texts(project: Project) -> list[str]:
    return [proposal.title for proposal in waiting(project)]


def put(
    project: Project, new: Proposal, turns: Snapshot | None = None, *, as_worded: bool = False
) -> tuple[Proposal, bool]:
    """Has it wait, whatever became of it before. Returns it, and whether the inbox lacked it.

    With `as_worded`, one that had these words and has been given others is not the same.
    """
    limits.check("the quote", new.said, limits.RATIONALE_BYTES)
    new = seeds.cleaned(new)
    new.said = redact(new.said).strip()
    spelling = sameness.identity(new.title)
    shelf = proposals_of(project)
    same = [proposal for proposal in shelf.everything() if proposal.says(spelling)]
    if as_worded:
        same = [proposal for proposal in same if sameness.identity(proposal.title) == spelling]
    with shelf.changing() as changed:
        new.id = same[0].id if same else seeds.id_for_its_title(shelf, new)
        earlier = shelf.find(new.id)
        if earlier and not earlier.is_deleted:
            stored = _repeated(earlier, new)
        else:
            seeds.keep_turns(project, new, turns)
            stored = new
        stored.spellings = list(dict.fromkeys([*stored.spellings, spelling]))
        changed[stored.id] = stored
    return stored, stored is new


def last_in_line(project: Project, typed: str) -> Proposal | None:
    """The proposal of that id or, if it gave way to another, the one that stands for it now."""
    shelf = proposals_of(project)
    proposal = shelf.find(typed.strip().lower())
    passed = set()
    while proposal and proposal.has_given_way and proposal.id not in passed:
        passed.add(proposal.id)
        proposal = shelf.find(proposal.became) or proposal
    return proposal


def rule_id(project: Project, typed: str) -> str:
    """A kept proposal's id stands for its rule. Any other is returned as it is."""
    proposal = last_in_line(project, typed)
    return proposal.became if proposal and proposal.became else typed


def _repeated(earlier: Proposal, new: Proposal) -> Proposal:
    seeds.merge(earlier, new)
    if earlier.state != "waiting":  # it is asked for anew, and so on the new terms
        anew = {"title", "category", "scope", "paths", "rule", "said", "said_mark", "origin"}
        earlier = earlier.model_copy(update={key: getattr(new, key) for key in anew})
    earlier.said = earlier.said or new.said
    earlier.restore()
    return earlier
