"""Whether anything can be stored."""

import errno
import os
from contextlib import suppress

from reflectd.system import files, paths, spares

# More than a block, so that the few bytes left on a full disk do not pass for room.
_PROBE_BYTES = 16 * 1024


def looks_unwritable() -> bool:
    """Cheap enough for every hook, since it writes nothing. It does not see a quota."""
    room = os.statvfs(folder := paths.data())
    return room.f_bavail * room.f_frsize < _PROBE_BYTES or not os.access(folder, os.W_OK)


def problem() -> str:
    """Why the data folder cannot be written, as a line for the user. Empty if it can."""
    probe = spares.name_beside(paths.data() / "probe")
    try:
        files.make_folder(paths.data())
        probe.write_bytes(os.urandom(_PROBE_BYTES))
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT):
            return f"the disk of {paths.data()} is full, so nothing is saved; free some space"
        is_read_only = error.errno in (errno.EROFS, errno.EACCES, errno.EPERM)
        state = "is read-only" if is_read_only else f"cannot be written ({error.strerror})"
        return f"{paths.data()} {state}, so nothing is saved; make it writable"
    finally:
        with suppress(OSError):
            probe.unlink()
    return ""
