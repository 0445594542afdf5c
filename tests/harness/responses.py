"""A scripted Responses API on loopback, which is what Codex talks to."""

import json
import threading
import uuid
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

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


@dataclass
class Request:
    body: dict
    headers: dict

    @property
    def text(self):
        return "\n".join(_strings(self.body))

    @property
    def latest(self):
        """All that the model was told since it last spoke."""
        items = self.body["input"]
        own = (i for i, item in enumerate(items) if _is_the_models(item))
        return "\n".join(_strings(items[max(own, default=-1) + 1 :]))

    @property
    def is_side_request(self):
        return "thread_title" in json.dumps(self.body.get("client_metadata"))


def _is_the_models(item):
    return item.get("role") == "assistant" or item.get("type", "").endswith("_call")


def _strings(value):
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _strings(item)


class Responses:
    """Answers "ok" unless `on` has scripted something else."""

    def __init__(self):
        self.requests = []
        self.usage = {"input_tokens": 1000, "output_tokens": 100, "total_tokens": 1100}
        self._scripts = []
        self._follow_ups = {}
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.api = self
        self._server.handle_error = lambda *_: None  # cancelled agents hang up mid-reply
        self.url = f"http://127.0.0.1:{self._server.server_port}/v1"
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()

    def on(self, trigger, *steps):
        """When `trigger` is said, take the first step; each call's result brings the next.

        A step is text, a call, a Failure, or a function from the request to one of these.
        """
        self._scripts.insert(0, (trigger, steps))

    def seen(self, text):
        return [request for request in self.requests if text in request.text]

    def close(self):
        self._server.shutdown()
        self._server.server_close()

    def answer(self, request):
        if request.is_side_request:
            return _message('{"title": "Title"}')
        self.requests.append(request)
        latest = request.latest
        scripts = [*self._follow_ups.items(), *self._scripts]
        step, *rest = next((steps for cue, steps in scripts if cue in latest and steps), ["ok"])
        step = step(request) if callable(step) else step
        if isinstance(step, dict):
            step = {**step, "call_id": f"call_{uuid.uuid4().hex}"}
            self._follow_ups[step["call_id"]] = rest
        return _message(step) if isinstance(step, str) else step


def _message(text):
    content = [{"type": "output_text", "text": text}]
    return {"type": "message", "role": "assistant", "content": content}


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["content-length"])))
        api = self.server.api
        item = api.answer(Request(body, {k.lower(): v for k, v in self.headers.items()}))
        if isinstance(item, Failure):
            return self._send(item.status, json.dumps({"error": {"message": item.message}}))
        name = uuid.uuid4().hex
        events = [
            {"type": "response.created", "response": {"id": f"resp_{name}"}},
            {"type": "response.output_item.done", "item": {**item, "id": f"item_{name}"}},
            {"type": "response.completed", "response": {"id": f"resp_{name}", "usage": api.usage}},
        ]
        stream = "".join(f"event: {e['type']}\ndata: {json.dumps(e)}\n\n" for e in events)
        return self._send(200, stream, "text/event-stream")

    def _send(self, status, text, content_type="application/json"):
        self.send_response(status)
        self.send_header("content-type", content_type)
        self.send_header("content-length", str(len(text.encode())))
        self.end_headers()
        self.wfile.write(text.encode())
