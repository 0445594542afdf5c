"""The config file as TOML, for editing and validating it. Settings are read through `loading`."""

import re
import tomllib
from functools import cache
from pathlib import Path
from typing import Any

from reflectd.system import files, paths
from reflectd.system.errors import ReflectdError

DEFAULTS = paths.PACKAGE / "config" / "defaults.toml"
PROJECT_FILE = ".reflectd.toml"
ALIASES = ("opus", "sonnet", "haiku")
REMEDY = "; run `reflectd config edit`"
_DEEPEST = 20
_MOST_DOTS = 200
_VERBATIM = ("editor", "file", "model", "id", "exclude", "only")


class _SetTwice(Exception):
    pass


def path() -> Path:
    return paths.config() / "config.toml"


def refusal(problem: str) -> ReflectdError:
    return ReflectdError(f"{path()}: {problem}{REMEDY}")


def write_defaults_if_missing() -> None:
    if not path().exists():
        files.write(path(), DEFAULTS.read_text("utf-8"))


@cache
def defaults() -> dict[str, Any]:
    return tomllib.loads(DEFAULTS.read_text("utf-8"))


def descriptions() -> dict[str, str]:
    """Each key's comment in defaults.toml."""
    comments = re.findall(r"(?m)^# (.+)\n\w+ = ", DEFAULTS.read_text("utf-8"))
    return dict(zip(flatten(defaults()), comments, strict=True))


def parse(text: str, name: Path) -> dict[str, Any]:
    try:
        # The parser's time and memory grow with the square of a key's parts.
        if any(_dots_in_key(line) > _MOST_DOTS for line in text.split("\n")):
            raise RecursionError
        return _fold_case(tomllib.loads(text))
    except _SetTwice as error:
        raise ReflectdError(f"{name}: {error}; keep one") from None
    except ValueError as error:
        raise ReflectdError(f"{name} is not valid TOML: {error}") from None
    except RecursionError:
        raise ReflectdError(f"{name} is nested too deeply") from None


def _dots_in_key(line: str) -> int:
    key = line.partition("=")[0].partition("#")[0]
    return key.count(".")


def merged(text: str) -> dict[str, Any]:
    result = dict(defaults())
    for key, value in parse(text, path()).items():
        both_tables = isinstance(value, dict) and isinstance(result.get(key), dict)
        result[key] = result[key] | value if both_tables else value
    return result


def text() -> str:
    return files.read(path())


def written() -> dict[str, Any]:
    """The keys that the user's file itself has, flattened, and with any mistakes."""
    return flatten(parse(text(), path()))


def flatten(table: dict[str, Any], prefix: str = "") -> dict[str, Any]:
    flat: dict[str, Any] = {}
    for key, value in table.items():
        if isinstance(value, dict):
            flat |= flatten(value, f"{prefix}{key}.")
        else:
            flat[prefix + key] = value
    return flat


def _fold_case(table: dict[str, Any], prefix: str = "") -> dict[str, Any]:
    """Keys and choices mean the same in any letter case. Paths, commands and model ids do not."""
    if prefix.count(".") > _DEEPEST:
        raise RecursionError
    folded: dict[str, Any] = {}
    for written, value in table.items():
        key = written if prefix == "models." else written.strip().lower()
        if isinstance(value, dict):
            value = _fold_case(value, f"{prefix}{key}.")
        elif isinstance(value, str) and (key not in _VERBATIM or value.lower() in ALIASES):
            value = value.strip().lower()
        folded[key] = _joined(folded[key], value, prefix + key) if key in folded else value
    return folded


def _joined(first: Any, second: Any, name: str) -> Any:
    """To TOML, [budget] and [Budget] are two tables."""
    if isinstance(first, dict) and isinstance(second, dict):
        shared = {k: _joined(first[k], second[k], f"{name}.{k}") for k in first if k in second}
        return first | second | shared
    if first != second:
        raise _SetTwice(f"{name} is set twice, to {first!r} and to {second!r}")
    return first
