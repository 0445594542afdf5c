"""The files that hold rules, as seen from one folder."""

import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Literal

from reflectd import hosts
from reflectd.config.model import Config
from reflectd.hosts import Host, setup
from reflectd.hosts.instructions import Loaded, Site
from reflectd.rules import own_file, section
from reflectd.rules.ledger import Ledger
from reflectd.rules.own_file import OWN_NAME
from reflectd.rules.rule import Scope
from reflectd.store.projects import Project
from reflectd.system import files, paths
from reflectd.system.errors import ReflectdError


@dataclass
class Source:
    path: Path
    scope: Scope
    text: str = ""
    error: str = ""
    """Why it cannot be read."""
    saved: str = field(init=False)

    def __post_init__(self) -> None:
        self.saved = self.text

    @property
    def is_own(self) -> bool:
        return own_file.is_own(self.path)

    @property
    def mode(self) -> int:
        """For a new file."""
        return 0o666 if self.scope == "project" else 0o600

    @property
    def items(self) -> tuple[section.Item, ...]:
        return section.items(self.text, self.is_own)


class Sources:
    def __init__(
        self,
        project: Project,
        config: Config,
        folder: Path,
        env: Mapping[str, str],
        ledger: Ledger,
    ) -> None:
        self.project = project
        self.ledger = ledger
        folder = real(folder)
        inside = folder if folder.is_relative_to(project.root) else project.root
        self.site = Site(inside, project.root, env)
        named = os.path.expanduser(config.rules.file)
        self.named = Path(os.path.normpath(project.root / named)) if named else None
        self.opened: dict[Path, Source] = {}
        self._loaded: dict[Host, list[Loaded]] = {}

    @cached_property
    def installed(self) -> list[Host]:
        return setup.installed(self.site.env)

    @property
    def hosts(self) -> list[Host]:
        """Those that a rule has to reach."""
        return self.installed or [hosts.DEFAULT]

    def loaded(self, host: Host) -> list[Loaded]:
        if host not in self._loaded:
            self._loaded[host] = host.instructions.loaded(self.site)
        return self._loaded[host]

    def forget_loaded(self) -> None:
        self._loaded.clear()

    def own_folder(self, scope: Scope) -> Path:
        """For rules that no host's file can hold."""
        return paths.data() / "rules" if scope == "user" else self.project.data / f"{scope}-rules"

    def find_all(self, users: Ledger) -> None:
        # The user's come first: in the home folder, the project's files are the same ones.
        for path in dict.fromkeys(self._candidates("user", users)):
            self.open(path, "user")
        for path in sorted(self.own_folder("private").glob("*.md")):
            self.open(path, "private")
        for path in dict.fromkeys(self._candidates("project", self.ledger)):
            self.open(path, "project")

    def open(self, path: Path, scope: Scope, root: Path | None = None) -> Source:
        """`root` is for a file in another worktree."""
        if not self.is_trusted(path, root):
            error = (
                f"{path} links to {real(path)}, outside the project's files; "
                "if you made that link, run `reflectd rule follow-link`"
            )
            return self.opened.setdefault(path, Source(path, scope, error=error))
        if (key := real(path)) not in self.opened:
            try:
                text = files.read_exact(path) if os.path.isfile(path) else ""
                self.opened[key] = Source(path, scope, text)
            except (ReflectdError, OSError) as error:
                self.opened[key] = Source(path, scope, error=str(error))
        return self.opened[key]

    def is_trusted(self, path: Path, root: Path | None = None) -> bool:
        """A clone can bring a symlink, and its own git folder holds hooks that run."""
        root = root or self.project.root
        target = real(path)
        if not path.is_relative_to(root) or root == real(Path.home()):
            return True
        is_hidden = any(target.is_relative_to(root / name) for name in (".git", ".jj"))
        is_own = target.is_relative_to(root) and not is_hidden
        return is_own or str(target) in self.ledger.followed_links

    def _candidates(self, scope: Literal["project", "user"], ledger: Ledger) -> Iterator[Path]:
        root = self.project.root
        if scope == "project" and self.named:
            yield self.named
        readers = self.hosts if scope == "user" else hosts.ALL
        for host in readers:
            yield from (place.path for place in host.instructions.places(self.site, scope))
            if folder := host.instructions.folder_for_path_rules(self.site, scope):
                loaded = (file.path for file in self.loaded(host))
                yield from (path for path in loaded if path.is_relative_to(folder))
                yield from sorted(folder.glob(f"{OWN_NAME}*.md"))
        if scope == "project":
            loaded = (file.path for host in self.hosts for file in self.loaded(host))
            yield from (path for path in loaded if path.is_relative_to(root))
        yield from sorted(self.own_folder(scope).glob("*.md"))
        last_seen = {history.file for history in ledger.history.values() if not history.is_gone}
        yield from (root / name for name in sorted(last_seen) if name)


def real(path: Path) -> Path:
    return Path(os.path.realpath(path))
