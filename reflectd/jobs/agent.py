"""Runs the Claude Code client for a job, in the job's own process."""

import json
import os
import signal
import subprocess
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import IO

from reflectd.conversation import reader
from reflectd.hosts.claude import command, stream
from reflectd.hosts.claude.agent_transcripts import AgentTranscripts
from reflectd.jobs import launch, prices
from reflectd.jobs.record import Input, Job, Outcome
from reflectd.system import files, processes
from reflectd.text import display
from reflectd.text.redact import redact

_SIGNALS = {
    signal.SIGHUP: "its window was closed",
    signal.SIGINT: "it was interrupted",
    signal.SIGTERM: "it was stopped",
}


class ClaudeAgent:
    def __init__(self, job: Job, given: Input) -> None:
        self.job = job
        self.given = given
        self.kept = AgentTranscripts()
        self.stopped_because = ""
        self.child: subprocess.Popen[bytes] | None = None

    def run(self) -> Outcome:
        arguments, env = self._launch()
        for number in _SIGNALS:
            signal.signal(number, self._stop)
        signal.signal(signal.SIGTSTP, self._resume)
        complaints = self.job.files.scratch / "stderr"
        with complaints.open("wb") as stderr:
            talk = self._converse if self.job.mode == "interactive" else self._work_alone
            outcome, status = talk(arguments, env, stderr)
        if not outcome.output and not outcome.error and (status or self.stopped_because):
            said = display.line(redact(complaints.read_text("utf-8", "replace"))[-300:])
            outcome.error = self.stopped_because or said or f"claude exited with status {status}"
        return outcome

    def _resume(self, *_: object) -> None:
        """After Ctrl-Z the client waits for `fg`, but there is no shell in its window."""
        if self.child:
            self.child.send_signal(signal.SIGCONT)

    def _stop(self, number: int, _: object) -> None:
        """Passes the signal on, and stays to write the outcome."""
        if not self.stopped_because:
            self.stopped_because = _SIGNALS[signal.Signals(number)]
            processes.signal_group(os.getpid(), signal.SIGTERM)
            threading.Thread(target=self._see_off, daemon=True).start()

    def _see_off(self) -> None:
        """The client books its cost at once, and may then linger while the user waits."""
        give_up = time.monotonic() + launch.GRACE_SECONDS - 1
        while time.monotonic() < give_up and self.kept.cost() is None:
            time.sleep(0.05)
        time.sleep(0.2)  # for the last rows of its transcript
        self._kill()

    def _kill(self, *_: object) -> None:
        if self.child:
            self.child.kill()
        processes.kill_marked(self.job.id)

    def _launch(self) -> command.Launch:
        job, given = self.job, self.given
        brief, fork = job.files.scratch / "brief.md", job.files.scratch / "fork.jsonl"
        files.write(brief, given.brief)
        if given.output_schema:
            return command.extractor(
                os.environ,
                Path(job.cwd),
                model=job.model,
                brief=brief,
                schema=given.output_schema,
                max_tokens=prices.MAX_OUTPUT_TOKENS,
            )
        if given.fork:
            reader.copy_until(Path(given.fork), given.fork_offset, fork)
        return command.thinker(
            os.environ,
            Path(job.cwd),
            Path(job.root),
            model=job.model,
            permissions=job.permissions,
            brief=brief if given.brief else None,
            fork=fork if given.fork else None,
            result=job.files.result if job.mode == "interactive" else None,
            session=self.kept.first,
        )

    def _converse(
        self, arguments: list[str], env: dict[str, str], stderr: IO[bytes]
    ) -> tuple[Outcome, int]:
        self._log("The conversation has started")
        arguments = [*arguments, "--", self.given.message.replace("\0", "")]
        self.child = subprocess.Popen(arguments, env=env, cwd=self.job.cwd, stderr=stderr)
        while (status := self.child.poll()) is None:
            self.kept.follow(self.child.pid)
            with suppress(subprocess.TimeoutExpired):
                self.child.wait(0.25)
        outcome = Outcome(cost_usd=self.kept.cost())
        for path in self.kept.set_aside():
            files.append(self.job.files.log, f"The conversation is kept in {path}\n")
        return outcome, status

    def _work_alone(
        self, arguments: list[str], env: dict[str, str], stderr: IO[bytes]
    ) -> tuple[Outcome, int]:
        message = self.job.files.scratch / "message.md"
        files.write(message, self.given.message)
        self._log(f"Asking {self.job.model}")
        with message.open("rb") as stdin:
            child = self.child = subprocess.Popen(
                arguments,
                env=env,
                cwd=self.job.cwd,
                stdin=stdin,
                stdout=subprocess.PIPE,
                stderr=stderr,
            )
        # Whatever a dead client has forked would hold the pipe open.
        threading.Thread(target=lambda: self._kill(child.wait()), daemon=True).start()
        for line in child.stdout or ():
            event = stream.parse(line)
            if isinstance(event, stream.Ending):
                return self._outcome(event), 0
            for action, subject in event:
                self._log(f"{action} {subject.removeprefix(self.job.root + '/')}")
        return Outcome(), child.wait()

    def _outcome(self, ending: stream.Ending) -> Outcome:
        outcome = Outcome(cost_usd=ending.total_cost_usd)
        said = ending.result.encode(errors="replace").decode()
        if self.stopped_because:
            outcome.error = self.stopped_because
        elif ending.is_error:
            outcome.error = display.line(redact(said), 300) or ending.subtype.replace("_", " ")
        elif self.given.output_schema:
            outcome.output = json.dumps(ending.structured_output)
        else:
            outcome.output = said
        return outcome

    def _log(self, line: str) -> None:
        line = display.line(redact(line), 200)
        files.append(self.job.files.log, line + "\n")
        with suppress(OSError, UnicodeError):  # the window may be gone
            print(line, flush=True)
