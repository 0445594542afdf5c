"""A check as a file that people read, edit and commit."""

import json
import tomllib

from reflectd.checks.definition import Definition, Refused, from_keys, key_of

_COMMENTS = {
    "says": "The rule. The agent is told this when the check fires.",
    "rule": "Its id in `reflectd rule list --all`.",
    "run": "Stop these commands. Options may stand anywhere; * matches within a word.",
    "at": "Hold the end of a turn that edited files, once.",
    "tool": "Stop calls of these tools. * matches any part of a name.",
    "needs": "But only until all of these have passed since the last edit. `a | b` is either.",
    "needs_edit": "But only if none of these files was edited too. It is asked for once.",
    "since": "Only edits to these files count. Globs are as in .gitignore.",
    "edit": "Stop edits to these files. Globs are as in .gitignore.",
    "existing": "But only to those that are committed.",
    "text": "Stop an edit only if it adds a match of this regular expression (RE2).",
    "unless": "The exceptions.",
    "branch": "It holds only on these branches.",
    "remind": "Only show the rule, once a session: before the first such call, or after it.",
}


def parse(text: str) -> Definition:
    try:
        return from_keys(tomllib.loads(text))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        is_about_an_escape = "\\" in str(error) or "scape" in str(error)
        key = "text" if is_about_an_escape else "run"
        raise Refused(f"not valid TOML: {error}", key) from None


def written(check_id: str, definition: Definition) -> str:
    opening = (
        "# A reflectd check: it holds the agent to a rule.\n"
        "# This file, and any change to it, does nothing for you until you run\n"
        f"#     reflectd check on {check_id}\n"
    )
    settings = [_setting(key, value) for key, value in definition.given().items()]
    return "\n".join([opening, *settings])


def revised(text: str, definition: Definition) -> str:
    """A check's file with other values. What its authors wrote around them stays."""
    import tomlkit  # the daemon's memory is short, and it seldom needs this

    document = tomlkit.parse(text)
    was = parse(text).given()
    now = definition.given()
    for name in list(document):
        key = key_of(name)
        if key not in now:
            del document[name]
        elif now[key] != was.get(key):
            document[name] = tomlkit.value(literal(now[key]))
    kept = tomlkit.dumps(document)
    for key in was.keys() - now.keys():
        kept = kept.replace(f"\n# {_COMMENTS[key]}\n", "")
    added = (_setting(key, value) for key, value in now.items() if key not in was)
    return "\n".join((kept.rstrip("\n") + "\n", *added))


def _setting(key: str, value: str | bool | list[str]) -> str:
    return f"# {_COMMENTS[key]}\n{key} = {literal(value)}\n"


def literal(value: str | bool | list[str]) -> str:
    """As TOML, with nothing in it that a terminal would obey or hide."""
    if isinstance(value, bool):
        return json.dumps(value)
    if isinstance(value, list):
        return f"[{', '.join(map(literal, value))}]"
    if "\\" in value and "'" not in value and value.isprintable():
        return f"'{value}'"
    quoted = json.dumps(value, ensure_ascii=False)
    return "".join(c if c.isprintable() else f"\\U{ord(c):08x}" for c in quoted)
