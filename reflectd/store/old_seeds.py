"""Seeds and proposals as formats 1 and 2 had them.

There a proposal was a seed, and its state had to be read from its outcome.
"""

from typing import Any

from reflectd.text import quote_marks

Fields = dict[str, Any]
_ACCEPTED = "Accepted"
_ACCEPTED_AS = "Accepted as rule "
_REPLACED = "Replaced by a later proposal"


def seed_from_1(seed: Fields) -> None:
    seed.setdefault("origin", {}).setdefault("host", "claude")


def seed_from_2(seed: Fields) -> None:
    if seed.get("kind") != "proposal":
        return
    outcome = seed.get("outcome", "")
    if not seed.get("archived"):
        seed["state"] = "waiting"
    elif outcome.startswith(_ACCEPTED):
        seed["state"] = "kept"
    elif outcome.startswith(_REPLACED):
        seed["state"] = "replaced"
    else:
        seed["state"] = "rejected"
    if seed["state"] == "kept" and outcome.startswith(_ACCEPTED_AS):
        seed["became"] = outcome.removeprefix(_ACCEPTED_AS)


def mark_of(offer: Fields) -> str:
    """`offer` is an entry of proposals.json, which outlived its seed."""
    return offer.get("said_mark") or quote_marks.mark_of(offer.get("said", ""))


def deleted_proposal(offer: Fields, rule_id: str, moment: str) -> Fields:
    """`rule_id` is that of a rule with the same words, if there has ever been one."""
    return {
        "id": offer["seed"],
        "kind": "proposal",
        "title": offer["text"],
        "state": "kept" if rule_id else "rejected",
        "became": rule_id,
        "said_mark": mark_of(offer),
        "origin": {"source": offer.get("source", ""), "session": offer.get("session", "")},
        "created": moment,
        "archived": moment,
        "is_deleted": True,
    }
