"""The parts of a reply that put the per-call hook back, or say that it is missing.

`git clean -x` takes its file away, and a subfolder may never have had one.
"""

from contextlib import suppress
from pathlib import Path

from reflectd.checks import catalog, enforced, hooking
from reflectd.hosts import call_hook
from reflectd.sessions.hook_call import HookCall, Part
from reflectd.system import git, hurry, paths
from reflectd.system.errors import ReflectdError

_SECONDS_FOR_GIT = 0.4


def at_the_start(call: HookCall) -> Part:
    try:
        with hurry.within(_SECONDS_FOR_GIT):
            file = _put_back(call)
    except git.Unanswered:
        part = at_a_turns_end(call)
        line = "the checks' hook is missing here, and comes back as soon as git answers"
    except (ReflectdError, OSError):
        return Part(to_user=_missing(call))
    else:
        part = Part()
        line = f"put the checks' hook into {paths.shown(file)}" if file else ""
    lines = [line] if line and call.event.attended else _missing(call)
    return part._replace(to_user=lines, lingers=hooking.was_just_put_back(call.project))


def at_a_turns_end(call: HookCall) -> Part:
    """The agent itself may have cleaned the worktree."""

    def put_back() -> None:
        with suppress(ReflectdError, OSError):  # the next start tells
            _put_back(call)

    return Part(afterwards=put_back)


def _put_back(call: HookCall) -> Path | None:
    tools = enforced.tools(call.project)
    return hooking.put_back(call.host, call.project, Path(call.session.cwd), tools, call.env)


def _missing(call: HookCall) -> list[str]:
    owners = (call_hook.as_read_from(call.host, call.project, Path(call.session.cwd)), None)
    for check in catalog.listed(call.project) if call.event.attended else ():
        if check.approved and not hooking.runs_for(call.host, check.approved, owners, call.env):
            return [
                f"the checks' hook is missing here; `reflectd check on {check.id}` puts it back"
            ]
    return []
