"""Every question that reflectd asks git. None waits for ever, and none runs a repository's code.

Outside a repository, or without git, each has an empty answer.
"""

import io
import os
import subprocess
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from reflectd.system import hurry
from reflectd.system.errors import ReflectdError

_SECONDS = 5.0
_COMMAND = ("git", "-c", "core.fsmonitor=false")
MOST_COMMITS = 200
ALL_BRANCHES = ("--branches", "--remotes", "HEAD")
ALL_REFLOGS = ("--reflog",)


class Unanswered(ReflectdError):
    """git took too long, so the answer is unknown, which is not the same as empty."""


class Branch(NamedTuple):
    name: str
    """In full, such as refs/heads/main."""
    time: int
    """Of its last commit."""
    target: str
    """The branch that it stands for, if it is a link such as origin/HEAD."""

    @property
    def is_local(self) -> bool:
        return self.name.startswith("refs/heads/")


class Commit(NamedTuple):
    id: str
    time: int
    author: str
    committer: str
    """Their email addresses."""
    message: str

    @property
    def parent(self) -> str:
        return f"{self.id}^"


def first_commits(root: Path) -> list[str]:
    return _output(root, "rev-list", "--max-parents=0", "HEAD").split()


def files(root: Path, *pathspecs: str) -> list[str]:
    """Those that are tracked, or that `git add` would take."""
    listing = ("ls-files", "-z", "--cached", "--others", "--exclude-standard")
    return _names(_output(root, *listing, "--", *pathspecs))


def tracked(root: Path, folder: str) -> list[str]:
    return _names(_output(root, "ls-files", "-z", "--", folder))


def committed(root: Path, folder: str) -> list[str] | None:
    """The files in HEAD under this name. None where there is no commit to ask."""
    listing = ("--literal-pathspecs", "ls-tree", "-r", "-z", "--name-only", "HEAD")
    done = _run(root, *listing, "--", folder)
    return None if done.returncode else _names(os.fsdecode(done.stdout))


def would_add(root: Path, name: str) -> bool:
    """Whether a file of that name, which need not exist, would show as untracked."""
    return _run(root, "check-ignore", "-q", "--", name).returncode == 1


def is_ignored(file: Path) -> bool:
    listing = ("--literal-pathspecs", "ls-files", "--others", "--ignored", "--exclude-standard")
    return bool(_output(file.parent, *listing, "--", file.name))


def authored_at(file: Path) -> dict[int, int]:
    """For each line, from 1, the time of the commit that wrote it."""
    blame = _output(file.parent, "blame", "--no-textconv", "--line-porcelain", "--", file.name)
    rows = (row for row in blame.split("\n") if row.startswith("author-time "))
    return {line: int(row.split()[1]) for line, row in enumerate(rows, 1)}


def branches(root: Path) -> list[Branch]:
    """The local ones, and those of the remotes as last fetched."""
    fields = "--format=%(refname) %(committerdate:unix) %(symref)"
    found = []
    for row in _output(root, "for-each-ref", fields, "refs/heads", "refs/remotes").split("\n")[:-1]:
        name, moment, target = row.split(" ")
        found.append(Branch(name, int(moment or 0), target))
    return found


def default_branches(known: list[Branch]) -> list[str]:
    """The local copy and origin's of the one that origin/HEAD names, or else of main or master."""
    targets = {branch.name: branch.target for branch in known}
    named = targets.get("refs/remotes/origin/HEAD", "").removeprefix("refs/remotes/origin/")
    for name in (named, "main", "master"):
        copies = (f"refs/heads/{name}", f"refs/remotes/origin/{name}")
        if found := [copy for copy in copies if copy in targets]:
            return found
    return []


def commits_to(root: Path, names: list[str], since: int, tips: Sequence[str]) -> list[Commit]:
    """The latest that changed one of these files, but for merges. The oldest comes first."""
    if not tips:
        return []
    listing = ("--literal-pathspecs", "rev-list", "--reverse", "--date-order", "--ignore-missing")
    which = ("--full-history", "--no-merges", f"--max-age={since}", f"--max-count={MOST_COMMITS}")
    fields = "--format=%ct%n%ae%n%ce%n%B%x00"
    found = []
    for entry in _output(root, *listing, *which, fields, *tips, "--", *names).split("\0")[:-1]:
        header, moment, author, committer, message = entry.lstrip().split("\n", 4)
        found.append(Commit(header.split()[1], int(moment), author, committer, message))
    return found


def ever_had(root: Path, names: list[str], since: int, tips: Sequence[str], text: str) -> bool:
    """Whether any commit put this text into one of these files, or took it out."""
    listing = ("--literal-pathspecs", "log", "--no-show-signature", "--no-textconv", "--format=%H")
    which = (f"--max-age={since}", "--max-count=1", f"-S{text}")
    return bool(tips and _output(root, *listing, *which, *tips, "--", *names))


def changes(root: Path, span: str) -> set[tuple[str, str]]:
    """The name and the new content's hash of each file that changed in `A..B` or `A...B`."""
    listing = ("diff", "--raw", "--no-abbrev", "--no-renames", "--no-ext-diff")
    found = set()
    for row in _output(root, *listing, span, "--").split("\n")[:-1]:
        fields, _, name = row.partition("\t")
        found.add((name, fields.split()[3]))
    return found


def texts(root: Path, revisions: list[str], names: list[str]) -> dict[tuple[str, str], str]:
    """By revision and name, for each of these files that each revision has."""
    wanted = [(each, name) for each in revisions for name in names if "\n" not in each + name]
    question = "".join(f"{revision}:{name}\n" for revision, name in wanted)
    done = _run(root, "cat-file", "--batch", given=os.fsencode(question))
    if done.returncode:  # half an answer would look like a commit that deleted the rest
        return {}
    answer = io.BytesIO(done.stdout)
    found = {}
    for key in wanted:
        header = answer.readline().split()
        if header[-1].isdigit():
            content = answer.read(int(header[-1]) + 1)[:-1]
            found[key] = content.decode(errors="replace")
    return found


def _names(listing: str) -> list[str]:
    return [name for name in listing.split("\0") if name]


def _output(folder: Path, *arguments: str) -> str:
    return os.fsdecode(_run(folder, *arguments).stdout)


def _run(folder: Path, *arguments: str, given: bytes = b"") -> subprocess.CompletedProcess[bytes]:
    command = [*_COMMAND, "-C", str(folder), *arguments]
    late = Unanswered(f"git did not answer in time in {folder}; try again")
    seconds = min(_SECONDS, hurry.seconds_left())
    if seconds <= 0:
        raise late
    try:
        return subprocess.run(command, input=given, capture_output=True, timeout=seconds)
    except subprocess.TimeoutExpired:
        raise late from None
    except OSError:  # there is no git
        return subprocess.CompletedProcess(command, 127, b"", b"")
