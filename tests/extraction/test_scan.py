import re

import pytest

from reflectd.extraction import scan, survey
from reflectd.rules import ruleset
from reflectd.sessions.context import Context
from tests.harness.api import Failure
from tests.harness.checks import Checked
from tests.harness.replies import PNPM, findings, found
from tests.harness.session import Session
from tests.harness.terminal import Claude, Terminal

NEWS = "Add a changelog line with each commit."
LINT = "Run the linter before finishing, because CI does."
TABS = "Indent with tabs, as the rest of the code does."
THEMES = {
    "changelog": (NEWS, "request", {"--run": "git commit", "--needs-edit": "CHANGELOG.md"}),
    "pnpm": (PNPM, "correction", {"--run": "npm install, npm ci"}),
    "tabs": (TABS, "request", {}),
    "lint": (LINT, "request", {"--at": "end", "--needs": "make lint"}),
}


def scanner(request):
    """It cites each line that has a theme's word."""
    lines = re.findall(r"(?m)^\[(\d+)\] USER[^:]*: (.*)", request.text)
    answers = []
    for word, (text, signal, check) in THEMES.items():
        if cited := [int(number) for number, said in lines if word in said]:
            flags = [{"flag": flag, "value": value} for flag, value in check.items()]
            fields = {"signal": signal, "said": cited[0], "also_said": cited[1:], "check": flags}
            if known := re.search(rf"(\w+): {re.escape(text)}", request.text):
                text = "Worded another way."
                fields |= {"verdict": "same", "existing": known[1]}
            answers.append(found(text, **fields))
    return findings(*answers)(request)


@pytest.fixture
def history(world):
    """A changelog line comes up in three sessions, a known rule in two, the others in one."""
    world.run("rule", "add", LINT)
    for said in ("with a changelog line", "changelog too, and lint", "lint, tabs, the changelog"):
        session = Checked(world, cwd=world.project / "src" if "too" in said else None)
        session.prompt("build it")
        session.answer("the agent's own words")
        session.edits(), session.runs("git commit -m Build")
        session.prompt(f"commit {said}"), session.prompt("did you do the changelog")
    rough = Session(world)
    rough.prompt(f"see this log: {'warn deprecated ' * 5000} and mend it")
    rough.reject("no, pnpm", command="npm install")
    Session(world, cwd=world.repository("shop-2")).prompt("another project's words")
    Session(world).row("user", "a script's words", promptSource="sdk", entrypoint="sdk-cli")
    world.api.on("<digest>", scanner)


def talkative(world, *endings):
    """Each of these sessions fills over half of a request."""
    for ending in endings:
        session = Session(world)
        for number in range(70):
            session.prompt(f"task {number}: {'and so on ' * 75}")
        session.prompt(ending)


def test_before_a_yes_it_shows_friction_and_cost_and_calls_no_model(world, history):
    said = world.run("rule", "scan")
    assert "4 past sessions" in said and "1 time, in 1 of them" in said
    assert re.search(r"haiku read 4 sessions costs at most \$0\.0\d+, in 1 request", said)
    assert world.api.requests == [] and world.jobs() == []


def test_one_request_finds_themes_with_their_sessions_quotes_and_backtested_checks(world, history):
    result = world.json("rule", "scan", "--yes")
    [request] = world.api.requests
    assert len(request.latest) < 4000 and "and mend it" in request.latest
    assert not any(
        text in request.latest for text in ("agent's own", "project's words", "script's words")
    )
    assert "CALL Bash: npm install\n[2] USER, rejecting that call: no, pnpm" in request.latest
    assert result["spent_usd"] <= result["estimate_usd"]

    news, pnpm = result["offers"]
    assert (news["text"], news["sessions"], len(news["quotes"])) == (NEWS, 3, 2)
    [check] = news["checks"]
    assert (check["needs_edit"], check["on"]) == (["CHANGELOG.md"], False)
    assert (check["backtest"]["stopped"], check["backtest"]["covered"]) == (3, 3)
    assert (pnpm["sessions"], pnpm["quotes"], pnpm["checks"]) == (1, ["no, pnpm"], [])
    [failing] = result["not_working"]
    assert (failing["text"], failing["recurrences"], len(failing["checks"])) == (LINT, 2, 1)

    world.run("check", "remove", "end-make-lint")
    again = world.run("rule", "scan")
    assert f"A rule that is not working: {LINT} (you asked in 2 sessions)" in again
    assert "until `CHANGELOG.md` is edited; 3 of 3 past commits." in again
    assert len(world.api.requests) == 1 and "make lint" not in again
    assert "build it" not in world.stored()


def test_a_later_scan_sets_new_words_beside_the_earlier_ones(world):
    world.api.on("<digest>", findings())
    Session(world).prompt("commit with a changelog line")
    world.run("rule", "scan", "--yes")
    world.api.on("<digest>", scanner)
    Session(world).prompt("and the changelog")
    said = world.run("rule", "scan", "--yes")
    assert "read 1 session" in said and f"{NEWS} (2 sessions)" in said


def test_what_was_asked_only_before_its_instruction_is_not_held_against_it(world):
    world.api.on("<digest>", scanner)
    Session(world).prompt("use tabs"), Session(world).prompt("tabs, please")
    (world.project / "CLAUDE.md").write_text(f"- {TABS}\n")
    assert "(you asked in 2 sessions, and it may be newer than those)" in world.run(
        "rule", "scan", "-y"
    )
    assert world.seeds() == [] and "tabs, please" not in world.stored()
    assert sorted(world.json("rule", "scan")["not_working"][0]["quotes"]) == [
        "tabs, please",
        "use tabs",
    ]


def test_a_long_history_resumes_and_its_themes_carry_from_request_to_request(world):
    talkative(world, "the changelog", "a changelog line", "changelog")
    world.api.on("<digest>", lambda r: Failure(400) if len(world.api.requests) > 1 else scanner(r))
    assert "goes on from here" in world.refusal("rule", "scan", "--yes")
    world.api.on("<digest>", scanner)
    world.api.requests.clear()
    result = world.json("rule", "scan", "--yes")
    assert len(world.api.requests) == 2
    assert [(offer["text"], offer["sessions"]) for offer in result["offers"]] == [(NEWS, 3)]


def test_it_stops_within_the_stated_cost(world):
    talkative(world, "one", "two", "three")
    world.api.on("<digest>", scanner)
    world.api.usage = {"input_tokens": 1000, "output_tokens": 20_000}
    result = world.json("rule", "scan", "--yes")
    assert len(world.api.requests) < result["requests"] == 3
    assert result["spent_usd"] <= result["estimate_usd"]


def test_the_cost_of_many_sessions_takes_one_reading_of_the_rules(world, monkeypatch):
    for number in range(50):
        Session(world).prompt(f"task {number}")
    readings = []
    read = ruleset.read
    monkeypatch.setattr(ruleset, "read", lambda *a, **k: readings.append(1) or read(*a, **k))
    context = Context.here()
    planned = scan.plan(context, survey.of_project(context.project, {}), None)
    assert (planned.unread, len(planned.requests), len(readings)) == (50, 1, 1)


def test_in_a_terminal_one_yes_keeps_a_rule_with_its_check(world, history):
    terminal = Terminal(world, "reflectd", "rule", "scan", size=(80, 60))
    terminal.see("Go on?")
    terminal.press("y", "Enter")
    assert f"{NEWS} (3 sessions)" in terminal.see("Keep the rule and its check?")
    terminal.press("y", "Enter")
    terminal.see("Make it a rule?")
    terminal.press("n", "Enter")
    assert "A rule that is not working" in terminal.see("Switch it on?")
    terminal.press("n", "Enter")
    terminal.see("[exit 0]")
    assert sorted(rule["text"] for rule in world.json("rule", "list")) == [NEWS, LINT]
    assert [(check["id"], check["on"]) for check in world.json("check", "list")] == [
        ("before-git-commit", True),
        ("end-make-lint", False),
    ]


def test_a_forks_copy_of_a_correction_is_not_a_repeat(world):
    first = Claude(world)
    first.say("no, use pnpm")
    first.quit()
    fork = Claude(world, "--continue", "--fork-session")
    fork.say("now the invoice")
    fork.quit()
    world.api.on("<digest>", findings())
    assert [s["turns"] for s in world.json("rule", "scan", "--yes")["sessions"]] == [1, 1]
    [request] = world.api.seen("<digest>")
    assert request.latest.count("USER: no, use pnpm") == 1


def test_each_scan_offers_five_more_and_says_what_it_holds_back(world):
    Session(world).prompt("no, not like that")
    world.api.on("<digest>", findings(*(found(f"Keep habit {n}, for safety.") for n in range(7))))
    assert "more of the 2 left" in world.run("rule", "scan", "--yes") and len(world.seeds()) == 5
    assert len(world.json("rule", "scan")["offers"]) == 7 and len(world.api.requests) == 1


def test_it_never_takes_over_a_check_that_has_lost_its_rule(world):
    (page := world.project / "CLAUDE.md").write_text(f"- {TABS}\n")
    [rule] = world.json("rule", "list", "--all")
    own = world.json("check", "add", rule["id"], "--at=end", "--needs=make fmt")["id"]
    page.write_text(f"- Indent with tabs.\n- {LINT}\n")
    Session(world).prompt("and lint")
    world.api.on("<digest>", scanner)
    assert len(world.json("rule", "scan", "--yes")["not_working"][0]["checks"]) == 1
    assert world.json("check", "show", own)["needs"] == ["make fmt"]
