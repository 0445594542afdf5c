"""Runs inside a process of release 2 whose files were replaced, so the imports are of that release.

Its daemon imports `reflectd.actions.KIND` only as a job ends, and throws the result away if that
fails. So the wheel has the files of `handover/` under those names, and they call `give_way`.
"""

import os
import threading

from reflectd.system import daemon_client
from reflectd.system.errors import ReflectdError


def give_way() -> None:
    """Leaves the job as it is on disk, for the new daemon to deliver."""
    if daemon_client.pid() != os.getpid():
        raise ReflectdError("reflectd has just been upgraded; try that again")
    daemon_client.answers()  # after any request it notices the upgrade, and restarts
    threading.Event().wait()
