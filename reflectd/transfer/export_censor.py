"""Finds private rules, quotes and the home folder in the prose of seeds and tasks."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from reflectd.rules.ruleset import RuleSet
from reflectd.seeds import snapshot
from reflectd.store.projects import Project
from reflectd.text import layout
from reflectd.transfer import export_private
from reflectd.transfer.export_record import ExportedSeed, Part

_MARK = "[private]"
# Anything shorter, such as "go on", is also found in other people's sentences.
_SHORTEST = 12
_RUN_OF_WORDS = 5
_PROSE = {
    *("rationale", "artifact", "outcome", "conclusion", "result"),
    *("requirements", "review", "improvements", "comment", "description"),
}

Run = tuple[str, ...]


class Censor(NamedTuple):
    phrases: list[str]
    runs: set[Run]
    root: Path

    def with_turns_of(self, project: Project, seed: ExportedSeed) -> "Censor":
        """The agents that wrote and expanded a seed had read its turns."""
        said = [turn.user for turn in snapshot.load(project, seed.id).turns]
        return Censor([*_phrases(said), *self.phrases], self.runs | _runs_of(said), self.root)

    def clean(self, value: Any, key: str = "") -> Any:
        if isinstance(value, dict):
            return {name: self.clean(each, name) for name, each in value.items()}
        if isinstance(value, list):
            return [self.clean(each, key) for each in value]
        if key == "title":  # it names its topic in the words of the prompt
            return self._without_paths(self._without_phrases(value))
        if key in _PROSE:
            return self._without_paths(self._without_runs(self._without_phrases(value)))
        return value

    def _without_phrases(self, text: str) -> str:
        plain = _plain(text)
        for phrase in self.phrases:
            if phrase in plain:
                text = re.sub(layout.pattern(phrase), _MARK, text, flags=re.IGNORECASE)
        return text

    def _without_runs(self, text: str) -> str:
        """For a quote of only a part."""
        pieces = []
        position = 0
        for run, start, end in _runs_in(text):
            if run in self.runs:
                if start >= position:
                    pieces += [text[position:start], _MARK]
                position = end
        return "".join(pieces) + text[position:]

    def _without_paths(self, text: str) -> str:
        home = Path.home()
        if not home.is_relative_to(self.root):
            text = text.replace(f"{self.root}/", "")
        for spelling in (home.resolve(), home):
            text = re.sub(rf"{re.escape(str(spelling))}(?![\w-])", "~", text)
        return text


def censor_for(rules: RuleSet, part: Part) -> Censor:
    known = [*export_private.shown_quotes(part), *export_private.other_quotes(part)]
    for rule in rules.everything:
        history = rules.history(rule)
        known += [history.said, *(recurrence.evidence for recurrence in history.recurrences)]
        if rule.scope != "project":
            known += [rule.text, history.replaces]
    for seed in part.seeds:
        if seed.kind == "proposal" and seed.scope != "project":
            known.append(seed.title)
    return Censor(_phrases(known), _runs_of(known), rules.project.root)


def _phrases(texts: Iterable[str]) -> list[str]:
    """The longest first, so that none is cut apart by one within it."""
    plain = {_plain(text).rstrip(".!?。…") for text in texts}
    return sorted((one for one in plain if len(one.encode()) >= _SHORTEST), key=len, reverse=True)


def _runs_of(texts: Iterable[str]) -> set[Run]:
    return {run for text in texts for run, _, _ in _runs_in(text)}


def _runs_in(text: str) -> Iterator[tuple[Run, int, int]]:
    """Each with its start and its end."""
    words = list(re.finditer(r"\w+(?:[./'’-]\w+)*", text))
    for first in range(len(words) - _RUN_OF_WORDS + 1):
        run = words[first : first + _RUN_OF_WORDS]
        yield tuple(word[0].lower() for word in run), run[0].start(), run[-1].end()


def _plain(text: str) -> str:
    return " ".join(text.lower().split())
