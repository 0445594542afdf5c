"""The modules that the first paint needs, compiled, in one file.

Half of the time before the paint went on finding some eighty modules and reading their .pyc files
one by one. As with a .pyc file, an entry counts only while its source is unchanged, and without
the cache all is merely slower.
"""

import marshal
import os
import sys
from importlib.machinery import ExtensionFileLoader, ModuleSpec, SourceFileLoader
from types import CodeType

from reflectd import hook

_OWNER = f"{sys.version} {sys.executable} {sys.flags.optimize} {__file__}"
_entries: dict[str, tuple[str, int, CodeType | None]] = {}
"""A module's file, its signature, and its code unless it is an extension."""
# pathlib tries these, and each miss would search every folder on the path.
_WINDOWS_ONLY = ("nt", "_winapi")
_ON_DISK = (SourceFileLoader, ExtensionFileLoader)
_at_start = set(sys.modules)


class _CachedExtension(ExtensionFileLoader):
    pass


class _Cached(SourceFileLoader):
    @classmethod
    def find_spec(cls, name: str, *_: object) -> ModuleSpec | None:
        if name in _WINDOWS_ONLY:
            raise ModuleNotFoundError(name)
        if name not in _entries or _signature(source := _entries[name][0]) != _entries[name][1]:
            return None
        loader = cls if _entries[name][2] else _CachedExtension
        spec = ModuleSpec(name, loader(name, source), origin=source)
        spec.has_location, spec.cached = True, source
        if source.endswith("/__init__.py"):
            spec.submodule_search_locations = [source.rpartition("/")[0]]
        return spec

    def get_code(self, fullname: str) -> CodeType | None:
        return _entries[fullname][2]


def use() -> None:
    try:
        with open(_path(), "rb", buffering=0) as file:
            owner, entries = marshal.loads(file.readall())
    except (OSError, ValueError, EOFError, TypeError):
        return
    if owner == _OWNER:
        _entries.update(entries)
        sys.meta_path.insert(0, _Cached)


def renew() -> None:
    """Call it at the first paint, when all that it needs has been imported, and nothing more."""
    from contextlib import suppress

    loaders = {
        name: loader
        for name, module in list(sys.modules.items())
        if name not in _at_start
        and isinstance(loader := getattr(module, "__loader__", None), _ON_DISK)
        and loader.name == name
        and not isinstance(loader, _Cached | _CachedExtension)
    }
    # After a file was edited by hand, pydantic is loaded too, which later openings would pay for.
    if "pydantic" in sys.modules or not loaders:
        return
    with suppress(OSError, ImportError, SyntaxError):
        fresh = {
            name: (loader.path, _signature(loader.path), loader.get_code(name))
            for name, loader in loaders.items()
        }
        spare = b"%s.%d" % (_path(), os.getpid())
        with open(os.open(spare, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600), "wb") as file:
            file.write(marshal.dumps((_OWNER, _entries | fresh)))
        os.replace(spare, _path())


def _path() -> bytes:
    folder = os.readlink(hook.data_folder() + b"/run")
    if not hook.is_private(folder):
        raise PermissionError(folder)
    return folder + b"/menu-code"


def _signature(source: str) -> int:
    try:
        status = os.stat(source)
    except OSError:
        return 0
    return hash((status.st_ino, status.st_size, status.st_ctime_ns))
