"""Expected failures, and the one place where any failure becomes a line for the user."""


class ReflectdError(Exception):
    """One line that names the cause and, where there is one, the command that mends it."""


def explain(error: Exception) -> str:
    """The line to show for `error`. A bug's traceback goes to the log that the line names."""
    if isinstance(error, ReflectdError):
        return str(error)
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror

    import traceback

    from reflectd import files, paths, redact

    try:
        files.append(paths.log(), redact.redact("".join(traceback.format_exception(error))))
    except OSError:
        return f"unexpected {type(error).__name__}: {error}"
    return f"unexpected {type(error).__name__}; the details are in {paths.log()}"
