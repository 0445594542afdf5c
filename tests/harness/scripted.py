"""What the two scripted APIs share: a server on loopback, and its scripts."""

import json
import threading
import uuid
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Request:
    body: dict
    headers: dict

    @property
    def text(self):
        return "\n".join(strings(self.body))


def strings(value):
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from strings(item)


class Server:
    """Answers "ok" unless `on` has scripted something else."""

    def __init__(self, handler):
        self.requests = []
        self.usage = {"input_tokens": 1000, "output_tokens": 100}
        self._scripts = []
        self._follow_ups = {}
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), handler)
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

    def next_step(self, request, id_key, prefix):
        """A call gets an id, by which its result is known."""
        self.requests.append(request)
        latest = request.latest
        scripts = [*self._follow_ups.items(), *self._scripts]
        step, *rest = next((steps for cue, steps in scripts if cue in latest and steps), ["ok"])
        step = step(request) if callable(step) else step
        if isinstance(step, dict):
            step = {**step, id_key: f"{prefix}_{uuid.uuid4().hex}"}
            self._follow_ups[step[id_key]] = rest
        return step


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def received(self):
        body = json.loads(self.rfile.read(int(self.headers["content-length"])))
        return body, {key.lower(): value for key, value in self.headers.items()}

    def stream(self, events):
        text = "".join(f"event: {e['type']}\ndata: {json.dumps(e)}\n\n" for e in events)
        self.send(200, text, "text/event-stream")

    def send(self, status, text, content_type="application/json"):
        self.send_response(status)
        self.send_header("content-type", content_type)
        self.send_header("content-length", str(len(text.encode())))
        self.end_headers()
        self.wfile.write(text.encode())
