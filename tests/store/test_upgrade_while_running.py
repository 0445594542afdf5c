"""From an install of the second release, whose daemon is in the middle of two jobs."""

import json

import pytest

from reflectd import __version__
from tests.daemon.test_upgrade import earlier_release, put
from tests.harness.replies import EXPANSION, PNPM, Held, findings, found
from tests.harness.session import Session
from tests.harness.world import CHECKOUT

SECOND_RELEASE = "b3faeed"


@pytest.mark.parametrize("in_place", [True, False])
def test_the_first_new_command_retires_the_old_daemon_and_both_results_arrive(world, in_place):
    old, package = earlier_release(world, SECOND_RELEASE, "2.0.0")
    world.configure(rules__auto="write")
    world.exec(*old, "install", "--yes")
    seed = json.loads(world.exec(*old, "seed", "add", "--title", "Totals", "--json").stdout)["id"]
    world.exec(*old, "seed", "archive", seed)
    world.api.on("<digest>", reading := Held(findings(found(PNPM))))
    world.api.on("Totals", thinking := Held(EXPANSION))
    world.spawn(*old, "seed", "expand", seed, "--auto")
    session = Session(world)
    session.turn("no, use pnpm"), session.hook("SessionEnd")
    assert thinking.reached.wait(60) and reading.reached.wait(60)

    if in_place:
        put(package, CHECKOUT)
    world.run("rule", "add", "Keep functions short.")
    world.run("seed", "edit", seed, "--why", "They round twice.")
    thinking.released.set(), reading.released.set()

    assert [job["state"] for job in world.jobs_over(2)] == ["done", "done"], world.log
    assert f"reflectd {__version__} started" in world.log
    [stored] = world.seeds("archived")
    assert (stored["rationale"], len(stored["expansions"])) == ("They round twice.", 1)
    assert PNPM in [rule["text"] for rule in world.json("rule", "list")]
    assert len(world.api.seen("<digest>")) == 1
