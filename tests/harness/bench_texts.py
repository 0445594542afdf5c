"""The rows of scripts/bench that show that no text makes a pattern or a parser slow."""

import io
import random
import time
from contextlib import redirect_stdout, suppress
from pathlib import Path

from reflectd import hosts
from reflectd.checks.book import Book
from reflectd.checks.budget import TooHard
from reflectd.checks.definition import Definition
from reflectd.cli import common
from reflectd.conversation import questions, quotes
from reflectd.hosts.claude import imports
from reflectd.hosts.instructions import Loaded
from reflectd.rules import gate, handwritten, hazards, sameness, section, sentences
from reflectd.tasks import commands
from reflectd.text import columns, display, front_matter, named_paths, redact
from reflectd.thinking import guard, wrapping
from tests.harness import awkward

NOWHERE = Path("/nowhere")
SIZE = 2000
# Below this, a time is mostly the clock's noise.
LEAST_SECONDS = 0.001
QUADRATIC_ONCE = [("", "token=a", "("), ("-----BEGIN ", "PRIVATE KEY", "")]
BOOK = Book({"it": Definition(run=("git commit",), needs=("make lint",))})
RULE_READERS = [
    lambda text: gate.admit(text),
    lambda text: gate.without_imports(text, NOWHERE),
    lambda text: sentences.fault(f"A{text}.", text),
    lambda text: sameness.likeness(text, text + "x"),
    lambda text: section.items(f"## Skill Memories\n{text}"),
    lambda text: list(handwritten.instructions_in(Loaded(Path(), "project", text), set())),
    lambda text: (hazards.says_it_is_generated(text), hazards.managed_lines(text)),
    lambda text: named_paths.missing(text, NOWHERE),
    lambda text: list(imports.named_in(text, NOWHERE / "x")),
    lambda text: front_matter.paths(f"---\npaths: {text}\n---\n"),
]
DRAFTS = ["`", "```\n", "~", "@", " @a", '@"', " ", "\n", "a\n", "\n\n- a", "?", "*", "#", "a.\n\n"]
DRAFTS += ["Here is ", "prompt", "文a/", "/", "(new", "~~~ ", "~~~a\n", "``` ", "a```b\n"]
DRAFT_READERS = [
    lambda text: guard.made_whole("Short.", text, hosts.DEFAULT, NOWHERE),
    lambda text: guard.made_whole(text, text, hosts.DEFAULT, NOWHERE),
    lambda text: wrapping.without(text, "Short."),
    lambda text: wrapping.without(f"Here is the prompt:\n{text}", text),
    lambda text: named_paths.missing(text, NOWHERE),
    questions.ends_in_one,
]


def seconds(work, *arguments):
    began = time.thread_time()
    with suppress(gate.Refused, TooHard):
        work(*arguments)
    return time.thread_time() - began


def shapes(pieces, mixtures):
    """Each is a head, a unit to repeat, and a tail."""
    dice = random.Random(1)

    def mixture():
        return "".join(dice.choices(pieces, k=dice.randint(1, 3)))

    plain = [("", piece, "!x") for piece in pieces]
    return plain + [(mixture(), mixture(), mixture()) for _ in range(mixtures)]


def growth(read, shape):
    head, unit, tail = shape
    repeats = SIZE // len(unit)
    seconds(read, "Skill Memories <!-- generated")  # loads what the reader imports
    # No two texts are the same, because some readers keep their last results.
    short = min(seconds(read, head + unit * (repeats + n) + tail) for n in range(2))
    long = min(seconds(read, head + unit * (8 * repeats + n) + tail) for n in range(2))
    return long / max(short, LEAST_SECONDS)


def growth_row(row, work, readers, all_shapes):
    ratio, worst = max((growth(read, shape), shape) for read in readers for shape in all_shapes)
    row(f"{work}, on eight times the text", f"{ratio:.0f}×", "24×", f"worst: {worst!a}")


def handle_secrets(text):
    redact.unmask(*redact.mask(text))
    redact.has_secret(text)
    columns.wrap(display.line(text, 10**9), 40)


def find_quote(text):
    quotes.find("no such words", [text])
    quotes.find("the very words", [f"{text} the very words {text}"])


def parse_call(script):
    BOOK.matches(script, even_if_idle=True)


def likeness_row(row):
    dice = random.Random(1)
    words = ["".join(dice.choices("etaoinshr", k=5)) for _ in range(500)]
    long, *others = (" ".join(dice.choices(words, k=n)) for n in [320] + [30] * 1000)
    page = "## Skill Memories\n" + "".join(f"- **2026-01-01**: {text}\n" for text in others)
    comparing = seconds(lambda: [sameness.likeness(long, text) for text in others])
    ratio = comparing / seconds(section.items, page)
    row("Comparing a long rule with 1,000, against reading them", f"{ratio:.1f}×", "10×", "")


def table_row(row):
    seeds = [(f"{n:010x}", "🌱", "learning", "2h ago", f"Seed number {n}") for n in range(10_000)]
    with redirect_stdout(io.StringIO()):
        cells = seconds(lambda: [common.say(cell) for seed in seeds for cell in seed])
        table = seconds(common.table, ("id", "", "kind", "planted", "title"), seeds)
    row("A table of 10,000 rows, against printing its cells", f"{table / cells:.1f}×", "8×", "")


def slowest_row(row, work, target, scripts):
    slowest = max(seconds(parse_call, script) for script in scripts)
    row(work, f"{slowest * 1000:.0f} ms of CPU", target, "")


def rows(row):
    secrets = [*QUADRATIC_ONCE, *shapes(awkward.SECRETS, 100)]
    growth_row(row, "Masking secrets", [handle_secrets], secrets)
    growth_row(row, "Reading rules and instructions", RULE_READERS, shapes(awkward.MARKDOWN, 15))
    growth_row(row, "Finding a quote", [find_quote], shapes(awkward.CLAUSES, 15))
    growth_row(row, "Telling a task's checks", [commands.kinds], shapes(awkward.COMMANDS, 60))
    growth_row(row, "Guarding a rewrite, and telling a question", DRAFT_READERS, shapes(DRAFTS, 30))
    likeness_row(row)
    table_row(row)
    slowest_row(row, "The slowest of five large calls", "400 ms", awkward.LARGE_CALLS.values())
    rubbish = awkward.scripts(random.Random(1), 2400)
    slowest_row(row, "The slowest of 2,400 calls of rubbish", "1,500 ms", rubbish)
