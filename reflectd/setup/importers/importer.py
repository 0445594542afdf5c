"""What every tool's import shares: each item comes once, and one that is left says why."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from pydantic import Field, ValidationError

from reflectd.config import editing, raw
from reflectd.store import records
from reflectd.store.records import Record
from reflectd.system import errors, files, paths
from reflectd.text import display, failures
from reflectd.text.redact import redact


class Imported(Record):
    """So that what the user has since deleted or changed does not come back."""

    keys: list[str] = Field(default_factory=list)


@dataclass
class Importer:
    done: Imported
    brought: list[str] = field(default_factory=list)
    left: list[tuple[str, str]] = field(default_factory=list)
    already: int = 0

    def once(self, key: str, what: str, bring: Callable[[], str | None]) -> None:
        """`bring` returns why it left the thing, if it did."""
        if key in self.done.keys:
            self.already += 1
            return
        with self.reading(what), files.all_or_nothing():
            if reason := bring():
                self.leave(what, reason)
            else:
                self.done.keys.append(key)
                self.brought.append(display.line(redact(what)))

    def forget(self, key: str) -> None:
        """So that it can be brought again."""
        if key in self.done.keys:
            self.done.keys.remove(key)

    def leave(self, what: object, reason: str) -> None:
        self.left.append((display.line(redact(str(what))), reason))

    @contextmanager
    def reading(self, what: str | Path) -> Iterator[None]:
        try:
            yield
        except ValidationError as error:
            self.leave(what, records.first_problem(error))
        except errors.NotWritten:
            raise  # it is no fault of this item, and so the whole import is undone
        except (ValueError, OverflowError) as error:
            self.leave(what, str(error))
        except (errors.ReflectdError, OSError) as error:
            self.leave(what, failures.explain(error))

    def setting(self, key: str, value: object) -> None:
        default = raw.flatten(raw.defaults())[key]

        def bring() -> str | None:
            if raw.written().get(key, default) not in (default, value):
                return "you have set it here already"
            editing.change(key, str(value))
            return None

        if value not in (None, default):
            self.once(f"setting {key}", f"setting {key} = {value}", bring)


@contextmanager
def importing() -> Iterator[Importer]:
    with Imported.editing(paths.data() / "imported.json") as done:
        yield Importer(done)
