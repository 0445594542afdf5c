"""A scripted Messages API on loopback."""

import json
import threading
import uuid
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


def tool(tool_name, /, **arguments):
    return {"type": "tool_use", "name": tool_name, "input": arguments}


def bash(command):
    return tool("Bash", command=command)


@dataclass
class Failure:
    status: int
    message: str = "scripted failure"


def broken_off(reason, text=""):
    """An answer that the model did not finish: "max_tokens" or "refusal"."""
    return {"type": "text", "text": text, "stop_reason": reason}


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
        messages = self.body["messages"]
        spoke = max((i for i, m in enumerate(messages) if m["role"] == "assistant"), default=-1)
        return "\n".join(_strings(messages[spoke + 1 :]))

    @property
    def tools(self):
        return [entry["name"] for entry in self.body.get("tools", [])]

    @property
    def is_side_request(self):
        """Titles and the like, which the client asks for on its own."""
        return not self.tools and "claude-cli" in self.headers.get("user-agent", "")


def _strings(value):
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _strings(item)


class Api:
    """Answers "ok" unless `on` has scripted something else."""

    def __init__(self):
        self.requests = []
        self.usage = {"input_tokens": 1000, "output_tokens": 100}
        self._scripts = []
        self._follow_ups = {}
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.api = self
        self._server.handle_error = lambda *_: None  # cancelled agents hang up mid-reply
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()

    def on(self, trigger, *steps):
        """When `trigger` is said, take the first step; each tool result brings the next.

        A step is text, a tool call, a Failure, or a function from the request to one of these.
        """
        self._scripts.insert(0, (trigger, steps))

    def seen(self, text):
        return [request for request in self.requests if text in request.text]

    def close(self):
        self._server.shutdown()
        self._server.server_close()

    def answer(self, request):
        if request.is_side_request:
            return {"type": "text", "text": "Title"}
        self.requests.append(request)
        latest = request.latest
        scripts = [*self._follow_ups.items(), *self._scripts]
        step, *rest = next((steps for cue, steps in scripts if cue in latest and steps), ["ok"])
        step = step(request) if callable(step) else step
        if isinstance(step, dict) and step["type"] == "text":
            return dict(step)
        if isinstance(step, dict):
            step = {**step, "id": f"toolu_{uuid.uuid4().hex}"}
            self._follow_ups[step["id"]] = rest
        return {"type": "text", "text": step} if isinstance(step, str) else step


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["content-length"])))
        if self.path.split("?")[0] != "/v1/messages":
            return self._send(200, json.dumps({"input_tokens": 1}))
        api = self.server.api
        block = api.answer(Request(body, {k.lower(): v for k, v in self.headers.items()}))
        if isinstance(block, Failure):
            error = {"type": "error", "error": {"type": "api_error", "message": block.message}}
            return self._send(block.status, json.dumps(error))
        usual = "end_turn" if block["type"] == "text" else "tool_use"
        stop_reason = block.pop("stop_reason", usual)
        message = {
            "id": f"msg_{uuid.uuid4().hex}",
            "type": "message",
            "role": "assistant",
            "model": body["model"],
            "content": [block],
            "stop_reason": stop_reason,
            "usage": api.usage,
        }
        if not body.get("stream"):
            return self._send(200, json.dumps(message))
        stream = "".join(f"event: {e['type']}\ndata: {json.dumps(e)}\n\n" for e in _events(message))
        return self._send(200, stream, "text/event-stream")

    def _send(self, status, text, content_type="application/json"):
        self.send_response(status)
        self.send_header("content-type", content_type)
        self.send_header("content-length", str(len(text.encode())))
        self.end_headers()
        self.wfile.write(text.encode())


def _events(message):
    [block] = message["content"]
    if block["type"] == "text":
        empty, delta = {**block, "text": ""}, {"type": "text_delta", "text": block["text"]}
    else:
        empty = {**block, "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(block["input"])}
    stop = {"stop_reason": message["stop_reason"]}
    return [
        {"type": "message_start", "message": {**message, "content": [], "stop_reason": None}},
        {"type": "content_block_start", "index": 0, "content_block": empty},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": stop, "usage": message["usage"]},
        {"type": "message_stop"},
    ]
