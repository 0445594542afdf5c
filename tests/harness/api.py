"""A scripted Messages API on loopback."""

import json
import uuid
from dataclasses import dataclass

from tests.harness import scripted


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


class Request(scripted.Request):
    @property
    def latest(self):
        """All that the model was told since it last spoke."""
        messages = self.body["messages"]
        spoke = max((i for i, m in enumerate(messages) if m["role"] == "assistant"), default=-1)
        return "\n".join(scripted.strings(messages[spoke + 1 :]))

    @property
    def tools(self):
        return [entry["name"] for entry in self.body.get("tools", [])]

    @property
    def is_side_request(self):
        """Titles and the like, which the client asks for on its own."""
        return not self.tools and "claude-cli" in self.headers.get("user-agent", "")


class Api(scripted.Server):
    def __init__(self):
        super().__init__(_Handler)

    def answer(self, request):
        step = "Title" if request.is_side_request else self.next_step(request, "id", "toolu")
        if isinstance(step, dict) and step["type"] == "text":
            del step["id"]
        return {"type": "text", "text": step} if isinstance(step, str) else step


class _Handler(scripted.Handler):
    def do_POST(self):
        body, headers = self.received()
        if self.path.split("?")[0] != "/v1/messages":
            return self.send(200, json.dumps({"input_tokens": 1}))
        api = self.server.api
        block = api.answer(Request(body, headers))
        if isinstance(block, Failure):
            error = {"type": "error", "error": {"type": "api_error", "message": block.message}}
            return self.send(block.status, json.dumps(error))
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
            return self.send(200, json.dumps(message))
        return self.stream(_events(message))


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
