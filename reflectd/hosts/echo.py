"""The event that `doctor` sends through a host's hook. It is the same for every host."""

import json
import os

from reflectd.conversation.reader import Row
from reflectd.hosts.events import Event

_NAME = "ReflectdEcho"


def payload(word: str) -> str:
    return json.dumps({"hook_event_name": _NAME, "session_id": word, "cwd": os.getcwd()})


def parse(host: str, sent: Row) -> Event | None:
    if sent.get("hook_event_name") != _NAME:
        return None
    return Event("echo", host, str(sent["session_id"]), str(sent["cwd"]))
