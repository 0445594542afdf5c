"""What an import has done."""

from collections import Counter
from dataclasses import dataclass, field

from reflectd.corrections.record import Proposal
from reflectd.rules.rule import Rule
from reflectd.text import display


@dataclass
class Arrived:
    brought: list[tuple[str, str]] = field(default_factory=list)
    """Each with its noun."""
    already: int = 0
    left: list[tuple[str, str]] = field(default_factory=list)
    """Each with the reason."""
    proposed: list[Proposal] = field(default_factory=list)
    """The rules of the file that wait as proposals, since this run or an earlier one."""
    differing: list[tuple[Rule, str]] = field(default_factory=list)
    """Each rule that is here, with the file's other wording of it."""
    alike: list[tuple[Rule, str]] = field(default_factory=list)
    """Each rule that is here, with a new one that has much the same words."""
    rule_files: Counter[str] = field(default_factory=Counter)
    rule_ids: dict[str, str] = field(default_factory=dict)
    """What each exported rule is called here, or will be once it is accepted."""
    left_rule_ids: set[str] = field(default_factory=set)

    def count(self, is_new: bool, noun: str, name: str) -> None:
        if is_new:
            self.brought.append((noun, display.line(name)))
        else:
            self.already += 1
