"""What a hook's call leaves in the daemon."""

import json
import sys

from tests.harness.checks import BEFORE_COMMIT, GREEN, LINT, TESTED, Checked, switch_on

ANSWERING = """
import gc, json, os, sys
from reflectd import hosts
from reflectd.daemon import events
from reflectd.sessions import opening

def answer(payload):
    event = hosts.named("claude").events.parse(payload, os.environ)
    call = opening.recorded(event, event.cwd, dict(os.environ))
    events.finish(events.reply(call, lambda reply: not replies.append(reply)))

replies = []
gc.set_debug(gc.DEBUG_SAVEALL)
for line in sys.stdin:
    answer(json.loads(line))
gc.collect()
kinds = {repr(type(each)) for each in gc.garbage}
print(json.dumps([replies, sorted(kind for kind in kinds if "reflectd" in kind)]))
"""


def test_a_call_is_freed_without_the_garbage_collector(world):
    """With many sessions, calls that wait for it add up to megabytes."""
    world.install()
    switch_on(world, TESTED, GREEN)
    switch_on(world, BEFORE_COMMIT, LINT)
    world.run("daemon", "stop")
    session = Checked(world)
    session.prompt()
    session.call("Bash", command="sed -i s/a/b/ src/cart.py")
    session.answer()
    payloads = [
        session.payload("SessionStart", source="resume"),
        session.call_payload("Bash", {"command": "git commit -m x"}),
        session.payload("Stop"),
    ]
    stdin = "\n".join(payloads)
    done = world.exec(sys.executable, "-c", ANSWERING, stdin=stdin, env=session.hook_env)
    (_, stopped, held), in_cycles = json.loads(done.stdout)
    assert "make lint" in stopped and "make test" in held
    assert in_cycles == []
