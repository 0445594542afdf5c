"""Taking the user's words off the disk, once what they led to can no longer come back."""

from collections.abc import Collection
from contextlib import suppress

from reflectd.checks import trials
from reflectd.corrections import inbox, storage, themes
from reflectd.corrections.record import Proposal
from reflectd.rules import expiry, ledger, recur
from reflectd.rules.ledger import Ledgers
from reflectd.seeds import echoes, snapshot
from reflectd.seeds import storage as seeds
from reflectd.seeds.echoes import Quote
from reflectd.seeds.record import Seed, identity
from reflectd.store import projects
from reflectd.store.projects import Project
from reflectd.system import files
from reflectd.system.errors import ReflectdError


def sweep(project: Project) -> None:
    """Call it with no lock held. It changes nothing where nothing is due."""
    ledgers = ledger.both(project)
    before = [each.model_dump() for each in ledgers]
    held = _quotes_in(ledgers)
    expired = expiry.drop_quotes(project, ledgers)
    if gone := held - _quotes_in(ledgers):
        for each in projects.known():  # a user rule may have been quoted in any of them
            _erase(each, gone)
    done = set(ledgers[0].unquoted)
    if expired.keys() != done or before != [each.model_dump() for each in ledgers]:
        with ledger.locked(project) as ledgers:
            expired = expiry.drop_quotes(project, ledgers)
            _of_rules(project, expired.keys() - ledgers[0].unquoted)
            ledgers[0].unquoted = sorted(expired)
    spellings = {each for history in expired.values() for each in history.spellings}
    themes.settle(project, spellings | expired.keys())
    trials.prune(project)


def of_proposals(project: Project, going: list[Proposal]) -> None:
    """Before they are deleted. Their quotes go everywhere, unless a rule has them."""
    if quotes := {Quote(proposal.origin.session, proposal.said) for proposal in going}:
        _erase(project, quotes - _quotes_in(ledger.both(project)))


def after_deleting(project: Project) -> None:
    with suppress(ReflectdError, OSError):  # the seeds are gone, and the next sweep tries again
        themes.settle(project, ())


def _erase(project: Project, quotes: set[Quote]) -> None:
    if worth := [quote for quote in quotes if quote.is_worth_erasing]:
        echoes.note_erased(project, worth)
        for shelf in inbox.shelves(project):
            echoes.erase(shelf, worth)


def _quotes_in(ledgers: Ledgers) -> set[Quote]:
    quotes = set()
    for known in ledgers:
        for history in known.history.values():
            quotes.add(Quote(history.session, history.said))
            quotes.update(Quote(each.session, each.evidence) for each in history.recurrences)
    return quotes


def _of_rules(project: Project, rule_ids: Collection[str]) -> None:
    """From the proposals that became these rules, and from the seeds that ask for their checks."""
    if not rule_ids:
        return
    shelf = storage.proposals_of(project)
    with shelf.editing_many(_that_led_to(shelf.listed(), rule_ids)) as proposals:
        for proposal in proposals:
            proposal.said_mark = proposal.mark
            proposal.said = ""
            _unquote(project, proposal)
    others = seeds.seeds_of(project)
    for_checks = (identity("check", rule_id) for rule_id in rule_ids)
    with others.editing_many(filter(others.path_of, for_checks)) as asking:
        for seed in asking:
            _unquote(project, seed)


def _that_led_to(proposals: list[Proposal], rule_ids: Collection[str]) -> list[str]:
    """With their earlier wordings, which rest on the same words."""
    kept = [one for one in proposals if one.state == "kept" and one.became in rule_ids]
    words = {(one.origin.session, one.said) for one in kept if one.said}
    dropped = (one for one in proposals if one.state in ("rejected", "replaced"))
    earlier = [one for one in dropped if (one.origin.session, one.said) in words]
    return [one.id for one in (*kept, *earlier)]


def _unquote(project: Project, seed: Seed) -> None:
    seed.rationale = recur.without_quotes(seed.rationale)
    files.delete(snapshot.path_of(project, seed.id))
