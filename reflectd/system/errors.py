"""Expected failures."""


class ReflectdError(Exception):
    """One line that names the cause and, where there is one, the command that mends it."""


class Suspected(ReflectdError):
    """A text seems to hold secrets, which the user can deny. The message never shows them."""

    def __init__(self, message: str, values: list[str]) -> None:
        super().__init__(message)
        self.values = values


class NotWritten(ReflectdError, OSError):
    """The disk is full, or the folder is read-only."""

    def __init__(self, verb: str, path: object, cause: OSError) -> None:
        super().__init__(f"could not {verb} {path}: {cause.strerror}")
        self.errno = cause.errno
