"""Putting a proposed rule in the inbox. One that the user has turned down does not come back."""

from reflectd.corrections import proposals
from reflectd.corrections.proposals import Offered
from reflectd.rules import sameness
from reflectd.seeds import inbox, quote_marks
from reflectd.seeds.record import Seed
from reflectd.store.projects import Project

_ACCEPTED, _REPLACED = "Accepted", "Replaced by a later proposal"


def offer(project: Project, proposal: Seed, *, was_a_rule: bool = False) -> Seed | None:
    """Returns it if it now waits. Only a fresh correction revives one that was not rejected."""
    proposal, key = inbox.cleaned(proposal), sameness.identity(proposal.title)
    with proposals.editing(project) as known:
        if earlier := known.offered.get(key):
            if waiting := proposals.if_waiting(project, earlier.seed):
                return waiting
            is_gone = not inbox.path_of(project, earlier.seed).exists()
            is_rejected = not was_a_rule if is_gone else _is_rejected(project, earlier)
            if is_rejected or proposal.origin.source != "correction":
                return None
        elif any(_is_rejected(project, o) for o in known.offered.values() if o.shares(proposal)):
            return None
        seed = inbox.plant(project, proposal, renew=bool(earlier))[0]
        known.note(key, seed)
    return None if seed.archived else seed


def was_offered(project: Project, proposal: Seed) -> bool:
    """Whether the user has been asked, perhaps by the agent and in other words."""
    offered = proposals.load(project).offered
    if sameness.identity(proposal.title) in offered:
        return True
    for other in offered.values():
        is_agents = (other.source, other.session) == ("correction", proposal.origin.session)
        is_quoted = is_agents and quote_marks.find(other.mark, proposal.said)
        if is_quoted and sameness.is_near(other.text, proposal.title):
            return True
    return inbox.path_of(project, inbox.cleaned(proposal).id).exists()


def rejected_like(project: Project, text: str) -> list[Offered]:
    offered = proposals.load(project).offered.values()
    return [o for o in offered if sameness.is_near(o.text, text) and _is_rejected(project, o)]


def withdraw(project: Project, session: str, text: str) -> bool:
    """Takes back what this session's agent has proposed, if the user has not seen it yet."""
    key = sameness.identity(text)
    with proposals.editing(project) as known:
        earlier, news = known.offered.get(key), known.sessions.get(session)
        if not (earlier and news and earlier.seed in news.unseen and earlier.session == session):
            return False
        seed = proposals.if_waiting(project, earlier.seed)
        if seed is None or seed.renewed:
            return False
        del known.offered[key]
    inbox.delete(project, seed.id)
    return True


def supersede(project: Project, session: str, old: Seed) -> None:
    if not withdraw(project, session, old.title):
        with inbox.editing(project, old.id) as seed:
            inbox.archive(seed, _REPLACED)


def _is_rejected(project: Project, offered: Offered) -> bool:
    if not inbox.path_of(project, offered.seed).exists():
        return True
    seed = inbox.get(project, offered.seed)
    return bool(seed.archived) and not seed.outcome.startswith((_ACCEPTED, _REPLACED))
