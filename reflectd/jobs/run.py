"""`reflectd job run ID`: the process that runs one agent and writes down how it ended."""

import os
import signal
import termios
from contextlib import suppress

from reflectd.jobs import agent, prices, record
from reflectd.jobs.record import Input, Job, Outcome
from reflectd.system import daemon_client, errors, files, processes
from reflectd.text import display, failures
from reflectd.text.redact import redact

_OF_THE_WINDOW = ("TERM", "TERM_PROGRAM", "TERM_PROGRAM_VERSION", "TMUX", "TMUX_PANE")
_STOPS = {
    "length": "the model's answer was cut off at its limit of tokens (max_tokens)",
    "refusal": "the model refused to answer",
}


def run(job_id: str) -> None:
    job = record.get(job_id)
    if job.is_over:
        return
    if os.isatty(0):
        _switch_off_signal_keys()
    with files.lock(job.files.alive):
        # The environment comes over the socket, because tmux would show it on a command line.
        caller_env = daemon_client.call("claim", id=job.id, pid=os.getpid())
        _adopt(job, caller_env)
        try:
            outcome = _ask(job, Input.load(job.files.input))
        except Exception as error:
            outcome = Outcome(error=failures.explain(error))
        outcome.error = redact(outcome.error)
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        try:
            outcome.save(job.files.outcome)
        except OSError:  # the disk is full, and the answer is paid for
            daemon_client.call("hand-in", id=job.id, outcome=outcome.model_dump())
        processes.signal_group(os.getpid(), signal.SIGTERM)
    with suppress(errors.ReflectdError):
        daemon_client.call("look", id=job.id)  # starts the daemon again if it has died meanwhile


def _switch_off_signal_keys() -> None:
    """Its window has no shell to go back to, and the quit key would kill the job unrecorded."""
    *modes, keys = termios.tcgetattr(0)
    keys[termios.VSUSP] = keys[termios.VQUIT] = os.fpathconf(0, "PC_VDISABLE")
    termios.tcsetattr(0, termios.TCSANOW, [*modes, keys])


def _adopt(job: Job, caller_env: dict[str, str]) -> None:
    own = {key: os.environ[key] for key in _OF_THE_WINDOW if key in os.environ}
    os.environ.clear()
    os.environ.update({k: v for k, v in caller_env.items() if k and k not in _OF_THE_WINDOW})
    os.environ.update(own | {processes.MARK: job.id, "PWD": job.cwd})


def _ask(job: Job, given: Input) -> Outcome:
    if job.backend == "api":
        from reflectd.jobs import api  # the SDK takes seconds to import

        ending = api.ask(job, given)
    else:
        ending = agent.ask(job, given)
    if ending.stop:
        ending = ending._replace(output="", error=_STOPS[ending.stop])
    return Outcome(
        output=ending.output.encode(errors="replace").decode(),
        error=display.line(redact(ending.error), 300),
        cost_usd=prices.cost(job.price, ending.usage),
    )
