"""A small disk of its own under a folder, which really fills up or turns read-only.

File modes do not bind root, and a limit on file size would hit the project's files too.
"""

import subprocess
from contextlib import suppress

import pytest


class Disk:
    def __init__(self, folder):
        self.folder, self._filler, self._is_read_only = folder, folder / "filler", False
        folder.mkdir(parents=True, exist_ok=True)
        mount = ["/bin/mount", "-t", "tmpfs", "-o", "size=4m,mode=700", "tmpfs", folder]
        if subprocess.run(mount, capture_output=True).returncode:
            pytest.skip("needs the right to mount a tmpfs")

    def fill(self):
        with suppress(OSError), self._filler.open("ab", buffering=0) as filler:
            while True:
                filler.write(b"." * 4096)

    def make_read_only(self):
        """By a second mount on top, for a disk with files open for writing cannot be remounted."""
        subprocess.run(["/bin/mount", "--bind", "-o", "ro", self.folder, self.folder], check=True)
        self._is_read_only = True

    def mend(self):
        if self._is_read_only:
            self._unmount()
            self._is_read_only = False
        self._filler.unlink(missing_ok=True)

    def close(self):
        self.mend()
        self._unmount()

    def _unmount(self):
        subprocess.run(["/bin/umount", "--lazy", self.folder], check=True)
