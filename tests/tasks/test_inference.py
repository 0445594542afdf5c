"""What reflectd reads from a started task's transcript, so that the agent need not say it."""

from datetime import UTC, datetime
from pathlib import Path

import pytest

from reflectd.sessions.context import Context
from reflectd.store import records
from reflectd.tasks import postmortem, storage, track
from reflectd.tasks.record import Task
from tests.harness.session import Session


class Work:
    """A session with a task. Each step takes a minute."""

    def __init__(self, world, monkeypatch):
        self.session = Session(world, start=datetime(2026, 3, 2, 9, 0, tzinfo=UTC))
        monkeypatch.setenv("CLAUDE_CODE_SESSION_ID", self.session.id)
        monkeypatch.setattr(records, "now", lambda: self.session.clock)
        self.context = Context.here()
        self.session.skill("reflectd:plan")
        self.session.call("Read", after=60)
        track.start(self.context, "Add tax", 10, "", "")

    def do(self, steps):
        for step in steps.split():
            name, _, phase = step.partition("=")
            command = {"pass": "pytest", "fail": "pytest", "lint": "ruff check"}.get(name)
            if command:
                self.session.call("Bash", "", name == "fail", after=60, command=command)
            elif name in ("edit", "note", "read"):
                path = "/r/design.md" if name == "note" else "/r/tax.py"
                self.session.call("Read" if name == "read" else "Edit", after=60, file_path=path)
            elif name == "prompt":
                self.session.prompt("and now", after=60)
            elif name == "reject":
                self.session.reject("not like that", after=60, command="rm tax.py")
            elif name == "phase":
                track.enter(self.context, phase, "")
            elif name == "defect":
                self.session.answer(after=1)
                self.defect = track.record_defect(self.context, "Wrong", 80, "code", None, None)
            else:
                self.session.answer(after=1)
                track.fix(self.context, self.defect.number, None, None)

    def phases(self):
        task = track.current(self.context, storage.open_task(self.context.project))
        return " ".join(f"{s.phase}:{s.net_seconds // 60:.0f}" for s in task.time_log)


@pytest.fixture
def work(world, monkeypatch):
    return Work(world, monkeypatch)


@pytest.mark.parametrize(
    ("steps", "phases"),
    [
        ("read read edit edit lint pass", "planning:1 design:2 code:2 compile:1 test:1"),
        ("edit fail read edit pass edit", "planning:1 code:1 test:4 code:1"),
        ("edit pass prompt read edit", "planning:1 code:1 test:1 design:1 code:1"),
        ("read phase=design note note edit", "planning:2 design:2 code:1"),
        ("edit phase=test edit prompt edit pass edit", "planning:1 code:1 test:3 code:1"),
        ("phase=code edit pass phase=test pass", "planning:1 code:1 test:2"),
    ],
)
def test_phases_are_inferred_and_a_mark_holds_until_the_work_shows_another(work, steps, phases):
    work.do(steps)
    assert work.phases() == phases


def test_inferred_phases_outlive_the_transcript_and_count_as_estimated(work):
    work.do("edit pass defect fix")
    work.session.path.unlink()
    assert work.phases() == "planning:1 code:1 test:1"
    task = postmortem.write(work.context, None, "", None)
    assert task.defects[0].removed == "test"
    assert "Phases that nobody marked are estimated" in Path(task.report).read_text()


@pytest.mark.parametrize(
    ("steps", "logged"),
    [
        ("edit fail defect edit fix pass", [1]),
        ("edit fail edit pass defect fix", [1]),
        ("edit defect fail edit pass fix", [1]),
        ("edit reject prompt edit defect fix", [1]),
        ("edit fail edit pass edit fail defect edit pass fix", [None, 1]),
        ("edit fail edit pass edit defect fix", [None]),
        ("edit defect edit fix fail edit pass", [None]),
        ("edit reject edit prompt defect fix", [None]),
    ],
)
def test_a_logged_defect_is_not_also_an_unconfirmed_candidate(world, work, steps, logged):
    work.do(steps)
    task = postmortem.write(work.context, None, "", None)
    assert [each["defect"] for each in world.json("task", "candidates")] == logged
    assert ("Candidates not confirmed" in Path(task.report).read_text()) == (None in logged)


def test_the_open_task_is_found_without_reading_the_finished_ones(work, monkeypatch):
    track.drop(work.context)
    second = track.start(work.context, "The second", None, "", "")
    read, load = [], Task.load
    monkeypatch.setattr(Task, "load", lambda path: read.append(path.stem) or load(path))
    assert storage.open_task(work.context.project).id == second.id and read == [second.id]


def test_a_postmortem_that_cannot_be_saved_writes_no_report_and_keeps_no_rule(world, disk):
    world.run("task", "start", "A task", "--requirements", "It works.")
    disk.fill()
    assert "No space left" in world.refusal("task", "postmortem", "--output", "report.md")
    world.refusal("task", "improve", "Run the linter first, because CI is slow.", "--as", "rule")
    assert world.git("status", "--porcelain") == ""
    disk.mend()
    task = world.json("task", "show")
    assert (task["state"], task["requirements"]) == ("open", "It works.")
