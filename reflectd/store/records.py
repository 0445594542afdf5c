"""Stored records: one JSON file each, with a format version."""

import hashlib
from codecs import BOM_UTF8
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, ValidationError
from pydantic_core import from_json

from reflectd.store import formats
from reflectd.system import files
from reflectd.system.errors import ReflectdError


def _invite_no_unknown_fields(schema: dict[str, Any]) -> None:
    if schema.get("additionalProperties") is True:
        del schema["additionalProperties"]


class Model(BaseModel):
    """Keeps the fields that it does not know, so that a rewrite loses none."""

    model_config = ConfigDict(
        defer_build=True,  # most commands touch few of the models
        extra="allow",
        json_schema_extra=_invite_no_unknown_fields,
    )


class Record(Model):
    """`formats` knows each kind of record by the name of its class."""

    format: int = formats.CURRENT

    @classmethod
    def load(cls, path: Path) -> Self:
        try:
            content = from_json(path.read_bytes().removeprefix(BOM_UTF8))
            return cls.model_validate(formats.upgraded(cls.__name__, content, path))
        except ValueError as error:
            problem = first_problem(error) if isinstance(error, ValidationError) else error
            raise ReflectdError(
                f"{path} does not parse ({problem}); mend it or move it away"
            ) from None

    @classmethod
    def load_or_new(cls, path: Path) -> Self:
        return cls.load(path) if path.exists() else cls()

    @classmethod
    def load_all(cls, folder: Path, problems: list[str] | None = None) -> list[Self]:
        """A file that does not parse is skipped, left as it is and named in `problems`."""
        loaded = []
        for path in folder.glob("*.json"):
            try:
                loaded.append(cls.load(path))
            except FileNotFoundError:
                continue
            except (ReflectdError, OSError) as error:
                if problems is not None:
                    problems.append(str(error))
        return loaded

    @classmethod
    @contextmanager
    def editing(cls, path: Path) -> Iterator[Self]:
        """For a record that stands alone and starts empty: lock, load, and save any change.

        If that save fails, or the block does, the files that the block changed are put back.
        """
        with files.lock(path.with_suffix(".lock")), files.all_or_nothing():
            record = cls.load_or_new(path)
            before = record.model_dump()
            yield record
            if record.model_dump() != before:
                record.save(path)

    def save(self, path: Path) -> None:
        try:
            content = self.model_dump_json(indent=1)
        except ValueError:
            raise ReflectdError("a name or a text given here is not UTF-8") from None
        files.write(path, content + "\n")


def now() -> datetime:
    return datetime.now(UTC)


def digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def first_problem(error: ValidationError) -> str:
    problem = error.errors()[0]
    place = ".".join(map(str, problem["loc"]))
    return f"{place}: {problem['msg']}" if place else problem["msg"]


def match_id(noun: str, prefix: str, ids: Iterable[str]) -> str:
    wanted = prefix.strip().lower()
    matches = sorted({known for known in ids if wanted and known.startswith(wanted)})
    if not matches:
        raise ReflectdError(f"no {noun} has the id {prefix!r}; see `reflectd {noun} list`")
    if len(matches) > 1:
        raise ReflectdError(f"{prefix!r} could be {' or '.join(matches[:5])}; type more of the id")
    return matches[0]
