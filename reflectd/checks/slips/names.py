"""Slips in the name of a tool or of a branch."""

import re

from reflectd.checks.slips.slip import Slip, expanded, in_quotes, odd_space

_SEPARATOR = re.compile(r"\s*[,|]\s*|\s+(?:(?:or|and)\s+)?")


def slip_in_tool(item: str) -> Slip | None:
    if with_input := re.fullmatch(r"(\w+)\(.*\)", item):
        return Slip("names a tool's input, and a check sees only its name", [with_input[1]])
    if re.fullmatch(r"mcp__[A-Za-z0-9-]+(?:_[A-Za-z0-9-]+)*", item):
        return Slip("is a server's name, and no tool's", [f"{item}__*"])
    return _slip(item)


def slip_in_branch(item: str) -> Slip | None:
    if prefix := re.match("refs/heads/|origin/", item):
        return Slip("should be the branch's short name", [item[prefix.end() :]])
    if item.endswith("/"):
        return Slip("ends in a slash, and no branch does", [f"{item}*"])
    return _slip(item)


def _slip(item: str) -> Slip | None:
    if found := odd_space(item) or in_quotes(item):
        return found
    if alternatives := expanded(item):
        return Slip("has braces, which are not expanded: list each", alternatives)
    if re.search(r"^[\^(]|\$$|[_/]\.\*", item):
        meant = re.sub(r"[()^$]", "", item).replace(".*", "*")
        return Slip("is a regular expression: * is the only wildcard", [meant])
    parts = _SEPARATOR.split(item)
    return Slip("is several names in one: list each by itself", parts) if len(parts) > 1 else None
