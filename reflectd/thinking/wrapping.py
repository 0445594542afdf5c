"""Takes off what a model puts round a rewrite: a lead-in, a fence and a parting line."""

import re

_BETTER = "(?:enhanced|improved|rewritten|revised|refined|updated|clearer)"
_THING = "(?:prompt|draft|version|rewrite)"
_ITSELF = (
    rf"(?:{_BETTER} prompt\b[^\n:.]{{0,80}}?|prompt|rewrite"
    rf"|{_BETTER} {_THING}(?: of (?:your|the) (?:prompt|draft|request))?)"
)
_HERE_IS = (
    r"(?:(?:sure|certainly|of course|okay|ok)[,!.]? )?(?:here(?:['’]s| is)|below is) "
    rf"(?:the|your|my|an?) {_ITSELF}(?::|[.!]?(?=[*_]*\r?\n))"
)
_LABEL = rf"{_BETTER} {_THING}(?::|(?=[*_]*:?\r?\n))"
_LEAD_IN = re.compile(rf"(?i)[#*_ ]*({_HERE_IS}|{_LABEL})[*_:]*\s*(?:-{{3,}}\s+)?")
_PARTING = re.compile(rf"(?i)(?:let me know if|would you like me to|this {_BETTER} {_THING}) ")
_FENCED = re.compile(
    r"(?is)(`{3,}+|~{3,}+)(?:markdown|md|text|txt|plaintext|prompt)?[ \t]*\r?\n(.*)\n\1"
)


def without(rewrite: str, draft: str) -> str:
    """What the user wrote themselves is no wrapping."""
    lead_in = _LEAD_IN.match(rewrite)
    if lead_in and lead_in[1].casefold().rstrip(":.") not in draft.casefold():
        rewrite = rewrite[lead_in.end() :]
        body, _, last = rewrite.rpartition("\n")
        if body and _PARTING.match(last) and "let me know" not in draft.casefold():
            rewrite = body.rstrip().removesuffix("\n---").rstrip()
    return _without_fence(_without_foreign_lead_in(rewrite, draft), draft)


def _without_foreign_lead_in(rewrite: str, draft: str) -> str:
    """In any language, a line with a colon and then a fence that calls the rest Markdown."""
    first, _, rest = rewrite.partition("\n")
    rest = rest.lstrip()
    is_fenced = re.match(r"[`~]{3,}(?:markdown|md|prompt)\b", rest) and _FENCED.fullmatch(rest)
    has_own_fence = "```" in draft or "~~~" in draft
    if first.rstrip().endswith((":", "：")) and is_fenced and not has_own_fence:
        return rest
    return rewrite


def _without_fence(rewrite: str, draft: str) -> str:
    fenced = _FENCED.fullmatch(rewrite)
    if not fenced:
        return rewrite
    fence, inside = fenced.groups()
    first_block = inside.partition(fence)[0].strip()
    is_users_block = fence in draft and first_block and first_block in draft.partition(fence)[2]
    return rewrite if is_users_block else inside.strip()
