"""What a revision would no longer catch, as far as the keys of both versions show it."""

from collections.abc import Iterator

from reflectd.checks import compiled, globs, phrases
from reflectd.checks.definition import Definition
from reflectd.checks.shell.command import Command, fits
from reflectd.checks.steps import alternatives


def lost(old: Definition, new: Definition) -> list[str]:
    """Each phrase goes after "it would no longer catch"."""
    if new.remind and not old.remind:
        return ["anything, for it only reminds"]
    found = (*_triggers(old, new), *_files(old, new), *_needs(old, new), *_conditions(old, new))
    return list(dict.fromkeys(found))


def _triggers(old: Definition, new: Definition) -> Iterator[str]:
    patterns = compiled.compile_check(new).run
    for text in old.run:
        command = Command.from_words(text.split())
        if text not in new.run and not any(pattern.matches(command) for pattern in patterns):
            yield f"`{text}`"
    for name in old.tool:
        if not any(fits(glob, name) for glob in new.tool):
            yield f"`{name}`"
    if new.text and not old.text:
        yield f"edits that do not add `{new.text}`"
    elif new.text and f"|{old.text}|" not in f"|{new.text}|":
        yield f"text that only `{old.text}` matches"


def _files(old: Definition, new: Definition) -> Iterator[str]:
    was = old.since or old.edit
    now = new.since or new.edit
    if now and not was:
        yield f"edits outside {phrases.listed(now)}"
    elif now and (dropped := _not_under(was, now)):
        yield f"edits to {phrases.listed(dropped)} outside {phrases.listed(now)}"
    yield from (f"edits to `{glob[1:]}`" for glob in now if glob[0] == "!" and glob not in was)
    if new.existing and not old.existing:
        yield "new files"


def _needs(old: Definition, new: Definition) -> Iterator[str]:
    if not (new.has_needs or new.at):
        return  # it stops every such call
    if new.has_needs and not old.has_needs and not old.at:
        yield "the calls that have what it needs"
    for step in old.needs:
        if not any(set(alternatives(each)) <= set(alternatives(step)) for each in new.needs):
            yield f"work without {phrases.steps([step])}"
    if old.needs_edit and (not new.needs_edit or _not_under(new.needs_edit, old.needs_edit)):
        yield f"work without an edit to {phrases.any_of(old.needs_edit)}"


def _conditions(old: Definition, new: Definition) -> Iterator[str]:
    yield from (f"`{exception}`" for exception in new.unless if exception not in old.unless)
    if new.branch and not old.branch:
        yield f"branches other than {phrases.listed(new.branch)}"
    elif new.branch:
        dropped = [name for name in old.branch if not any(fits(g, name) for g in new.branch)]
        yield from (f"the branch `{name}`" for name in dropped)


def _not_under(some: tuple[str, ...], others: tuple[str, ...]) -> list[str]:
    """A glob is read as the name of a file, so `src/*.py` lies under `*.py`."""
    covers = globs.chosen("edit", others)
    new = (glob for glob in some if glob not in others and not glob.startswith("!"))
    return [glob for glob in new if not all(map(covers, _as_names(glob)))]


def _as_names(glob: str) -> list[str]:
    """One with no slash before its end matches at any depth."""
    name = f"{glob}*" if glob.endswith("/") else glob
    is_anchored = "/" in glob.rstrip("/")
    return [name.lstrip("/")] if is_anchored else [name, f"any/where/{name}"]
