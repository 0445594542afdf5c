"""A banned command comes while the daemon is down."""

import json
import os
import signal
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from reflectd import hook
from tests.harness.api import bash, tool
from tests.harness.checks import NO_NPM, Checked, hook_command, switch_on
from tests.harness.codex import Codex
from tests.harness.responses import shell
from tests.harness.terminal import Claude
from tests.harness.world import eventually

TOLD = "went through unchecked"
PATIENT = {"REFLECTD_START_SECONDS": "600"}
# The real daemon, which has bound its socket and is held up in its imports until the test says so.
HELD_UP = """
import os, sys, time
class Slow:
    def find_spec(name, *_):
        if name == "reflectd.daemon.app":
            open("bound", "w").close()
            while not os.path.exists("go"):
                time.sleep(0.01)
sys.meta_path.insert(0, Slow)
from reflectd.__main__ import main
main()
"""


def banned(session, env=None):
    """The hook's reply, with the deadlines that users have."""
    world, payload = session.world, session.call_payload("Bash", {"command": "npm install"})
    env = session.hook_env | {"REFLECTD_HOOK_SECONDS": None} | (env or {})
    return json.loads(world.exec(*hook_command(world), stdin=payload, env=env).stdout or "{}")


def make_the_start_impossible(world):
    world.run("daemon", "start")
    world.run("daemon", "stop")
    (world.data / "run/daemon.sock").mkdir()


def test_a_call_waits_for_a_starting_daemon_but_not_again_within_a_minute(world):
    switch_on(world, NO_NPM)
    session = Checked(world)
    world.run("daemon", "stop")
    world.spawn(sys.executable, "-c", HELD_UP, "daemon", "run")
    eventually((world.project / "bound").exists)

    assert TOLD in banned(session)["systemMessage"]
    assert banned(session, PATIENT) == {}  # had it waited, it would still do so

    a_minute_ago = time.time() - 61
    os.utime(world.data / "hook-waited", (a_minute_ago, a_minute_ago))
    with ThreadPoolExecutor() as pool:
        reply = pool.submit(banned, Checked(world), PATIENT)
        time.sleep(2 * hook.DEADLINE_SECONDS)
        (world.project / "go").touch()
    assert reply.result()["hookSpecificOutput"]["permissionDecision"] == "deny"


def test_a_call_starts_the_daemon_and_is_judged(world):
    switch_on(world, NO_NPM)
    world.run("daemon", "stop")
    reply = banned(Checked(world), PATIENT | {"REFLECTD_HOOK_SECONDS": "0.2"})
    assert reply.get("hookSpecificOutput", {}).get("permissionDecision") == "deny"


def test_each_session_is_told_once_of_each_outage_and_nothing_is_decided(world):
    switch_on(world, NO_NPM)
    first, second = Checked(world), Checked(world)
    make_the_start_impossible(world)
    for session in (first, second):
        assert list(banned(session)) == ["systemMessage"]
        assert banned(session) == {}

    (world.data / "run/daemon.sock").rmdir()
    (world.data / "hook-failed").unlink()
    assert first.runs("npm install") == "deny"
    os.kill(world.daemon_pid, signal.SIGSTOP)
    assert TOLD in banned(first)["systemMessage"]


@pytest.mark.parametrize("host", ["claude", "codex"])
def test_the_user_sees_the_line_in_the_session(world, codex, host):
    world.script("npm", "touch installed")
    world.settings_file.write_text(json.dumps({"permissions": {"allow": ["Bash(npm:*)"]}}))
    world.run("install", "--host", host, "--yes")
    switch_on(world, NO_NPM)
    if host == "claude":
        client, run = Claude(world, size=(80, 30)), bash
    else:
        client, run = Codex(codex, "--no-daemon", trusts=True), shell
    make_the_start_impossible(world)
    client.say("add vitest", run("npm install"), run("npm install -D vitest"))
    assert " ".join(client.screen.split()).count(TOLD) == 1
    assert (world.project / "installed").exists()


@pytest.mark.parametrize("recovers", [True, False])
def test_a_subagents_unchecked_call_is_told_at_a_turns_end(world, recovers):
    world.script("npm", "touch installed")
    world.install(nudge__policy="off")
    switch_on(world, NO_NPM)
    claude = Claude(world, "--allowedTools", "Bash", size=(80, 50))
    make_the_start_impossible(world)

    def report(_):
        if recovers:
            (world.data / "run/daemon.sock").rmdir()
        return "the subagent's report"

    world.api.on("look around", bash("npm install"), report)
    claude.say("delegate it", tool("Agent", description="Look", prompt="look around"))
    eventually((world.project / "installed").exists)
    claude.say("go on")
    claude.say("and on")
    assert " ".join(claude.screen.split()).count(TOLD) == 1
