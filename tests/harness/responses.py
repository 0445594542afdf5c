"""A scripted Responses API on loopback, which is what Codex talks to."""

import json
import uuid

from tests.harness import scripted
from tests.harness.api import Failure


def script(source):
    """The default model has one tool, which runs JavaScript that calls the others."""
    return {"type": "custom_tool_call", "name": "exec", "input": source}


def nested(tool, argument):
    return script(f"text(await tools.{tool}({json.dumps(argument)}));")


def shell(command, **options):
    return nested("exec_command", {"cmd": command, "yield_time_ms": 30_000, **options})


def patch(*lines):
    return nested("apply_patch", "\n".join(["*** Begin Patch", *lines, "*** End Patch\n"]))


def function(name, /, namespace=None, **arguments):
    call = {"type": "function_call", "name": name, "arguments": json.dumps(arguments)}
    return call | ({"namespace": namespace} if namespace else {})


class Request(scripted.Request):
    @property
    def latest(self):
        """All that the model was told since it last spoke."""
        items = self.body["input"]
        own = (i for i, item in enumerate(items) if _is_the_models(item))
        return "\n".join(scripted.strings(items[max(own, default=-1) + 1 :]))

    @property
    def is_side_request(self):
        return "thread_title" in json.dumps(self.body.get("client_metadata"))


def _is_the_models(item):
    return item.get("role") == "assistant" or item.get("type", "").endswith("_call")


class Responses(scripted.Server):
    def __init__(self):
        super().__init__(_Handler)
        self.url += "/v1"
        self.usage["total_tokens"] = 1100

    def answer(self, request):
        if request.is_side_request:
            return _message('{"title": "Title"}')
        step = self.next_step(request, "call_id", "call")
        return _message(step) if isinstance(step, str) else step


def _message(text):
    content = [{"type": "output_text", "text": text}]
    return {"type": "message", "role": "assistant", "content": content}


class _Handler(scripted.Handler):
    def do_POST(self):
        body, headers = self.received()
        api = self.server.api
        item = api.answer(Request(body, headers))
        if isinstance(item, Failure):
            return self.send(item.status, json.dumps({"error": {"message": item.message}}))
        name = uuid.uuid4().hex
        events = [
            {"type": "response.created", "response": {"id": f"resp_{name}"}},
            {"type": "response.output_item.done", "item": {**item, "id": f"item_{name}"}},
            {"type": "response.completed", "response": {"id": f"resp_{name}", "usage": api.usage}},
        ]
        return self.stream(events)
