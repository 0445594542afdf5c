"""Runs a host's client for a job, in the job's own process."""

import os
import select
import signal
import subprocess
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import IO

from psutil import Process

from reflectd import hosts
from reflectd.hosts.agents import Ending, Order
from reflectd.jobs import launch, prices
from reflectd.jobs.record import Input, Job
from reflectd.system import files, processes
from reflectd.system.errors import ReflectdError
from reflectd.text import display
from reflectd.text.redact import redact

_SIGNALS = {
    signal.SIGHUP: "its window was closed",
    signal.SIGINT: "it was interrupted",
    signal.SIGTERM: "it was stopped",
}


def ask(job: Job, given: Input) -> Ending:
    host = hosts.named(job.host)
    if (program := host.setup.program(os.environ, job.client_pid)) is None:
        raise ReflectdError(f"{host.title} is not on the PATH; {host.setup.how_to_get}")
    order = Order(
        program,
        os.environ,
        Path(job.cwd),
        Path(job.root),
        job.files.scratch,
        job.model,
        given.brief,
        given.message,
        job.permissions,
        result=job.files.result,
        fork=Path(given.fork) if given.fork else None,
        fork_offset=given.fork_offset,
        schema=given.output_schema,
        max_tokens=prices.MAX_OUTPUT_TOKENS,
        retry_usd=prices.retries(job, given.brief + given.message),
        client_pid=job.client_pid,
    )
    if job.files.result:
        files.make_folder(job.files.result.parent)
    return _Client(job, order).run()


class _Client:
    def __init__(self, job: Job, order: Order) -> None:
        self.job = job
        self.started = hosts.named(job.host).require_agents().start(order)
        self.stopped_because = ""
        self.child: subprocess.Popen[bytes] | None = None
        self.offspring: list[Process] = []

    def run(self) -> Ending:
        for number in _SIGNALS:
            signal.signal(number, self._stop)
        signal.signal(signal.SIGTSTP, self._resume)
        complaints = self.job.files.scratch / "stderr"
        with complaints.open("wb") as stderr:
            talk = self._converse if self.job.mode == "interactive" else self._work_alone
            ending, status = talk(stderr)
        if self.stopped_because:
            self._kill()
            return Ending(error=self.stopped_because, usage=ending.usage)
        if status:
            said = redact(complaints.read_text("utf-8", "replace"))[-300:].strip()
            return ending._replace(error=said or f"{self.job.host} exited with status {status}")
        return ending

    def _resume(self, *_: object) -> None:
        """After Ctrl-Z the client waits for `fg`, but there is no shell in its window."""
        if self.child:
            self.child.send_signal(signal.SIGCONT)

    def _stop(self, number: int, _: object) -> None:
        """Passes the signal on, and stays to write the outcome."""
        if not self.stopped_because:
            self.stopped_because = _SIGNALS[signal.Signals(number)]
            # macOS may hide a process's environment, and with it the job's mark.
            self.offspring = processes.below(self.child.pid) if self.child else []
            processes.signal_group(os.getpid(), signal.SIGTERM)
            threading.Thread(target=self._see_off, daemon=True).start()

    def _see_off(self) -> None:
        """The client books its cost at once, and may then linger while the user waits."""
        give_up = time.monotonic() + launch.GRACE_SECONDS - 1
        while time.monotonic() < give_up and self.started.usage() is None:
            time.sleep(0.05)
        time.sleep(0.2)  # for the last rows of its transcript
        self._kill()

    def _kill(self, *_: object) -> None:
        if self.child:
            self.child.kill()
        processes.send(signal.SIGKILL, self.offspring)
        processes.kill_marked(self.job.id)

    def _converse(self, stderr: IO[bytes]) -> tuple[Ending, int]:
        self._log("The conversation has started")
        run = self.started
        self.child = subprocess.Popen(run.arguments, env=run.env, cwd=self.job.cwd, stderr=stderr)
        while (status := self.child.poll()) is None:
            run.follow(self.child.pid)
            with suppress(subprocess.TimeoutExpired):
                self.child.wait(0.25)
        ending = Ending(usage=run.usage())
        for path in run.set_aside():
            with suppress(OSError):
                files.append(self.job.files.log, f"The conversation is kept in {path}\n")
        return ending, status

    def _work_alone(self, stderr: IO[bytes]) -> tuple[Ending, int]:
        run = self.started
        message = self.job.files.scratch / "message.md"
        files.write(message, run.stdin)
        self._log(f"Asking {self.job.model}")
        with message.open("rb") as stdin:
            child = subprocess.Popen(
                run.arguments,
                env=run.env,
                cwd=self.job.cwd,
                stdin=stdin,
                stdout=subprocess.PIPE,
                stderr=stderr,
            )
        self.child = child
        # Whatever a dead client has forked would hold the pipe open.
        threading.Thread(target=lambda: self._kill(child.wait()), daemon=True).start()
        for line in child.stdout or ():
            event = run.read(line)
            if isinstance(event, Ending):
                return event, 0
            for action, subject in event:
                self._log(f"{action} {subject.removeprefix(self.job.root + '/')}")
        return Ending(), child.wait()

    def _log(self, line: str) -> None:
        line = display.line(redact(line), 200)
        with suppress(OSError):  # the disk may be full
            files.append(self.job.files.log, line + "\n")
        # The window may be gone, or its server stopped, and then it takes no more.
        with suppress(OSError):
            if select.select([], [1], [], 0)[1]:
                os.write(1, f"{line}\n".encode(errors="replace"))
