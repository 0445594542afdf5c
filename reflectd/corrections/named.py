"""What an agent means after --same-as or --replace. It sees instructions, and not their ids."""

import re

from reflectd.corrections import storage
from reflectd.corrections.match import Known, Match
from reflectd.corrections.record import Proposal
from reflectd.rules import sameness
from reflectd.rules.rule import Rule
from reflectd.rules.ruleset import RuleSet

_ID = re.compile("[0-9a-f]{1,12}")
_MOST_OF_THE_WORDS = 0.75
_CLEAR_LEAD = 0.2
_LEAST_STEMS = 2


def find(known: Known, typed: str) -> Match:
    """It is "new" for words that fit nothing, or several things. An unknown id is refused."""
    wanted = typed.strip().lower()
    if proposal := storage.last_in_line(known.rules.project, wanted):
        return _as_it_stands(known.rules, proposal)
    if is_id(wanted):
        return Match("rule", known.rules.get(wanted))
    found = _by_words(known, typed) if wanted else None
    if isinstance(found, Proposal):
        return _as_it_stands(known.rules, found)
    return Match("rule", found) if found else Match("new")


def is_id(typed: str) -> bool:
    return _ID.fullmatch(typed.strip().lower()) is not None


def _as_it_stands(rules: RuleSet, proposal: Proposal) -> Match:
    if rule := rules.find(proposal.became) or rules.same(proposal.title):
        return Match("rule", rule)
    if proposal.state in ("waiting", "rejected"):
        return Match(proposal.state, proposal=proposal)
    return Match("past")


def _by_words(known: Known, words: str) -> Rule | Proposal | None:
    """The agent's own proposal may have these words too, so an instruction goes first."""
    rules = {rule.id: rule for rule in known.rules.everything}
    if rule_id := _the_one({each.id: each.text for each in rules.values()}, words):
        return rules[rule_id]
    waiting = {one.id: one for one in known.proposals if one.state == "waiting"}
    return waiting.get(_the_one({each.id: each.title for each in waiting.values()}, words))


def _the_one(texts: dict[str, str], words: str) -> str:
    """The id of the only text that is these words, or has them, or has most of them."""
    wanted = _plain(words)
    plain = {key: _plain(text) for key, text in texts.items()}
    if equal := [key for key, text in plain.items() if text == wanted]:
        return equal[0]
    if holding := [key for key, text in plain.items() if wanted in text]:
        return holding[0] if len(holding) == 1 else ""
    stems = sameness.stems(wanted)
    if len(stems) < _LEAST_STEMS:
        return ""
    shares = [(len(stems & sameness.stems(text)) / len(stems), key) for key, text in plain.items()]
    (best, key), (second, _), *_rest = sorted([*shares, (0, ""), (0, "")], reverse=True)
    return key if best >= _MOST_OF_THE_WORDS and best - second >= _CLEAR_LEAD else ""


def _plain(text: str) -> str:
    """Its words alone, for marks change on the way through a model. Only whole words match."""
    words = re.sub(r"[\W_]+", " ", sameness.normalise(text)).strip()
    return words if re.search(f"[{sameness.UNSPACED}]", words) else f" {words} "
