"""What was said is read in the end, and what was paid for is delivered."""

import os
import shutil
import signal

import pytest

from reflectd.system import daemon_client
from tests.harness.api import Failure
from tests.harness.replies import EXPANSION, PNPM, Held, answers, findings, found, write_result
from tests.harness.session import Session
from tests.harness.terminal import Terminal
from tests.harness.world import eventually


def ended(world, text="no, use pnpm"):
    session = Session(world)
    session.prompt(text)
    session.answer()
    session.hook("SessionEnd")
    return session


def proposals(world):
    return [seed["title"] for seed in world.seeds() if seed["kind"] == "proposal"]


@pytest.mark.parametrize(
    ("fault", "mode"), [("fill", "auto"), ("fill", "interactive"), ("make_read_only", "auto")]
)
def test_a_job_that_ends_with_no_room_is_delivered_and_saved_later(world, disk, fault, mode):
    seed = world.plant("A seed")
    world.api.on(
        "Expand this seed", held := Held(EXPANSION if mode == "auto" else write_result(EXPANSION))
    )
    waiting = world.spawn("reflectd", "seed", "expand", seed, f"--{mode}", "--into", "notes.md")
    assert held.reached.wait(60)
    getattr(disk, fault)()
    held.released.set()
    waiting.communicate(timeout=60)
    assert waiting.returncode == 0 and "Money type" in (world.project / "notes.md").read_text()
    [job] = world.json("job", "list")
    assert job["state"] == world.json("job", "cancel", job["id"])["state"] == "done"
    assert "not stored yet" in job["error"]

    disk.mend()
    world.run("job", "list")
    [job] = world.jobs_over()
    assert (job["state"], job["error"], job["collected"]) == ("done", "", True)
    assert len(world.json("seed", "show", seed)["expansions"]) == 1
    assert world.json("status")["spend"]["asked_usd"] == pytest.approx(job["cost_usd"])
    assert job["cost_usd"] > 0


def test_findings_that_meet_a_full_disk_are_stored_later_and_paid_for_once(world, disk):
    world.install(rules__auto="propose", rules__idle_minutes=0.001)
    world.api.on("<digest>", held := Held(findings(found(PNPM))))
    ended(world)
    assert held.reached.wait(60)
    disk.fill()
    held.released.set()
    eventually(lambda: world.json("job", "list")[0]["state"] == "done")
    disk.mend()
    world.run("job", "list")
    world.jobs_over()
    assert proposals(world) == [PNPM] and len(world.api.requests) == 1


@pytest.mark.parametrize("fault", [Failure(429), "hangs"], ids=str)
def test_a_failed_extraction_is_tried_again(world, fault):
    world.env["CLAUDE_CODE_MAX_RETRIES"] = "0"
    settings = {"rules__auto": "propose", "rules__idle_minutes": 0.001}
    world.install(**settings, jobs__deadline_minutes=0.05 if fault == "hangs" else 15)
    world.api.on("<digest>", Held("never") if fault == "hangs" else fault)
    is_second = f"[ $(ls {world.data}/jobs/*.json | wc -l) -gt 1 ]"
    world.script("gate", f"{is_second} && until [ -e go ]; do sleep 0.05; done")
    client = (world.bin / "claude").readlink()
    world.script("claude", f'gate; exec {client} "$@"')
    ended(world)
    eventually(world.jobs)
    world.configure(**settings)
    eventually(lambda: world.jobs()[0]["state"] == "failed")
    world.api.on("<digest>", findings(found(PNPM)))
    (world.project / "go").touch()
    assert [job["state"] for job in world.jobs_over(2)] == ["failed", "done"]
    assert proposals(world) == [PNPM]


def test_attempts_are_bounded_across_restarts_and_what_failed_stays_unread(world):
    world.install(rules__auto="propose", rules__idle_minutes=0.01)
    world.script("claude", "cat >> asked; echo overloaded >&2; exit 1")
    session = ended(world, "the first words")
    world.jobs_over()
    os.kill(world.daemon_pid, signal.SIGKILL)
    eventually(lambda: daemon_client.pid() is None)
    Session(world).start()
    world.jobs_over(3)
    eventually(lambda: not world.json("status")["rules"]["sessions_waiting"])
    assert len(world.jobs()) == 3

    (world.project / "asked").unlink()
    session.prompt("later words")
    session.hook("SessionEnd")
    eventually(lambda: len(world.jobs()) > 3 and world.jobs()[3]["ended"])
    assert "the first words" in (world.project / "asked").read_text()


@pytest.mark.parametrize("regrown", ["short", "long " * 400])
def test_extraction_follows_a_transcript_that_was_cut_back(world, regrown):
    world.install(rules__auto="propose")
    world.api.on("<digest>", findings())
    session = Session(world)
    for number in range(4):
        session.prompt(f"<turn {number}>")
    session.hook("SessionEnd")
    world.jobs_over()
    session.path.write_text("".join(session.path.read_text().splitlines(True)[:2]))
    session.prompt(f"<afterwards> {regrown}")
    session.hook("SessionEnd")
    world.jobs_over(2)
    assert len(world.api.seen("<afterwards>")) == len(world.api.seen("<turn 0>")) == 1


def test_a_typo_in_the_settings_fails_no_job(world):
    settings = {"rules__auto": "propose", "jobs__max_running": 1}
    world.install(**settings)
    world.api.on("Expand this seed", held := Held(EXPANSION))
    world.api.on("<digest>", findings(found(PNPM)))
    first = world.spawn("reflectd", "seed", "expand", world.plant("A seed"), "--auto")
    assert held.reached.wait(60)
    (draft := world.home / "draft.md").write_text("fix the cart")
    world.run("enhance", draft, "--auto", "--no-wait")
    asked = Session(world)
    asked.prompt("no, use pnpm")
    second = world.spawn("reflectd", "rule", "extract", asked.path, "--propose")
    ended(world)
    eventually(lambda: len(world.jobs()) == 4)

    world.write_config("[jobs]\nmax_runing = 1\n")
    held.released.set()
    first.communicate(timeout=60)
    assert b"not stored yet" in second.communicate(timeout=60)[1]
    assert draft.read_text() == "ok" and len(world.api.seen("<digest>")) == 1

    world.configure(**settings)
    assert [job["state"] for job in world.jobs_over(4)] == ["done"] * 4
    assert proposals(world) == [PNPM]


def test_a_secret_that_a_restart_lost_is_told_and_no_mark_passes_for_it(world):
    world.script("claude", answers("Deploy with API_TOKEN=[redacted-1]."))
    (draft := world.home / "draft.md").write_text("deploy with API_TOKEN=swordfish1")
    job = world.json("enhance", draft, "--auto")["id"]
    world.run("daemon", "stop")
    shutil.rmtree((world.data / "run").readlink())
    done = world.exec("reflectd", "job", "show", job, "--original")
    assert done.stdout == "deploy with API_TOKEN=[⚠ secret lost in a restart: type it again]"
    assert "1 secret in the draft did not survive a restart" in done.stderr


def test_an_original_is_exact_in_a_pipe_and_harmless_in_a_terminal(world):
    world.script("claude", answers("Better."))
    (draft := world.home / "draft.md").write_text(text := "before \x1b[2J\x1b[31mafter")
    job = world.json("enhance", draft, "--auto")["id"]
    assert world.run("job", "show", job, "--original") == text
    terminal = Terminal(world, "reflectd", "job", "show", job, "--original")
    assert "before after" in terminal.see("[exit 0]") and "\x1b[31m" not in terminal.capture("-e")
