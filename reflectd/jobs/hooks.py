"""The parts of a reply that bring word of a background job."""

from reflectd.jobs import news
from reflectd.sessions.hook_call import NOTHING, HookCall, Part


def listen(call: HookCall) -> Part:
    if not call.event.attended:
        return NOTHING
    return Part(watch=news.listen(call.event.client_pid))


def tell(call: HookCall) -> Part:
    return Part(to_user=news.take(call.event.client_pid))
