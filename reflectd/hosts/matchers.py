"""The regular expression by which a host chooses the tools that a hook runs for."""

from reflectd.hosts.host import EDITS, SHELL, Tools


def alternatives(tools: Tools, shell: str, edits: str) -> list[str]:
    kinds = [names for kind, names in ((SHELL, shell), (EDITS, edits)) if kind in tools]
    return [*kinds, *map(_of_name, sorted(tools - {SHELL, EDITS}))]


def anchored(tools: Tools, shell: str, edits: str) -> str:
    return f"^({'|'.join(alternatives(tools, shell, edits))})$"


def covers(found: str, needed: str) -> bool:
    """Of two that were made here."""
    return not found or _parts(found) >= _parts(needed)


def _parts(matcher: str) -> set[str]:
    return set(matcher.removeprefix("^(").removesuffix(")$").split("|"))


def _of_name(name: str) -> str:
    """A host may make an underscore of a dash in a server's name, or leave it."""
    return name.replace("-", "[-_]").replace("*", ".*")
