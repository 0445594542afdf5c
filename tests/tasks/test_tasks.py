import json
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

from reflectd.sessions.context import Context
from reflectd.store import records
from reflectd.tasks import commands, postmortem, track
from tests.harness.session import Session

NINE = datetime(2026, 3, 2, 9, 0, tzinfo=UTC)


def tables(markdown):
    """Each row as a Markdown reader shows it."""
    rows = []
    for token in MarkdownIt("commonmark").enable("table").parse(markdown):
        if token.type == "tr_open":
            rows.append([])
        elif token.type == "inline" and token.level == 4:
            assert {child.type for child in token.children} <= {"text"}
            rows[-1].append("".join(child.content for child in token.children))
    return rows


def test_the_sums_match_an_example_worked_out_by_hand(world, monkeypatch):
    def at(session):
        monkeypatch.setenv("CLAUDE_CODE_SESSION_ID", session.id)
        monkeypatch.setattr(records, "now", lambda: session.clock)
        return Context.here()

    def work(session, minutes):
        session.call("Read", after=minutes * 60)

    # An earlier task: 2 minutes of planning and 8 of code, with one defect in and out in code.
    one = Session(world, start=NINE - timedelta(days=1))
    one.prompt()
    track.start(at(one), "Earlier", 20, "", "")
    work(one, 2)
    track.enter(at(one), "code", "")
    track.record_defect(at(one), "A typo", 20, "code", None, None)
    work(one, 8)
    track.fix(at(one), 1, None, None)
    postmortem.write(at(one), None, "", None)

    # 9:00 planning 3, then design 4 with a wait of 30 for the user, then code 5.
    two = Session(world, start=NINE)
    two.skill("reflectd:plan")
    work(two, 1)
    track.start(at(two), "Add tax", 25, "Python", "Done when green.")
    work(two, 2)
    track.enter(at(two), "design", "")
    work(two, 1)
    two.call("AskUserQuestion", takes=30 * 60)
    work(two, 3)
    track.enter(at(two), "code", "the rate")
    two.answer(after=5 * 60)
    # Two hours later, in a new session: code 1 more, then test 12 with a wait of 20.
    three = Session(world, start=two.clock + timedelta(hours=2))
    three.prompt()
    work(three, 1)
    track.enter(at(three), "test", "")
    work(three, 2)
    track.record_defect(at(three), "Wrong rate", 80, "design", None, None)
    three.answer(after=3 * 60)
    three.prompt(after=20 * 60)
    work(three, 4)
    track.fix(at(three), 1, None, None)
    track.record_defect(at(three), "Off by one", 40, "test", 1, None)
    track.fix(at(three), 2, 1.5, None)
    track.record_defect(at(three), "Slow", 90, "code", None, None)
    track.accept(at(three), 3)
    work(three, 3)
    three.skill("reflectd:postmortem", after=0)
    work(three, 5)
    task = postmortem.write(at(three), None, "### Fine", None)

    rows = tables(Path(task.report).read_text())
    for expected in (
        ["Planned time", "25.0 min", "estimated"],
        ["Actual time", "30.0 min", "measured"],
        ["Interruption", "170.0 min", "measured"],
        ["Estimate error", "+20%", "measured"],
        ["Phase", "Actual (measured)", "To date (measured)", "To date % (measured)"],
        ["planning", "3.0", "5.0", "12.5"],
        ["design", "4.0", "4.0", "10.0"],
        ["code", "6.0", "14.0", "35.0"],
        ["test", "12.0", "12.0", "30.0"],
        ["postmortem", "5.0", "5.0", "12.5"],
        ["total", "30.0", "40.0", "100.0"],
    ):
        assert expected in rows
    injected, removed = ([row for row in rows if row[0] == phase][1:] for phase in ("code", "test"))
    assert injected == [["code", "1", "2", "50.0"], ["code", "0", "1", "33.3"]]
    assert removed == [["test", "1", "1", "25.0"], ["test", "2", "2", "66.7"]]
    assert ["120.0", "6.0", "code", "the rate"] in [row[2:] for row in rows]
    assert [row[2:7] for row in rows[-3:]] == [
        ["80 function", "design", "test", "7.0 min (measured)", ""],
        ["40 assignment", "test", "test", "1.5 min (estimated)", "1"],
        ["90 system", "code", "accepted", "", ""],
    ]
    for session in (one, two, three):
        session.path.unlink()
    assert [one["estimate_error_percent"] for one in world.json("task", "list")] == [-50, 20]
    assert "test        12.0     " + "█" * 24 in world.run("task", "show")


def test_a_wrong_phase_type_or_number_lists_the_valid_ones_and_changes_nothing(world):
    assert "no task is open" in world.refusal("task", "phase", "code")
    world.run("task", "start", "A task")
    world.run("task", "defect", "One", "--type", "BUILD", "--injected", "Code")
    before = world.stored()
    defect = ("defect", "x", "--type")
    for command, valid in [
        (("phase", "coding"), "planning, design, code, compile, test, postmortem"),
        ((*defect, "15", "--injected", "code"), "10 documentation, 20 syntax, 30 build or package"),
        ((*defect, "10", "--injected", "later"), "planning, design"),
        ((*defect, "10", "--injected", "code", "--caused-by", "2"), "the numbers are 1"),
        (("fix", "0"), "the numbers are 1"),
        (("accept", "7"), "the numbers are 1"),
        (("start", "Another"), "is still open"),
        (("postmortem",), "defect 1 (One)"),
    ]:
        assert valid in world.refusal("task", *command)
    world.run("task", "start", "x", "--estimate", "nan", status=2)
    assert world.stored() == before
    world.run("task", "drop", "--yes")
    assert world.json("task", "start", "Another")["defects"] == []


def test_users_text_stays_text_and_no_file_of_theirs_is_overwritten(world):
    odd = "a | b `c` *d* <b>e</b> [f](g) \\ __h__ &amp; [red]"
    world.run("task", "start", odd, "--language", odd)
    world.run("task", "defect", f"{odd}\nnext \x1b[31m", "--type", "data", "--injected", "code")
    world.run("task", "accept", "1")
    assert "would be lost" in world.refusal("task", "postmortem", "--output", "src/cart.py")
    world.run("task", "postmortem", "--output", "report.md")
    report = world.project / "report.md"
    assert "## Review" not in report.read_text() and "Actual (estimated)" in report.read_text()
    assert tables(report.read_text())[-1][-1] == f"{odd} next"
    assert odd in world.run("task", "show") and odd in world.run("task", "list")
    world.run("task", "postmortem", "--review", "-", stdin="Later thoughts.")
    assert "\n\n## Review\n\nLater thoughts.\n\n## Plan summary\n" in report.read_text()
    report.write_text(edited := report.read_text() + "My own note.\n")
    assert "would be lost" in world.refusal("task", "postmortem")
    world.run("task", "start", "The next task")
    assert "would be lost" in world.refusal("task", "postmortem", "--output", report)
    assert report.read_text() == edited and world.json("task", "show")["state"] == "open"


def test_work_after_being_sent_back_from_the_postmortem_is_development(world, monkeypatch):
    session = Session(world, start=NINE)
    monkeypatch.setenv("CLAUDE_CODE_SESSION_ID", session.id)
    monkeypatch.setattr(records, "now", lambda: session.clock)
    session.prompt()
    track.start(Context.here(), "Add tax", None, "", "")
    track.enter(Context.here(), "test", "")
    session.call("Bash", "Exit code 1", True, after=60, command="pytest")
    session.call("Bash", after=0, command="pytest --version")
    session.skill("reflectd:postmortem", after=1)
    postmortem.begin(Context.here(), None)
    session.answer(after=120)
    track.record_defect(Context.here(), "Wrong rate", 80, "code", None, 1)
    session.prompt("fix it first", after=30)
    session.call("Edit", after=300, file_path="/r/a.py")
    session.call("Bash", after=60, command="pytest")
    assert track.fix(Context.here(), 1, None, None).removed == "test"
    task = postmortem.begin(Context.here(), None)
    assert [(stint.phase, stint.net_seconds) for stint in task.time_log[1:]] == [
        ("test", 60),
        ("postmortem", 120),
        ("test", 360),
        ("postmortem", 0),
    ]
    assert [(c.description, c.defect) for c in task.candidates] == [
        ("pytest failed, and passed after 1 edit", 1)
    ]


def test_with_no_task_the_logs_are_rebuilt_from_the_transcript(world):
    session = Session(world, start=NINE)
    session.prompt("Add tax")
    session.call("Read", after=60)
    session.call("Write", after=240, file_path="/plans/tax.md")
    session.call("ExitPlanMode", takes=300)
    session.call("Edit", after=120, takes=3600, file_path="/r/a.go")  # a dialog stood open
    session.call("Bash", "Exit code 1", True, after=30, takes=30, command="go test ./...")
    session.call("Edit", after=90, file_path="/r/a.go")
    session.call("Bash", after=0, takes=30, command="go test ./...")
    session.call("Bash", "Exit code 1", True, command="make lint")
    session.call("Bash", command="make lint")
    for _ in range(3):
        session.call("Read", "No such file", True, file_path="/r/b.go")
    session.reject("why not make?", takes=600, command="git push")
    listed = world.json("task", "candidates", "--transcript", session.path)
    assert [(c["kind"], c["fix_seconds"]) for c in listed] == [
        ("failed check", 120),
        ("failed call", None),
        ("redirection", None),
    ]
    assert listed[1]["description"] == "Read /r/b.go failed 3 times: No such file"
    assert listed[2]["description"] == "The user rejected Bash git push, and said: why not make?"
    task = world.json("task", "postmortem")
    minutes = {phase: figures["minutes"]["actual"] for phase, figures in task["phases"].items()}
    assert minutes == {
        "planning": 1,
        "design": 4,
        "code": 2,
        "compile": 0,
        "test": 3,
        "postmortem": 0,
    }
    assert (task["language"], task["estimate_minutes"]) == ("Go", None)
    assert "Candidates not confirmed" in Path(task["report"]).read_text()
    assert world.json("task", "postmortem", env=session.env)["id"] == task["id"]


@pytest.mark.parametrize(
    ("command", "kinds"),
    [
        ("cd web && CI=1 npm run test:unit -- -x | tail", {"test"}),
        ("uv run python -m pytest tests/", {"test"}),
        ("mise run fmt && mise run lint && go build ./...", {"lint", "build"}),
        ("scripts/test", {"test"}),
        ("make", {"build"}),
        ("make test", {"test"}),
        ("make clean; pytest --version", set()),
        ("test -f x; grep pytest setup.py; git commit -m 'a; pytest'", set()),
        ("cat <<'EOF'\npytest\nEOF", set()),
    ],
)
def test_which_commands_are_checks(command, kinds):
    assert commands.kinds(command) == kinds


def test_a_task_from_a_newer_release_is_named_and_gets_no_second_beside_it(world):
    world.run("task", "start", "First")
    [path] = world.data.glob("projects/*/tasks/*.json")
    path.write_text(newer := json.dumps(json.loads(path.read_text()) | {"format": 9}))
    assert "newer reflectd" in world.exec("reflectd", "task", "list").stderr
    assert "newer reflectd" in world.refusal("task", "start", "Second")
    assert [each.read_text() for each in path.parent.iterdir()] == [newer]
