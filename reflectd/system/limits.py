"""Sizes past which input is refused. Each is well above real use; docs/limits.md lists them."""

from reflectd.system.errors import ReflectdError

PAYLOAD_BYTES = 8 * 2**20
TRANSCRIPT_LINE_BYTES = 16 * 2**20
FILE_BYTES = 2 * 2**20
EXPORT_BYTES = 256 * 2**20
# An interactive agent gets its message as one argument, which Linux caps at 128 KiB.
DRAFT_BYTES = 100_000
RATIONALE_BYTES = 100_000
TITLE_BYTES = 2_000
RULE_BYTES = 2_000


def check(what: str, text: str, limit: int) -> None:
    size = len(text.encode(errors="replace"))
    if size > limit:
        raise ReflectdError(f"{what} is {size:,} bytes, over the limit of {limit:,}; shorten it")
