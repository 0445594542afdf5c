"""The deny rules of the user's session, in a form that binds an agent."""

import os
import re
from collections.abc import Iterator
from itertools import takewhile
from pathlib import Path
from typing import Any

from reflectd.hosts.agents import Order
from reflectd.hosts.claude import excludes, home, imports, settings
from reflectd.hosts.instructions import Loaded
from reflectd.store import worktrees
from reflectd.system import processes
from reflectd.text import jsonread

Layer = tuple[Path, dict[str, Any]]
_WRITING = ("Edit", "Write")


def layers(order: Order) -> list[Layer]:
    """The session's settings, with those on its client's command line."""
    found = settings.in_force(order.cwd, order.env)
    words = processes.arguments_of(order.client_pid) if order.client_pid else []
    for value in (values[0] for values in _option(words, "--settings") if values):
        if value.lstrip().startswith("{"):
            found.append((order.cwd, jsonread.parse(value, Path("--settings"))))
        else:
            file = order.cwd / Path(value).expanduser()
            found.append((file.parent, jsonread.read_json(file, may_skip=False)))
    for values in _option(words, "--disallowedTools", "--disallowed-tools"):
        rules = re.findall(r"[^\s,()]+(?:\((?:[^()]|\([^()]*\))*\))?", " ".join(values))
        found.append((order.cwd, {"permissions": {"deny": rules}}))
    return found


def _option(words: list[str], *names: str) -> Iterator[list[str]]:
    """The values of each use of an option."""
    for place, word in enumerate(words):
        name, equals, value = word.partition("=")
        if name in names:
            following = takewhile(lambda later: not later.startswith("-"), words[place + 1 :])
            yield [value] if equals else list(following)


def rules(order: Order, of_session: list[Layer], *, read_only: bool) -> list[str]:
    """An agent may look at the whole project, so a rule holds from each of the project's tops.

    A rule can only forbid, so it counts even in a folder that the user has not trusted.
    """
    tops = list(dict.fromkeys((order.cwd, order.root, worktrees.main_root(order.root))))
    names = (".claude/settings.json", ".claude/settings.local.json")
    of_tops = [(top, jsonread.read_json(top / name)) for top in tops for name in names]
    denied: list[str] = []
    # A read-only agent has no dialogs, so nobody could answer an `ask` rule.
    kinds = ("deny", "ask") if read_only else ("deny",)
    for base, layer in (*of_session, *of_tops):
        for kind in kinds:
            for rule in map(str, jsonread.list_at(layer, ["permissions", kind])):
                forms = _rooted(rule, base, tops)
                if read_only and rule.startswith(_WRITING):  # it must still write its result
                    forms = [form for form in forms if _is_under(form, tops)]
                denied += forms
    return list(dict.fromkeys(denied))


def _is_under(rule: str, tops: list[Path]) -> bool:
    return any(f"({pattern(top)}/" in rule for top in tops)


def _rooted(rule: str, base: Path, tops: list[Path]) -> list[str]:
    """`/x` starts at its settings file's home. `x` and `./x` start at the working folder."""
    match = re.fullmatch(r"(Read|Grep|Glob|Edit|Write)\((?!//|~|!)(.+)\)", rule.strip(), re.DOTALL)
    if match is None:
        return [rule]
    tool, path = match.groups()
    if path.startswith("/"):
        return [f"{tool}({pattern(top)}{path})" for top in (tops if base in tops else [base])]
    path = path.removeprefix("./")
    at_any_depth = "" if "/" in path.removesuffix("/**").rstrip("/") else "**/"
    return [rule, *(f"{tool}({pattern(top)}/{at_any_depth}{path})" for top in tops)]


def readable(order: Order, loaded: list[Loaded]) -> list[Loaded]:
    """The client sends no instruction file that it may not read, nor what such a file imports.

    The user's own files in the config folder, and their imports, are sent whatever is denied.
    """
    globs = _unreadable_globs(order)
    config = home.folder(order.env)
    kept = []
    barred: set[Path] = set()
    own: set[Path] = set()
    for file in loaded:  # a file comes before those that it imports
        real = file.path.resolve()
        imported = {other.resolve() for other in imports.named_in(file.text, real)}
        is_users = file.path == config / "CLAUDE.md" or config / "rules" in file.path.parents
        if is_users or real in own:
            own |= imported
        elif real in barred or excludes.cover(globs, file.path):
            barred |= imported
            continue
        kept.append(file)
    return kept


def _unreadable_globs(order: Order) -> list[str]:
    globs = []
    for rule in rules(order, layers(order), read_only=False):
        match = re.fullmatch(r"Read(?:\((?:/(/.*)|~(/.*))\))?", rule.strip(), re.DOTALL)
        if match is None:
            continue
        absolute, in_home = match.groups(default="")
        path = pattern(Path.home())[1:] + in_home if in_home else absolute
        # Here a brace is no choice, and a backslash takes the next character as it is.
        glob = re.sub(r"\\(.)", r"[\1]", re.sub("[{}]", "?", path))
        globs.append(f"{glob.rstrip('/')}/**")
    return globs + [os.path.realpath(glob) for glob in globs]  # the home may lie behind a link


def pattern(path: Path) -> str:
    """An absolute path as a rule names it: a gitignore pattern with two leading slashes."""
    return "/" + "".join(f"\\{c}" if c in "[]*?" else c for c in str(path))
