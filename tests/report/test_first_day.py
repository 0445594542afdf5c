"""A project with instructions and past sessions, in which nothing was kept yet."""

from datetime import UTC, datetime

from tests.corrections.test_propose import corrected, propose
from tests.harness.checks import NO_NPM, PNPM, Checked, flags
from tests.harness.session import Session

PAGE = f"""# Shop

| Task | Command |
|---|---|
| Lint | `make lint` |

- {PNPM}
- Round in `src/money.py`, nowhere else.
- Money is always an integer of cents.
"""
HISTORY = "2 past sessions, since 2026-03-04"


def with_a_past(world):
    Session(world, start=datetime(2026, 3, 4, 12, tzinfo=UTC)).prompt("add the tax")
    Session(world).prompt("add the fee")
    Session(world).answer("nobody typed in this one")


def screens(world):
    commands = (["status"], ["rule", "list"], ["report"])
    return [" ".join(world.run(*command).split()) for command in commands]


def test_each_screen_shows_the_instructions_the_history_and_the_same_next_step(world):
    world.install()
    (world.project / "CLAUDE.md").write_text(PAGE)
    with_a_past(world)
    status, listed, report = screens(world)
    assert "Rules 4 written by hand, in CLAUDE.md" in status
    assert PNPM in listed and "No rules" not in listed
    assert "4 written by hand" in report and "doctor" not in report
    for screen in (status, listed, report):
        assert HISTORY in screen and screen.count("/reflectd:enforce") == 1
        assert "Turn your 4 instructions into checks, tried on 2 past sessions" in screen
    assert world.json("rule", "list") == [] and world.api.requests == []

    world.run("rule", "add", "Answer in a few lines.")
    status, listed, report = screens(world)
    assert "General 1; 4 written by hand" in status and "--all also lists 4 lines" in listed
    assert not any("Turn your" in screen for screen in (status, listed, report))


def test_with_history_alone_the_step_is_the_scan_and_then_what_it_proposed(world):
    with_a_past(world)
    assert all(HISTORY in each and "reflectd rule scan" in each for each in screens(world))
    propose(corrected(world))
    assert all("1 proposed rule in the inbox" in each for each in screens(world))


def test_the_report_has_a_line_for_each_instruction_that_matters(world):
    world.install()
    (world.project / "CLAUDE.md").write_text(PAGE)
    _, pnpm, rounding, _ = (rule["id"] for rule in world.json("rule", "list", "--all"))
    propose(corrected(world)), propose(corrected(world))
    world.run("check", "on", world.json("check", "add", pnpm, *flags(NO_NPM))["id"], "--yes")
    assert Checked(world).runs("npm install") == "deny"
    table = world.run("report").partition("\nInstruction ")[2].partition("\n\n")[0]
    assert [" ".join(line.split()) for line in table.splitlines()] == [
        "Said again Check",
        f"{pnpm} Install packages with pnpm, because the lo… 2× on, stopped 1",
        f"{rounding} ⚠ gone: src/money.py · Round in `src/money… none",
    ]
    first, second = world.json("report")["instructions"]
    assert (first["recurrences"], first["checks"], first["stopped"]) == (2, ["no-npm-install"], 1)
    assert second["missing_files"] == ["src/money.py"]
