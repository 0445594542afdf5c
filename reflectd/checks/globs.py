"""Sets of files, named as in .gitignore."""

import re
from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import Literal

from reflectd.checks.definition import Refused

Globs = Callable[[str], bool]
_FEW_STARS = 2


def chosen(key: str, globs: tuple[str, ...], exceptions: tuple[str, ...] = ()) -> Globs:
    """With no globs, that is any file."""
    is_named = _compiled(key, globs)
    if not exceptions:
        return is_named
    is_excepted = _compiled("unless", exceptions)
    samples = [name for glob in globs or ("*",) for name in _samples(glob)]
    are_all_listed = bool(globs) and set(globs) <= set(exceptions)
    if are_all_listed or all(is_named(name) and is_excepted(name) for name in samples):
        raise Refused("unless excepts all the files, so nothing would be stopped", "edit")
    return lambda name: is_named(name) and not is_excepted(name)


@lru_cache(maxsize=256)
def _compiled(key: str, globs: tuple[str, ...]) -> Globs:
    if not globs:
        return lambda name: not name.startswith((".git/", ".jj/"))

    from pathspec import GitIgnoreSpec  # slow to load, and only a check with globs needs it

    example = "edit" if key == "unless" else key
    for glob in globs:
        if cause := _fault_in(glob):
            raise Refused(f"{key} has {glob!r}, which {cause}", example)
    if all(glob.startswith("!") for glob in globs):
        raise Refused(f"{key} only takes files away with !, and names none", example)
    try:
        spec = GitIgnoreSpec.from_lines(globs, backend=backend_for(globs))
    except Exception as error:  # pathspec, re and re2 each have their own
        raise Refused(f"{key} has a bad glob ({error})", example) from None
    if any(pattern.include is None for pattern in spec.patterns):
        cause = "has a glob that can match nothing, such as one with an open ["
        raise Refused(f"{key} {cause}", example)
    return lru_cache(maxsize=16)(spec.match_file)


def backend_for(globs: Iterable[str]) -> Literal["simple", "re2"]:
    """Python's own engine is lighter, and safe from endless backtracking with few stars."""
    stars = (glob.replace("**", "*").count("*") for glob in globs)
    return "simple" if max(stars, default=0) <= _FEW_STARS else "re2"


def _fault_in(glob: str) -> str:
    if re.match(r"!?(\.\.?|~)/|.*/\.\./", glob):
        return "should start from the project's root"
    if re.search(r"\{[^{},]*,[^{}]*\}", glob):
        return "has braces, which .gitignore lacks: list each"
    if re.search(r"\w\\\w|\n", glob):
        return "should be one path, with forward slashes"
    if glob.startswith("#"):
        return r"is a comment in .gitignore: write \#"
    return ""


def _samples(glob: str) -> list[str]:
    """Files that the glob names, and that no narrower one would."""
    name = re.sub(r"/$", "/**", glob).replace("**", "*/*")
    name = name.replace("*", "¤¤").replace("?", "¤").removeprefix("/")
    return [name] if "/" in glob.rstrip("/") else [name, f"¤/{name}"]
