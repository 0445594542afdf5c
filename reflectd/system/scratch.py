"""Letting the user edit a text that has no file of its own."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from reflectd.system import files, paths
from reflectd.system.errors import ReflectdError


@contextmanager
def edited(name: str, text: str, edit: Callable[[str], int], suffix: str = ".md") -> Iterator[str]:
    """Yields what the user saved. If the block refuses it, their next edit goes on from there."""
    path = paths.runtime() / f"{name}{suffix}"
    is_new = not path.exists()
    if is_new:
        files.write(path, text.strip() + "\n")
    status = edit(str(path))
    saved = files.read(path).strip()
    if not saved or (is_new and saved == text.strip()):
        path.unlink(missing_ok=True)
    if status or not saved:
        cause = f"the editor ended with status {status}" if status else "the text was empty"
        raise ReflectdError(f"{cause}, so nothing was changed")
    try:
        yield saved
    except ReflectdError as error:
        kept = "; your wording is kept for the next edit" if path.exists() else ""
        raise ReflectdError(f"{error}{kept}") from None
    path.unlink(missing_ok=True)
