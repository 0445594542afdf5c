"""Taking the user's words off the disk, once what they led to can no longer come back."""

from collections.abc import Collection

from reflectd.corrections import leftovers
from reflectd.rules import expiry, ledger, recur
from reflectd.rules.ledger import Ledgers
from reflectd.seeds import cards, echoes, inbox, snapshot
from reflectd.seeds.echoes import Quote
from reflectd.seeds.record import Seed, identity
from reflectd.store import projects
from reflectd.store.projects import Project
from reflectd.system import files

ACCEPTED_AS = "Accepted as rule "


def sweep(project: Project) -> None:
    """Call it with no lock held. It changes nothing where nothing is due."""
    ledgers = ledger.both(project)
    before = [each.model_dump() for each in ledgers]
    held = _quotes_in(ledgers)
    expired = expiry.drop_quotes(project, ledgers)
    if gone := held - _quotes_in(ledgers):
        for each in projects.known():  # a user rule may have been quoted in any of them
            echoes.erase(each, gone)
    done = set(ledgers[0].unquoted)
    if expired.keys() != done or before != [each.model_dump() for each in ledgers]:
        with ledger.locked(project) as ledgers:
            expired = expiry.drop_quotes(project, ledgers)
            _from_seeds(project, expired.keys() - ledgers[0].unquoted)
            ledgers[0].unquoted = sorted(expired)
        cards.read(project)  # which takes the words out of the index
    spellings = {each for history in expired.values() for each in history.spellings}
    leftovers.drop(project, spellings | expired.keys())


def delete_seeds(project: Project, *ids: str) -> None:
    """At the user's wish. Their quotes go everywhere, unless a rule has them."""
    proposals = {card.id for card in cards.read(project) if card.kind == "proposal"}
    going = [inbox.get(project, seed_id) for seed_id in proposals.intersection(ids)]
    if quotes := {Quote(seed.origin.session, seed.said) for seed in going}:
        echoes.erase(project, quotes - _quotes_in(ledger.both(project)))
    inbox.delete(project, *ids)


def _quotes_in(ledgers: Ledgers) -> set[Quote]:
    quotes = set()
    for known in ledgers:
        for history in known.history.values():
            quotes.add(Quote(history.session, history.said))
            quotes.update(Quote(each.session, each.evidence) for each in history.recurrences)
    return quotes


def _from_seeds(project: Project, rule_ids: Collection[str]) -> None:
    chosen = [seed.id for seed in _seeds_of(project, rule_ids)] if rule_ids else []
    if not chosen:
        return
    with inbox.editing_many(project, chosen) as seeds:
        for seed in seeds:
            seed.said, seed.rationale = "", recur.without_quotes(seed.rationale)
            files.delete(snapshot.path_of(project, seed.id))


def _seeds_of(project: Project, rule_ids: Collection[str]) -> list[Seed]:
    """The proposals that became these rules, their earlier wordings, and the calls for a check."""
    known = cards.read(project)
    for_checks = {identity("check", rule_id) for rule_id in rule_ids}
    archived = [inbox.get(project, c.id) for c in known if c.kind == "proposal" and c.archived]
    outcomes = {ACCEPTED_AS + rule_id for rule_id in rule_ids}
    accepted = [seed for seed in archived if seed.outcome in outcomes]
    words = {(seed.origin.session, seed.said) for seed in accepted if seed.said}
    others = (seed for seed in archived if not seed.outcome.startswith(ACCEPTED_AS))
    return [
        *accepted,
        *(seed for seed in others if (seed.origin.session, seed.said) in words),
        *(inbox.get(project, card.id) for card in known if card.id in for_checks),
    ]
