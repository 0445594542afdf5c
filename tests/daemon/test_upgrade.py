"""From an install of the first release, whose daemon and jobs are running."""

import io
import shutil
import subprocess
import tarfile

import pytest

from reflectd import __version__
from tests.daemon.test_faults import copy_of_the_package
from tests.harness.replies import PNPM, Held, findings, found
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
    package.rename(gone), fresh.rename(package)
    shutil.rmtree(gone)


def test_an_upgrade_from_the_first_release_loses_no_job_and_reads_nothing_twice(world):
    archive = subprocess.run(
        ["git", "-C", CHECKOUT, "archive", FIRST_RELEASE, *PARTS], capture_output=True
    )
    if archive.returncode:
        pytest.skip("needs the repository's history")
    with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
        files.extractall(world.base / "first")
    command, package = copy_of_the_package(world, "1.0.0")
    put(package, world.base / "first")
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
    assert b"Rewrote" in waiting.communicate(timeout=60)[0] and draft.read_text() == "Better."

    session.turn("after the upgrade"), session.hook("SessionEnd")
    assert [job["state"] for job in world.jobs_over(3)] == ["done"] * 3
    assert [len(world.api.seen(f"{when} the upgrade")) for when in ("before", "after")] == [1, 1]
    assert [seed["title"] for seed in world.seeds()] == [PNPM] and session.status is None
    assert world.log.count("started") == 2
