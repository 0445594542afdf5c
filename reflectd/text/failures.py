"""The one place where any failure becomes a line for the user."""

from reflectd.system import files, paths
from reflectd.system.errors import ReflectdError


def explain(error: Exception) -> str:
    """The line to show for `error`. A bug's traceback goes to the log that the line names."""
    if isinstance(error, ReflectdError):
        return str(error)
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror

    import traceback

    from reflectd.text.redact import redact

    try:
        files.append(paths.log(), redact("".join(traceback.format_exception(error))))
    except OSError:
        return f"unexpected {type(error).__name__}: {error}"
    return f"unexpected {type(error).__name__}; the details are in {paths.log()}"
