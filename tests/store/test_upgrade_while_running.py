"""From an install of the second release, whose daemon is in the middle of a job."""

import json
import re

import pytest

from reflectd import __version__
from tests.daemon.test_upgrade import earlier_release, put
from tests.harness.replies import EXPANSION, PNPM, Held, findings, found
from tests.harness.session import Session
from tests.harness.world import CHECKOUT, eventually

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


@pytest.mark.parametrize("kind", ["enhance", "expand"])
def test_a_job_that_ends_before_the_old_daemon_notices_the_upgrade_keeps_its_result(world, kind):
    old, package = earlier_release(world, SECOND_RELEASE, "2.0.0")
    world.exec(*old, "install", "--yes")
    (draft := world.home / "draft.md").write_text("Totals")
    seed = json.loads(world.exec(*old, "seed", "add", "--title", "Totals", "--json").stdout)["id"]
    world.api.on("Totals", thinking := Held(EXPANSION))
    command = {"enhance": ["enhance", draft], "expand": ["seed", "expand", seed]}[kind]
    waiter = world.spawn(*old, *command, "--auto")
    assert thinking.reached.wait(60)
    waiter.kill()  # its next request would tell the daemon of the upgrade

    upgrade_and_end_the_job(world, package, thinking)

    assert "Use a Money type." in world.jobs()[0]["result"]
    assert len(world.api.seen("Totals")) == 1


def test_an_extraction_that_ends_before_the_old_daemon_notices_the_upgrade_is_kept(world):
    old, package = earlier_release(world, SECOND_RELEASE, "2.0.0")
    world.configure(rules__auto="propose")
    world.exec(*old, "install", "--yes")
    world.api.on("<digest>", reading := Held(findings(found(PNPM))))
    session = Session(world)
    session.turn("no, use pnpm"), session.hook("SessionEnd")
    assert reading.reached.wait(60)

    upgrade_and_end_the_job(world, package, reading)

    assert [proposal["title"] for proposal in world.seeds()] == [PNPM]


def test_a_scans_reading_that_ends_before_the_old_daemon_notices_is_not_paid_twice(world):
    old, package = earlier_release(world, SECOND_RELEASE, "2.0.0")
    world.exec(*old, "install", "--yes")
    Session(world).prompt("no, use pnpm")
    world.api.on("<digest>", reading := Held(findings(found(PNPM))))
    waiter = world.spawn(*old, "rule", "scan", "--yes")
    assert reading.reached.wait(60)
    waiter.kill()

    upgrade_and_end_the_job(world, package, reading)

    assert [offer["text"] for offer in world.json("rule", "scan", "--yes")["offers"]] == [PNPM]
    assert len(world.api.seen("<digest>")) == 1


def upgrade_and_end_the_job(world, package, answer):
    """No command runs before the job is over, for any would tell the daemon of the upgrade."""
    put(package, CHECKOUT)
    answer.released.set()
    eventually(lambda: re.search(r"job \w+ \(\w+\) (done|failed)", world.log))
    assert [(job["state"], job["error"]) for job in world.jobs()] == [("done", "")], world.log
