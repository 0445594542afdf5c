import re

import pytest

from tests.harness.api import Failure
from tests.harness.replies import PNPM, findings, found
from tests.harness.session import Session
from tests.harness.terminal import Claude, Terminal

LINT = "Run the linter before finishing, because CI does."
TABS = "Indent with tabs, as the rest of the code does."


@pytest.fixture
def history(world):
    """pnpm comes up three times, tabs twice, an existing rule twice and commits once."""
    world.run("rule", "add", LINT)
    for said in ("tabs lint", "pnpm", "pnpm tabs", "pnpm lint commits"):
        session = Session(world, cwd=world.project / "src" if said == "pnpm" else None)
        session.prompt("build it")
        session.reject(f"no: {said}")
    Session(world, cwd=world.repository("shop-2")).prompt("another project's words")
    Session(world).row("user", "a script's words", promptSource="sdk", entrypoint="sdk-cli")

    def extractor(request):
        rules = {
            "pnpm": PNPM,
            "tabs": TABS,
            "lint": LINT,
            "commits": "Keep commits small, for review.",
        }
        answers = []
        for word in re.search(r"call: no: (.*)", request.text)[1].split():
            known = re.search(rf"(\w+): {re.escape(rules[word])}", request.text)
            same = found("Worded another way.", said=2, verdict="same", existing=known and known[1])
            answers.append(same if known else found(rules[word], said=2))
        return findings(*answers)(request)

    world.api.on("<digest>", extractor)
    return extractor


def test_before_a_yes_it_shows_friction_and_cost_and_calls_no_model(world, history):
    said = world.run("rule", "scan")
    assert "4 past sessions" in said and "4 times, in 4 of them" in said
    assert re.search(r"haiku read 4 sessions costs at most \$0\.0\d", said)
    assert world.api.requests == [] and world.jobs() == []


def test_it_resumes_groups_repeats_and_counts_recurrences(world, history):
    world.api.on("<digest>", lambda r: Failure(400) if len(world.api.requests) >= 3 else history(r))
    assert "goes on from here" in world.refusal("rule", "scan", "--yes")
    world.api.on("<digest>", history)
    world.api.requests.clear()
    result = world.json("rule", "scan", "--yes")
    assert len(world.api.requests) == 2 and result["spent_usd"] <= result["estimate_usd"]
    assert [(offer["text"], offer["sessions"]) for offer in result["offers"]] == [
        (PNPM, 3),
        (TABS, 2),
        ("Keep commits small, for review.", 1),
    ]
    assert [(rule["text"], rule["recurrences"]) for rule in world.json("rule", "list")] == [
        (LINT, 2)
    ]
    assert "“no: pnpm tabs”" in world.run("rule", "scan")
    assert len(world.api.requests) == 2 and len(world.seeds()) == 4


def test_it_stops_within_the_stated_cost(world, history):
    world.api.usage = {"input_tokens": 1000, "output_tokens": 20_000}
    result = world.json("rule", "scan", "--yes")
    assert len(world.api.requests) == 2 and result["spent_usd"] <= result["estimate_usd"]


def test_in_a_terminal_it_shows_progress_and_asks_about_each_offer(world, history):
    terminal = Terminal(world, "reflectd", "rule", "scan")
    terminal.see("Go on?")
    terminal.press("y", "Enter")
    terminal.see("Reading")
    terminal.see(f"{PNPM} (3 sessions)")
    terminal.press("y", "Enter")
    terminal.see(f"{TABS} (2 sessions)")
    terminal.press("n", "Enter")
    terminal.see("for review. (1 session)")
    terminal.press("n", "Enter")
    terminal.see("[exit 0]")
    assert [rule["text"] for rule in world.json("rule", "list")] == [LINT, PNPM]


def test_a_forks_copy_of_a_correction_is_not_a_repeat(world):
    first = Claude(world)
    first.say("no, use pnpm")
    first.quit()
    fork = Claude(world, "--continue", "--fork-session")
    fork.say("now the invoice")
    fork.quit()
    world.api.on("<digest>", findings())
    assert [s["turns"] for s in world.json("rule", "scan", "--yes")["sessions"]] == [1, 1]
    digests = [request.latest for request in world.api.seen("<digest>")]
    assert sorted("USER: no, use pnpm" in digest for digest in digests) == [False, True]


def test_each_scan_offers_five_more_and_says_what_it_holds_back(world):
    Session(world).prompt("no, not like that")
    world.api.on("<digest>", findings(*(found(f"Keep habit {n}, for safety.") for n in range(7))))
    assert "more of the 2 left" in world.run("rule", "scan", "--yes") and len(world.seeds()) == 5
    assert len(world.json("rule", "scan")["offers"]) == 7 and len(world.api.requests) == 1
