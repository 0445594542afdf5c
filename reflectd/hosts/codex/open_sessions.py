"""Which session a terminal shows. Codex does not tell its editor, so it is found by elimination."""

import json
import os
import subprocess
from collections.abc import Mapping
from contextlib import suppress
from itertools import pairwise
from pathlib import Path

from reflectd.hosts.codex import home
from reflectd.hosts.host import Asker
from reflectd.system import files, processes

_ID_IN_A_TITLE = 29


def of_terminal(client_pid: int, cwd: str, env: Mapping[str, str]) -> Asker:
    folder = home.folder(env)
    here = _start_folder(client_pid, cwd)
    candidates = listed(folder)
    if len(candidates) > 1 and _is_alone_here(client_pid, cwd):
        candidates = [each for each in candidates if each.folder in ("", here)]
    if len(candidates) > 1 and "TMUX_PANE" in env:
        candidates = _in_the_title(candidates, folder, env)
    found = candidates[0] if len(candidates) == 1 else Asker()
    return found._replace(folder=found.folder or here)


def listed(folder: Path) -> list[Asker]:
    """Each holds a lock. One that has had no prompt yet has no transcript, and so no folder."""
    found = []
    for lock in filter(files.is_locked, (folder / "thread-writer-locks").glob("[!.]*.lock")):
        opening = next(map(home.opening, reversed(home.transcripts_of(folder, lock.stem))), {})
        if not opening or home.is_a_persons(opening):
            found.append(Asker(lock.stem, str(opening.get("cwd", ""))))
    return found


def _start_folder(client_pid: int, cwd: str) -> str:
    """The client does not move to the folder that `-C` names, and so neither does its editor."""
    for word, following in pairwise([*processes.arguments_of(client_pid), ""]):
        if word in ("-C", "--cd"):
            return os.path.realpath(Path(cwd, following))
        if word.startswith("--cd="):
            return os.path.realpath(Path(cwd, word.removeprefix("--cd=")))
    return cwd


def _is_alone_here(client_pid: int, cwd: str) -> bool:
    """Whether no other terminal runs Codex in this folder."""
    return processes.in_terminals("codex", cwd) == [client_pid]


def _in_the_title(candidates: list[Asker], folder: Path, env: Mapping[str, str]) -> list[Asker]:
    """The client shows its session's name there, or with `tui.terminal_title` its id."""
    with suppress(OSError, ValueError, LookupError, subprocess.TimeoutExpired):
        asking = ["tmux", "-u", "display-message", "-p", "-t", env["TMUX_PANE"], "#{pane_title}"]
        asked = subprocess.run(asking, capture_output=True, timeout=1, env=env)
        title = asked.stdout.decode().strip()
        if by_id := [each for each in candidates if each.session[:_ID_IN_A_TITLE] in title]:
            return by_id
        rows = map(json.loads, (folder / "session_index.jsonl").read_bytes().splitlines())
        names = {row["id"]: row["thread_name"] for row in rows}
        return [each for each in candidates if names.get(each.session) in title.split(" | ")[:-1]]
    return candidates
