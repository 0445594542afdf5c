"""PSP0's phases and defect types, and how to read them as people type them."""

from typing import Literal, get_args

from reflectd.system.errors import ReflectdError

Phase = Literal["planning", "design", "code", "compile", "test", "postmortem"]
PHASES: tuple[Phase, ...] = get_args(Phase)
PLAN_SKILL = "reflectd:plan"
POSTMORTEM_SKILL = "reflectd:postmortem"
TYPES = {
    10: "documentation",
    20: "syntax",
    30: "build or package",
    40: "assignment",
    50: "interface",
    60: "checking",
    70: "data",
    80: "function",
    90: "system",
    100: "environment",
}


def phase(typed: str) -> Phase:
    for known in PHASES:
        if typed.strip().lower() == known:
            return known
    raise ReflectdError(f"{typed!r} is not a phase; the phases are {', '.join(PHASES)}")


def defect_type(typed: str) -> int:
    wanted = " ".join(typed.lower().replace("/", " or ").replace("-", " ").split())
    for number, name in TYPES.items():
        if wanted in (str(number), name, type_label(number), *name.split(" or ")):
            return number
    valid = ", ".join(map(type_label, TYPES))
    raise ReflectdError(f"{typed!r} is not a defect type; the types are {valid}")


def type_label(number: int) -> str:
    return f"{number} {TYPES[number]}"
