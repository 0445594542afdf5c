"""Stored records: one JSON file each, with a format version."""

import hashlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal, Self

from pydantic import BaseModel, ConfigDict, ValidationError

from reflectd.system import files
from reflectd.system.errors import ReflectdError


class Model(BaseModel):
    # Most commands touch few of the models, so each is built at its first use.
    model_config = ConfigDict(defer_build=True)


class Record(Model):
    format: Literal[1] = 1

    @classmethod
    def load(cls, path: Path) -> Self:
        try:
            return cls.model_validate_json(path.read_bytes())
        except ValidationError as error:
            raise ReflectdError(
                f"{path} does not parse ({first_problem(error)}); mend it or move it away"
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
        """For a record that stands alone and starts empty: lock, load, and save any change."""
        with files.lock(path.with_suffix(".lock")):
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
