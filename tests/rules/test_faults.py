"""A rule command that fails has changed nothing, and none is slow."""

import random
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import pytest

from reflectd.hosts.claude import imports
from reflectd.hosts.instructions import Loaded
from reflectd.rules import gate, handwritten, hazards, sameness, section, sentences
from reflectd.seeds import inbox
from reflectd.seeds.record import Seed
from reflectd.store import projects
from reflectd.text import front_matter, named_paths
from tests.harness.replies import PNPM


def test_a_command_that_fails_on_a_full_disk_has_changed_nothing(world, disk):
    rule = world.json("rule", "add", PNPM)["id"]
    users = world.json("rule", "add", "Answer in plain words.", "--scope", "user")["id"]
    world.run("rule", "add", "Squash before you merge.")
    seed = inbox.plant(projects.find(), Seed(kind="proposal", title="Run the linter first."))[0]

    def state():
        pages = {path: path.read_bytes() for path in world.home.rglob("*.md")}
        return pages, world.json("rule", "list"), world.seeds()

    before = state()
    disk.fill()
    for command in (
        ["clear", "--yes"],
        ["forget", users],
        ["undo"],
        ["edit", rule, "Use yarn for everything."],
        ["move", rule, "--scope", "user"],
        ["add", "Keep functions short.", "--replace", rule],
        ["add", "Keep functions short.", "--path", "*.py"],
        ["accept", seed.id],
    ):
        assert "No space left" in world.refusal("rule", *command)
        assert state() == before, command
    disk.mend()
    world.run("rule", "undo")
    assert len(world.json("rule", "list")) == 2


def test_two_projects_that_share_a_file_keep_every_rule(world):
    world.configure(rules__file="~/shared.md")
    folders = [world.project, world.repository("other")]

    def add(number):
        return world.run("rule", "add", f"Keep rule {number} safe.", cwd=folders[number % 2])

    with ThreadPoolExecutor(12) as pool:
        list(pool.map(add, range(12)))
    assert [len(world.json("rule", "list", cwd=folder)) for folder in folders] == [12, 12]


def seconds(work, *arguments):
    start = time.process_time()
    with suppress(gate.Refused):
        work(*arguments)
    return time.process_time() - start


def test_comparing_a_long_rule_with_a_thousand_costs_little_more_than_reading_them():
    dice = random.Random(1)
    words = ["".join(dice.choices("etaoinshr", k=5)) for _ in range(500)]
    long, *others = (" ".join(dice.choices(words, k=n)) for n in [320] + [30] * 1000)
    page = "## Skill Memories\n" + "".join(f"- **2026-01-01**: {text}\n" for text in others)
    section.items("Skill Memories")  # imports the parser
    comparing = seconds(lambda: [sameness.likeness(long, text) for text in others])
    assert comparing < 10 * seconds(section.items, page)


READERS = {
    "gate": lambda text: gate.without_imports(gate.admit(text, force=True), Path("/nowhere")),
    "faults": lambda text: gate._ONE_OFF.search(gate._QUOTED.sub("", text)),
    "shapes": lambda text: (gate._QUESTION.search(text), gate._is_fragment(text)),
    "sentences": lambda text: sentences.fault(f"A{text}.", text),
    "likeness": lambda text: sameness.likeness(text, text + "x"),
    "section": lambda text: section.items(f"## Skill Memories\n{text}"),
    "by hand": lambda text: list(handwritten.of(Loaded(Path(), "project", text), set())),
    "words": handwritten._WORDS.search,
    "hazards": lambda text: (hazards.says_it_is_generated(text), hazards.managed_lines(text)),
    "paths": lambda text: named_paths.missing(text, Path("/nowhere")),
    "imports": lambda text: list(imports.named_in(text, Path("/nowhere/x"))),
    "front matter": lambda text: front_matter.paths(f"---\npaths: {text}\n---\n"),
}
PIECES = [
    *"a@`\"'“‘[(/.*{?-_,#é缓 \n",
    *("<!--", "<!-- end -->\n", "<!-- start -->\n", "### a\n", "- **2026-01-01**: a\n", "\\ "),
    *("generated ", "why do ", "a/b.py ", "new ", "[a]", "- a\n", "a:\n"),
]


@pytest.mark.parametrize("name", READERS)
def test_time_grows_with_the_text_and_no_faster(name):
    dice, read = random.Random(name), READERS[name]
    read("Skill Memories <!-- generated")
    for unit in [*PIECES, *("".join(dice.choices(PIECES, k=3)) for _ in range(15))]:
        text = unit * (1500 // len(unit))
        short, long = seconds(read, f"{text}!x"), seconds(read, f"{text * 8}!x")
        assert long < 25 * short + 0.1, repr(unit)
