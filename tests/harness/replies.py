"""What the scripted model says in more than one test."""

import json
import re
import threading

from tests.harness.api import tool

EXPANSION = "## Analysis\nSee `src/cart.py`.\n\n## Conclusion\nUse a Money type."
PNPM = "Install packages with pnpm, because the lockfile is pnpm's."


def write_result(text):
    def step(request):
        return tool(
            "Write", file_path=re.search(r"(?m)^/.*/result\.md", request.text)[0], content=text
        )

    return step


class Held:
    """A step that waits until the test lets it go."""

    def __init__(self, step):
        self.step = step
        self.reached = threading.Event()
        self.released = threading.Event()

    def __call__(self, request):
        self.reached.set()
        self.released.wait(120)
        return self.step(request) if callable(self.step) else self.step


def found(text, **fields):
    usual = {
        "said": 1,
        "signal": "correction",
        "verdict": "new",
        "existing": "",
        "category": "Tooling",
    }
    return usual | {"text": text} | fields


def findings(*rules, learnings=()):
    """In the form that the asking backend expects."""
    answer = {"rules": list(rules), "learnings": [{"title": t, "detail": ""} for t in learnings]}

    def step(request):
        is_client = "StructuredOutput" in request.tools
        return tool("StructuredOutput", **answer) if is_client else json.dumps(answer)

    return step


def question(text, first):
    choices = [{"label": option, "description": option} for option in (first, "Dismiss")]
    asked = {"question": text, "header": "Choose", "multiSelect": False, "options": choices}
    return tool("AskUserQuestion", questions=[asked])


def answers(text):
    """A stand-in for the client, where the test is about many processes and not about it."""
    return f"cat >/dev/null; echo '{json.dumps({'type': 'result', 'result': text})}'"
