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


def waiting_texts(project: Project) -> list[str]:
    return [proposal.title for proposal in waiting(project)]


def put(project: Project, new: Proposal, turns: Snapshot | None = None) -> tuple[Proposal, bool]:
    """Has it wait, whatever became of it before. Returns it, and whether the inbox lacked it."""
    limits.check("the quote", new.said, limits.RATIONALE_BYTES)
    new = seeds.cleaned(new)
    new.said = redact(new.said).strip()
    spelling = sameness.identity(new.title)
    shelf = proposals_of(project)
    known = [proposal.id for proposal in shelf.everything() if proposal.says(spelling)]
    with shelf.changing() as changed:
        earlier = shelf.find(known[0] if known else new.id)
        if earlier is None or earlier.is_deleted:
            new.id = earlier.id if earlier else new.id
            seeds.keep_turns(project, new, turns)
            stored = new
        else:
            stored = _repeated(earlier, new)
        stored.spellings = list(dict.fromkeys([*stored.spellings, spelling]))
        changed[stored.id] = stored
    return stored, stored is new


def last_in_line(project: Project, typed: str) -> Proposal | None:
    """The proposal of that id or, if it gave way to another, the one that stands for it now."""
    shelf = proposals_of(project)
    proposal = shelf.find(typed.strip().lower())
    passed = set()
    while proposal and proposal.id not in passed and (later := shelf.find(proposal.became)):
        passed.add(proposal.id)
        proposal = later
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
