"""Brings a task's logs up to date from the clock and its sessions' transcripts."""

from datetime import datetime
from pathlib import Path

from reflectd.claude import transcript
from reflectd.claude.entries import Entry
from reflectd.tasks import candidates, clock, inference
from reflectd.tasks.clock import Span, Timed
from reflectd.tasks.record import Task


class Measure:
    """`working_session` is the one whose agent runs this very command."""

    def __init__(self, task: Task, now: datetime, working_session: str = "") -> None:
        self.task = task
        self.end = task.finished or now
        self.sessions: list[list[Timed]] = []
        spans: list[Span] = []
        for session_id, path in task.transcripts.items():
            if Path(path).is_file():
                session = clock.in_order(transcript.Reader(Path(path)))
                still_at_it = [(now, Entry("answer"))] if session_id == working_session else []
                spans += clock.working(session + still_at_it)
                self.sessions.append([t for t in session if task.started <= t[0] <= self.end])
        self.is_complete = len(self.sessions) == len(task.transcripts) > 0
        # With no session at all there is only the clock, which knows of no interruption.
        self.spans = clock.merged(spans) if task.transcripts else [(task.started, self.end)]

    def seconds_since(self, start: datetime) -> float:
        return clock.net_seconds(self.spans, start, self.end)

    def log_time(self) -> None:
        task = self.task
        log = clock.time_log(task.marks, self.end, self.spans)
        if not self.is_complete:  # what a transcript showed before it was deleted still counts
            for stint, earlier in zip(log, task.time_log, strict=False):
                stint.net_seconds = max(stint.net_seconds, earlier.net_seconds)
        task.time_log = log
        task.time_measured = self.is_complete
        entries = (entry for session in self.sessions for _, entry in session)
        task.language = task.language or inference.language(entries)

    def list_candidates(self) -> None:
        """Those already listed keep their numbers. The postmortem's own stumbles are left out."""
        task = self.task
        known = {(candidate.found, candidate.description) for candidate in task.candidates}
        found = [c for session in self.sessions for c in candidates.find(session, self.spans)]
        task.candidates += [
            candidate
            for candidate in sorted(found, key=lambda candidate: candidate.found)
            if (candidate.found, candidate.description) not in known
            and task.phase_at(candidate.found) != "postmortem"
            and not candidate.description.startswith("Bash reflectd ")
        ]
