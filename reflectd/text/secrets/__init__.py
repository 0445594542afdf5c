"""What a secret looks like: by its vendor's prefix, by its label, or by its place in a command."""

from reflectd.text.secrets import labelled, places, vendors

Span = tuple[int, int]


def spans(text: str) -> list[Span]:
    """Where the secrets start and end, in order. Those that overlap are one."""
    found = [*vendors.spans(text), *places.spans(text), *labelled.spans(text)]
    merged: list[Span] = []
    for start, end in sorted(found):
        if merged and start < merged[-1][1]:
            merged[-1] = merged[-1][0], max(end, merged[-1][1])
        else:
            merged.append((start, end))
    return merged
