"""Whether a sentence is new. Live capture, extraction, the scan and imports all ask here."""

from collections.abc import Container
from typing import Literal, NamedTuple

from reflectd.corrections import storage
from reflectd.corrections.record import Proposal
from reflectd.rules import ranking, sameness
from reflectd.rules.rule import Rule
from reflectd.rules.ruleset import RuleSet
from reflectd.text import quote_marks

Verdict = Literal[
    "new",
    "rule",  # a rule or a hand-written instruction says it
    "waiting",
    "rejected",
    "past",  # it was a rule, or gave way to another proposal; only the user brings it back
]
_MOST_NEAR = 3
_MOST_SIMILAR = 4


class Match(NamedTuple):
    verdict: Verdict
    rule: Rule | None = None
    proposal: Proposal | None = None


class Near(NamedTuple):
    id: str
    text: str
    verdict: Verdict


class Known:
    """A project's rules and proposals, as they stood when this was made."""

    def __init__(self, rules: RuleSet) -> None:
        self.rules = rules
        self.proposals = storage.remembered(rules.project)

    def match(self, text: str, session: str = "", said: str = "") -> Match:
        """What rests on the same words of a session as a rejected proposal is rejected too."""
        if rule := self.rules.same(text):
            return Match("rule", rule)
        spelling = sameness.identity(text)
        proposal = next((one for one in self.proposals if one.says(spelling)), None)
        if proposal and proposal.state in ("waiting", "rejected"):
            return Match(proposal.state, proposal=proposal)
        if proposal is None and (rejected := self._rejected_for(session, said)):
            return Match("rejected", proposal=rejected)
        if proposal or self.rules.was_dropped(spelling):
            return Match("past", proposal=proposal)
        return Match("new")

    def forget(self, proposal: Proposal) -> None:
        self.proposals = [one for one in self.proposals if one.id != proposal.id]

    def was_caught_live(self, text: str, session: str, message: str) -> bool:
        """Whether the session's own agent proposed much the same, from words in this message."""
        for proposal in self.proposals:
            origin = proposal.origin
            is_its_agents = origin.source == "correction" and origin.session == session
            is_alike = is_its_agents and sameness.is_near(proposal.title, text)
            if is_alike and quote_marks.find(proposal.mark, message):
                return True
        return False

    def nearest(self, text: str, said: str, *, but: Container[str]) -> list[Near]:
        """However little they share, for a repeat often has other words. The agent judges."""
        known = [Near(rule.id, rule.text, "rule") for rule in self.rules.everything]
        known += self._open_proposals()
        others = list({one.id: one for one in known if one.id not in but}.values())
        order = ranking.nearest_first([one.text for one in others], text, said)
        return [others[position] for position in order[:_MOST_NEAR]]

    def similar(self, new: Proposal) -> list[str]:
        """The ids of those that share most of its words."""
        rules = [rule.id for rule in self.rules.near(new.title) if rule.id != new.rule]
        others = (one for one in self._open_proposals() if one.id != new.id)
        proposals = [one.id for one in others if sameness.is_near(one.text, new.title)]
        return [*rules, *proposals][:_MOST_SIMILAR]

    def _open_proposals(self) -> list[Near]:
        """Those that wait, and those that must not come back in other words."""
        states: tuple[Verdict, ...] = ("waiting", "rejected")
        return [
            Near(one.id, one.title, state)
            for state in states
            for one in self.proposals
            if one.state == state
        ]

    def _rejected_for(self, session: str, said: str) -> Proposal | None:
        mark = quote_marks.mark_of(said)
        for proposal in self.proposals:
            is_rejected_there = proposal.state == "rejected" and proposal.origin.session == session
            if mark and is_rejected_there and proposal.mark == mark:
                return proposal
        return None
