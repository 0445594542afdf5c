"""Brings a task's logs up to date from the clock and its sessions' transcripts."""

from datetime import datetime
from itertools import chain

from reflectd.conversation.entries import Entry
from reflectd.hosts import excluded_work, moved, transcripts
from reflectd.tasks import candidates, clock, inference, language, matching
from reflectd.tasks.clock import Span, Timed
from reflectd.tasks.record import Candidate, Task


class Measure:
    """`working_session` is the one whose agent runs this very command."""

    def __init__(self, task: Task, now: datetime, working_session: str = "") -> None:
        self.task = task
        self.end = task.finished or now
        self.sessions: list[list[Timed]] = []
        spans: list[Span] = []
        for session_id, stored in task.transcripts.items():
            path = moved.transcript(stored, session_id)
            if not path.is_file():
                continue
            session = clock.in_order(excluded_work.withheld(transcripts.reader(path)))
            self.sessions.append([(at, e) for at, e in session if task.started <= at <= self.end])
            if session_id == working_session:  # it is still at work
                session.append((now, Entry("answer")))
            spans += clock.working(session)
        self.is_complete = bool(self.sessions) and len(self.sessions) == len(task.transcripts)
        # With no session at all there is only the clock, which knows of no interruption.
        self.spans = clock.merged(spans) if task.transcripts else [(task.started, self.end)]
        self.entries = sorted(chain(*self.sessions), key=lambda timed: timed[0])
        if task.phase == "postmortem" and not task.finished:
            self._notice_more_work()
        if task.phase != "postmortem" and not task.finished and not task.rebuilt:
            self._infer_phases()

    def _infer_phases(self) -> None:
        """Those since the last mark by hand, afresh, for a session may have joined since."""
        marks = self.task.marks
        while self.is_complete and marks[-1].inferred:
            marks.pop()
        marks[-1:] = inference.marks(self.entries, marks[-1], self.task.planned)

    def _notice_more_work(self) -> None:
        """An agent that is sent back from the postmortem may not mark the phase."""
        task = self.task
        since = [(at, entry) for at, entry in self.entries if at > task.marks[-1].at]
        edits = [at for at, entry in since if _edits_code(entry)]
        if not edits:
            return
        first_edit = min(edits)
        prompts = [at for at, entry in since if entry.kind == "prompt" and at <= first_edit]
        went_back = max(prompts, default=first_edit)
        phases = [mark.phase for mark in task.marks if mark.phase in ("compile", "test")]
        task.enter(phases[-1] if phases else "code", went_back, "back from the postmortem")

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
        task.language = task.language or language.infer(entry for _, entry in self.entries)

    def list_candidates(self) -> None:
        """Those already listed keep their numbers. The postmortem's own stumbles are left out."""
        task = self.task
        known = {_identity(candidate): number for number, candidate in enumerate(task.candidates)}
        found = [c for session in self.sessions for c in candidates.find(session, self.spans)]
        for candidate in sorted(found, key=lambda candidate: candidate.found):
            is_own = task.phase_at(candidate.found) == "postmortem"
            number = known.get(_identity(candidate))
            if number is not None:
                candidate.defect = task.candidates[number].defect
                task.candidates[number] = candidate
            elif not is_own:
                task.candidates.append(candidate)
        matching.match(task, self.entries)


def _edits_code(entry: Entry) -> bool:
    return any(not path.endswith(".md") for path in language.edited_by(entry))


def _identity(candidate: Candidate) -> tuple[datetime, str]:
    """A failed check's description changes once it has passed."""
    return candidate.found, candidate.description.partition(" failed")[0]
