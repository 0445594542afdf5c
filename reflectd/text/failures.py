"""The one place where any failure becomes a line for the user."""

import traceback

from reflectd.system import files, paths
from reflectd.system.errors import ReflectdError
from reflectd.text.redact import redact


def explain(error: Exception) -> str:
    """The line to show for `error`. A bug's traceback goes to the log that the line names."""
    if isinstance(error, ReflectdError):
        return str(error)
    if isinstance(error, OSError) and error.strerror:
        if error.filename:
            return f"{error.filename}: {error.strerror}"
        return error.strerror
    try:
        files.append(paths.log(), redact("".join(traceback.format_exception(error))))
    except OSError:
        return f"unexpected {type(error).__name__}: {error}"
    return f"unexpected {type(error).__name__}; the details are in {paths.log()}"
