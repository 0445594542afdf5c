"""The spool, from a sandbox with the same mounts as the client's."""

import json
import os

import pytest

from tests.harness.checks import PNPM
from tests.harness.session import Session
from tests.harness.world import eventually

pytestmark = pytest.mark.linux

TOKEN = "ghp_" + "a1B2c3D4e5" * 3 + "f6G7h8"


def confined(session, *arguments, **options):
    world, spool = session.world, session.world.data / "spool"
    mounts = ["--dev-bind", "/", "/", "--ro-bind", world.data, world.data]
    mounts += ["--bind-try", spool, spool]
    done = world.exec("bwrap", *mounts, "reflectd", *arguments, env=session.env, **options)
    return done.stdout + done.stderr


def started(world):
    world.install(nudge__policy="off")
    session = Session(world)
    session.start()
    return session


def test_with_the_daemon_down_a_request_waits_for_the_turns_end(world):
    session = started(world)
    session.prompt("no, always use pnpm here")
    world.run("daemon", "stop")
    assert "this waits" in confined(session, "rule", "propose", PNPM, "--said=always use pnpm here")
    confined(session, "task", "fix", "1")
    assert "secret" in confined(session, "seed", "add", "--title=Key", stdin=TOKEN, status=1)
    assert TOKEN not in world.stored() and world.seeds() == []

    patience = {"REFLECTD_HOOK_SECONDS": "0.85", "REFLECTD_START_SECONDS": "60"}
    failed, proposed = session.hook("Stop", env=patience)["user"].splitlines()
    assert "`reflectd task fix` did nothing: no task is open" in failed and PNPM in proposed
    assert session.turn() == {} and os.listdir(world.data / "spool") == []

    assert "leaves out" in confined(session, "seed", "add", "--title=Key", stdin=f"It is {TOKEN}")
    assert TOKEN not in world.stored() and len(world.seeds()) == 2


def test_a_command_that_is_not_spooled_changes_nothing_and_both_hear_what_works(world):
    session = started(world)
    assert "seed add --kind proposal" in confined(session, "rule", "add", PNPM, status=1)
    assert "copy the report" in confined(session, "task", "postmortem", "--output=r.md", status=1)
    assert confined(session, "rule", "add", "--help").count("Usage: reflectd rule add") == 1
    assert "Missing option" in confined(session, "seed", "add", status=2)
    assert world.git("status", "--porcelain") == ""
    assert session.turn()["user"] == (
        "reflectd: the agent's `reflectd rule add` did nothing: it cannot run in the sandbox; "
        "run it in a terminal of your own"
    )


def test_the_daemon_trusts_nothing_in_the_spool(world):
    session = started(world)
    other, spool = world.repository("other"), world.data / "spool"
    rule = world.json("rule", "add", PNPM)["id"]
    check = world.json("check", "add", rule, "--run=npm")["id"]
    world.run("task", "start", "Tax", env=session.env)
    names = (f"{number:020}-00000000-{session.id}" for number in range(100))

    def request(*arguments, cwd=world.project, config=""):
        return json.dumps(["awaited", arguments, "", str(cwd), config])

    def drop(content, name=None):
        (staged := world.base / "request").write_text(content)
        staged.rename(spool / (name or next(names)))

    (outside := world.home / "outside").write_text(request("seed", "add", "--title=Linked"))
    (spool / next(names)).symlink_to(outside)
    os.mkfifo(spool / next(names))
    (spool / next(names)).mkdir()
    for rubbish in ("", "[" * 100_000, '["awaited", [1], "", "/", ""]'):
        drop(rubbish)
    drop(request("seed", "add", "--title=Large") + " " * 2**20)
    drop(request("check", "on", check, "--yes"))
    drop(request("check", "remove", check))
    drop(request("task", "improve", "Always lint first, because CI is slow.", "--as=rule"))
    drop(request("task", "postmortem", f"--output={world.home}/report"))
    drop(request("seed", "add", "--title=Elsewhere", config=str(other)))
    drop(request("seed", "add", "--title=Nobody's"), f"{0:020}-00000000-unknown")
    drop(request("seed", "add", "--title=Stays here", cwd=other))
    session.turn()

    assert [seed["title"] for seed in world.seeds()] == ["Stays here"]
    eventually(lambda: len(os.listdir(world.data / "spool-answers")) == 7 and not os.listdir(spool))
    assert world.seeds(cwd=other) == [] and outside.exists()
    assert [each["on"] for each in world.json("check", "list")] == [False]
    assert len(world.json("rule", "list")) == 1 and not (world.home / "report").exists()
