"""Expected failures."""


class ReflectdError(Exception):
    """One line that names the cause and, where there is one, the command that mends it."""
