import json
import os
import shutil
import signal
import subprocess
import sys
import threading
import time
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path
from random import Random

import pytest

from reflectd import __version__
from reflectd.extraction import extract
from reflectd.jobs import run_job
from reflectd.jobs.record import Job
from reflectd.seeds import storage
from reflectd.sessions.context import Context
from reflectd.sessions.record import Session as SessionRecord
from reflectd.store import formats, projects
from reflectd.system import daemon_client
from reflectd.system.errors import ReflectdError
from reflectd.thinking import enhance, expand
from tests.harness.replies import answers
from tests.harness.session import Session
from tests.harness.soak import soak
from tests.harness.world import CHECKOUT, eventually

WRITER_KILLS, DAEMON_KILLS = 160, 24


def assert_nothing_torn(world):
    assert [problem for problem in world.json("status")["problems"] if "parse" in problem] == []
    stored = {
        path: json.loads(text) for path, text in world.files().items() if path.match("*.json")
    }
    # A job's settings.json is in the client's format, and a killed daemon may leave it behind.
    ours = [record for path, record in stored.items() if path.name != "settings.json"]
    assert {record["format"] for record in ours} == {formats.CURRENT}


def test_killing_writers_loses_nothing_acknowledged(world):
    random, acknowledged = Random(6), set()
    world.run("task", "start", "A task")
    (world.project / "CLAUDE.md").write_text("# Mine\n")
    writers = world.spawn(
        sys.executable, CHECKOUT / "tests/harness/writer.py", stdin=subprocess.PIPE, text=True
    )
    for number in range(WRITER_KILLS):
        print(number, file=writers.stdin, flush=True)
        while not (line := writers.stdout.readline().strip()).isdigit():
            acknowledged.add(line)
        if number % 4 == 0:  # however busy the machine, some get as far as an acknowledgement
            acknowledged.update(writers.stdout.readline().strip() for _ in range(3))
        time.sleep(random.uniform(0, 0.08))
        os.kill(int(line), signal.SIGKILL)
    output, complaints = writers.communicate()
    acknowledged.update(output.splitlines())

    kept = {seed["title"] for seed in world.seeds()}
    kept |= {rule["text"] for rule in world.json("rule", "list")}
    kept |= {defect["description"] for defect in world.json("task", "show")["defects"]}
    assert len(acknowledged) >= 120 and acknowledged <= kept and complaints == ""
    assert (world.project / "CLAUDE.md").read_text().startswith("# Mine\n")
    assert_nothing_torn(world)


def test_killing_the_daemon_loses_no_acknowledged_expansion(world):
    world.script("claude", answers("Done."))
    random, seed = Random(7), storage.seeds_of(projects.find()).get(world.plant("A seed"))
    acknowledged, is_over = [], threading.Event()

    def keep_expanding():
        while not is_over.is_set() or len(acknowledged) < 3:
            with suppress(ReflectdError):
                job = expand.start(Context.here(), seed, "auto", None)
                while not job.is_over:
                    with suppress(ReflectdError):
                        job = run_job.when_changed(job)
                acknowledged.extend([job.id] * (job.state == "done"))

    user = threading.Thread(target=keep_expanding, daemon=True)
    user.start()
    for _ in range(DAEMON_KILLS):
        pid = eventually(daemon_client.pid, world.log)
        time.sleep(random.uniform(0, 1.6))
        with suppress(ProcessLookupError):
            os.kill(pid, signal.SIGKILL)
        eventually(lambda pid=pid: daemon_client.pid() != pid)
    is_over.set()
    user.join(90)

    stored = [
        expansion.job for expansion in storage.seeds_of(projects.find()).get(seed.id).expansions
    ]
    assert len(acknowledged) >= 3 and set(acknowledged) <= set(stored)
    assert len(stored) == len(set(stored))
    assert_nothing_torn(world)


@pytest.mark.linux
@pytest.mark.cold_daemon
def test_fifty_sessions_at_once_are_counted_exactly(world):
    _, end = soak(world, turns_each=24)
    assert end["peak_mib"] <= 60


def test_logs_old_sessions_and_finished_jobs_are_pruned(world):
    now = datetime.now(UTC)

    def job(days, kind, **fields):
        ended = now - timedelta(days)
        made = run_job.new(Context.here(), kind, "opus", title="x", ended=ended, **fields)
        made.store()
        return made.id

    for _ in range(130):
        job(1, extract.KIND, state="done")
    waiting = job(8, enhance.KIND, state="done")
    job(8, enhance.KIND, state="done", collected=True)
    old = SessionRecord(id="old", cwd="/", seen=now - timedelta(31), ended=True)
    old.save(world.data / "sessions/old.json")
    (world.data / "reflectd.log").write_text("x" * 2**21)
    world.run("daemon", "start")
    eventually(lambda: len(world.log) < 1000)
    left = Job.load_all(world.data / "jobs")
    assert len(left) == 101 and [job.id for job in left if job.agent == "enhancer"] == [waiting]
    assert list(world.data.glob("sessions/*")) == []


def copy_of_the_package(world, version):
    """Installed in an environment of its own, which borrows the dependencies."""
    root = world.base / f"env-{version}"
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", root], check=True)
    [packages] = root.glob("lib/*/site-packages")
    (packages / "borrowed.pth").write_text(str(Path(sys.prefix) / packages.relative_to(root)))
    shutil.copytree(CHECKOUT / "reflectd", packages / "reflectd")
    for folder in ("agents", "prompts"):
        shutil.copytree(CHECKOUT / folder, packages / "reflectd" / folder)
    (packages / "reflectd/__init__.py").write_text(f'__version__ = "{version}"\n')
    return [root / "bin/python", "-m", "reflectd"], packages / "reflectd"


def test_an_upgrade_restarts_the_daemon_once_refreshes_the_plugin_and_loses_no_job(world):
    old, package = copy_of_the_package(world, "0.9")
    world.exec(*old, "install", "--yes")
    world.script(
        "claude", f"touch started; until [ -e go ]; do sleep 0.1; done; {answers('Better.')}"
    )
    (draft := world.home / "draft.md").write_text("a draft")
    world.exec(*old, "enhance", draft, "--auto", "--no-wait")
    eventually((world.project / "started").exists)

    (package / "prompts/reflect.md").write_text("The new skill.")
    (package / "__init__.py").write_text('__version__ = "0.10"\n')
    session = Session(world)
    session.turn()
    eventually(lambda: "new skill" in (world.plugin / "skills/reflect/SKILL.md").read_text())
    for _ in range(3):
        world.run("daemon", "start"), world.exec(*old, "daemon", "start"), session.turn()
    assert [line.split()[3] for line in world.log.splitlines() if "started" in line] == [
        "0.9",
        "0.10",
        __version__,
    ]
    (world.project / "go").touch()
    eventually(lambda: draft.read_text() == "Better.")
    assert session.status["turns"] == 4


def test_with_the_package_removed_the_hook_is_silent_and_ctrl_g_still_edits(world):
    command, package = copy_of_the_package(world, "0.9")
    world.exec(*command, "install", "--yes"), world.exec(*command, "daemon", "stop")
    shutil.rmtree(package.parents[3])
    done = world.exec(*world.hook_command, stdin=Session(world).payload("Stop"))
    assert (done.stdout, done.stderr) == ("", "")
    assert (
        world.exec(world.plugin / "bin/reflectd", "menu", "x.md", env={"EDITOR": "echo"}).stdout
        == "x.md\n"
    )
