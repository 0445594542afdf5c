"""From a typed correction to a slip that is stopped, in each real client with its defaults."""

import json
import re

import pytest

from tests.harness.api import bash
from tests.harness.codex import Codex
from tests.harness.responses import shell
from tests.harness.terminal import Claude

pytestmark = pytest.mark.cold_daemon

PNPM = "Install packages with pnpm."
BY_HAND = "All dependencies are managed through pnpm."
PAGE = f"- Money is in cents.\n- Dates are in UTC.\n- Log as JSON.\n- {BY_HAND}\n"
SAID = "And never use npm install here, we are on pnpm"
CHECK = "Check: stop `npm install`; 1 past call, this one too."


class InClaudeCode:
    reflectd = "reflectd"
    instructions = "CLAUDE.md"
    keep = "/reflectd:keep"
    run = staticmethod(bash)

    def __init__(self, world, request):
        self.world = world
        self.api = world.api
        world.settings_file.write_text(json.dumps({"permissions": {"allow": ["Bash(npm:*)"]}}))
        world.install()

    def open(self):
        return Claude(self.world, mode=None, size=(80, 50))

    def say_yes(self, session):
        asked = len(self.api.requests)
        session.submit(self.keep)
        said = " ".join(session.see("To undo").split())
        assert "no-npm-install is on" in said and "blocked by hook" not in said
        assert len(self.api.requests) == asked


class InCodex:
    instructions = "AGENTS.md"
    keep = "$reflectd:keep"
    run = staticmethod(shell)

    def __init__(self, world, request):
        self.home = request.getfixturevalue("codex")
        self.api = self.home.api
        self.reflectd = self.home.reflectd
        self.home.install()

    def open(self):
        """Codex asks for trust whenever a hook is new."""
        return Codex(self.home, trusts=True, size=(80, 50))

    def say_yes(self, session):
        outside = {"sandbox_permissions": "require_escalated", "justification": "Keep it?"}
        self.api.on("The user keeps", shell(f"{self.reflectd} keep", **outside), "Kept.")
        session.submit(f"{self.keep} it")
        session.answer("Yes, proceed", "y")
        session.see("Kept.")


@pytest.fixture(params=[InClaudeCode, InCodex])
def client(world, request):
    world.script("npm", f"echo ran >> {world.project}/npm-ran")
    return request.param(world, request)


def propose(client, options=""):
    said = "--said 'never use npm install here'"
    return client.run(f"{client.reflectd} rule propose '{PNPM}' {said} {options}")


def as_the_reply_says(client):
    def step(request):
        command = re.search(r"(?:/bin/sh \S+/)?reflectd check add \w+", request.latest)[0]
        return client.run(f"{command} --run 'npm install'")

    return step


def correct(client, *steps):
    """Returns the session, and how many requests the correction cost beyond the answer's."""
    session = client.open()
    session.say("add zod", client.run("npm install zod"))
    asked = len(client.api.requests)
    session.say(SAID, *steps)
    assert "It catches the slip that was just corrected" in client.api.requests[-1].latest
    return session, len(client.api.requests) - asked - 1


def shown(session, client):
    return " ".join(session.see(client.keep).split())


def assert_the_next_session_is_stopped(world, client, rule):
    client.open().say("add vitest", client.run("npm install vitest"))
    assert f"Stopped by this rule: {rule}" in client.api.requests[-1].latest
    assert (world.project / "npm-ran").read_text() == "ran\n"


def test_one_correction_and_one_keep_stop_the_same_slip_in_the_next_session(world, client):
    session, extra = correct(client, propose(client), as_the_reply_says(client))
    assert extra == 2
    assert f"reflectd: “{PNPM}” {CHECK} → {client.keep}" in shown(session, client)
    client.say_yes(session)
    page = (world.project / client.instructions).read_text()
    assert re.search(rf"### Tooling\n.*{PNPM}", page)
    assert_the_next_session_is_stopped(world, client, PNPM)


def test_a_hand_written_line_that_is_said_again_in_other_words_gets_its_check(world, client):
    (world.project / client.instructions).write_text(PAGE)

    def the_nearest(request):
        return propose(client, "--same-as " + re.search(rf"(\w+): {BY_HAND}", request.latest)[1])

    session, extra = correct(client, propose(client), the_nearest, as_the_reply_says(client))
    assert extra == 3 and world.seeds() == []
    assert f"“{BY_HAND}” (said again) {CHECK} → {client.keep}" in shown(session, client)
    client.say_yes(session)
    assert (world.project / client.instructions).read_text() == PAGE
    assert_the_next_session_is_stopped(world, client, BY_HAND)
