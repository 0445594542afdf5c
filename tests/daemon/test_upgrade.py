"""From an install of the first release, whose daemon and jobs are running."""

import io
import json
import shutil
import subprocess
import tarfile

import pytest

from reflectd import __version__
from reflectd.system import files
from tests.daemon.test_faults import copy_of_the_package
from tests.harness.replies import PNPM, Held, answers, findings, found
from tests.harness.session import Session
from tests.harness.world import CHECKOUT, eventually

FIRST_RELEASE = "3d993f3"
PARTS = ("reflectd", "agents", "prompts")


def put(package, source):
    """In one step, for the old waiter's next request makes the daemon restart."""
    fresh, gone = package.with_name("fresh"), package.with_name("gone")
    shutil.copytree(source / "reflectd", fresh, ignore=shutil.ignore_patterns("__pycache__"))
    for folder in PARTS[1:]:
        shutil.copytree(source / folder, fresh / folder)
    if source == CHECKOUT:
        shutil.copytree(source / "handover", fresh / "actions")
    package.rename(gone), fresh.rename(package)
    shutil.rmtree(gone)


def earlier_release(world, commit, version):
    """Returns its command, and the folder of its package."""
    archive = subprocess.run(
        ["git", "-C", CHECKOUT, "archive", commit, *PARTS], capture_output=True
    )
    if archive.returncode:
        pytest.skip("needs the repository's history")
    with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
        files.extractall(world.base / commit)
    command, package = copy_of_the_package(world, version)
    put(package, world.base / commit)
    return command, package


def test_an_upgrade_from_the_first_release_loses_no_job_and_reads_nothing_twice(world):
    command, package = earlier_release(world, FIRST_RELEASE, "1.0.0")
    world.configure(rules__auto="propose", jobs__max_running=1)
    world.exec(*command, "install", "--yes")
    world.api.on("<digest>", findings(found(PNPM)))
    world.api.on("Enhance this draft", held := Held("Better."))

    (draft := world.home / "draft.md").write_text("a draft")
    waiting = world.spawn(*command, "enhance", draft, "--auto")
    assert held.reached.wait(60)
    session = Session(world)
    session.turn("before the upgrade"), session.hook("SessionEnd")
    eventually(lambda: len(world.jobs()) == 2)
    assert [(job["format"], job["state"]) for job in world.jobs()] == [
        (1, "running"),
        (1, "queued"),
    ]

    put(package, CHECKOUT)
    eventually(lambda: f"reflectd {__version__} started" in world.log, lambda: world.log)
    eventually((world.plugin / "skills/keep/SKILL.md").exists, lambda: world.log)
    held.released.set()
    eventually(lambda: draft.read_text() == "Better.", lambda: world.log)
    waiting.communicate(timeout=60)

    session.turn("after the upgrade"), session.hook("SessionEnd")
    assert [job["state"] for job in world.jobs_over(3)] == ["done"] * 3
    assert [len(world.api.seen(f"{when} the upgrade")) for when in ("before", "after")] == [1, 1]
    assert [seed["title"] for seed in world.seeds()] == [PNPM] and session.status is None
    assert world.log.count("started") == 2


@pytest.mark.parametrize("number", [1, 2])
def test_an_old_interactive_job_is_delivered_from_where_its_agent_writes(world, number):
    samples = (CHECKOUT / f"tests/format-{number}/data/jobs").glob("*.json")
    jobs = [json.loads(path.read_text()) for path in samples]
    job = next(job for job in jobs if job["agent"] in ("enhancer", "expander"))
    (draft := world.home / "draft.md").touch()
    job |= {"state": "running", "mode": "interactive", "claimed": True, "window": None}
    job |= {"pid": None, "client_pid": None, "ended": None, "target": str(draft)}
    job["collected"] = False
    files.write(world.data / f"jobs/{job['id']}.json", json.dumps(job))
    files.write(world.data / f"jobs/{job['id']}/scratch/result.md", "Handed in.")
    assert world.json("job", "show", job["id"])["error"] == ""
    eventually(lambda: "Handed in." in draft.read_text(), lambda: world.log)


@pytest.mark.parametrize("fault", ["ImportError", "RuntimeError"])
def test_an_unexpected_error_in_delivery_throws_no_output_away(world, fault):
    command, package = copy_of_the_package(world, __version__)
    broken = package.with_name("markdown_it.py")  # the daemon imports it to read an expansion
    broken.write_text(f"raise {fault}")
    world.exec(*command, "daemon", "start")
    world.script("claude", answers("Paid for."))
    seed = world.plant("A seed")
    world.run("seed", "expand", seed, "--auto", "--into", "notes.md")
    assert "Paid for." in (world.project / "notes.md").read_text()

    world.run("daemon", "stop")
    world.run("job", "list")
    [job] = world.jobs_over()
    assert job["state"] == "done" and "Paid for." in job["result"]
    assert (world.project / "notes.md").read_text().count("Paid for.") == 1
    if fault == "ImportError":  # the next daemon stores it
        assert len(world.json("seed", "show", seed)["expansions"]) == 1
    assert fault in world.log
    (world.data / "reflectd.log").unlink()  # a traceback in it would fail the test
