"""One job's slow work holds up nothing else, and a daemon with nothing to do does nothing."""

import time

import psutil

from reflectd.daemon.ending import Cut
from reflectd.daemon.runner import Runner
from reflectd.jobs import run_job
from reflectd.jobs.record import Job
from reflectd.sessions.context import Context
from reflectd.thinking import enhance
from tests.harness.replies import answers
from tests.harness.session import Session
from tests.harness.world import eventually


def test_a_job_that_is_stuck_in_tmux_holds_up_no_other_job_or_hook(world):
    world.install(rules__auto="propose")
    world.script("claude", answers("Better."))
    stuck = f"touch {world.base}/stuck; until [ -e {world.base}/go ]; do sleep 0.05; done"
    tmux = (world.bin / "tmux").readlink()
    world.script("tmux", f'{stuck}; exec {tmux} "$@"')
    for name in ("slow.md", "quick.md"):
        (world.project / name).write_text("a draft")
    slow = world.spawn("reflectd", "enhance", "slow.md", "--auto")
    eventually((world.base / "stuck").exists)

    world.run("enhance", "quick.md", "--auto", env=world.without("tmux"))
    assert (world.project / "quick.md").read_text() == "Better."
    for _ in range(3):
        Session(world).start()
    assert (world.project / "slow.md").read_text() == "a draft"
    (world.base / "go").touch()
    slow.communicate(timeout=60)
    assert (world.project / "slow.md").read_text() == "Better."


def test_a_waiter_sleeps_and_a_jobs_changes_leave_the_plugin_alone(world):
    world.install()
    skill = world.plugin / "skills/reflect/SKILL.md"
    # Once an edited prompt is in the plugin, the daemon has done what it does at its start.
    (world.config_file.parent / "reflect.md").write_text("Mine.")
    eventually(lambda: "Mine." in skill.read_text())
    world.script("claude", f"touch asked; until [ -e go ]; do sleep 0.05; done; {answers('Ok.')}")
    (world.project / "draft.md").write_text("a draft")
    waiter = world.spawn("reflectd", "enhance", "draft.md", "--auto")
    eventually((world.project / "asked").exists)
    skill.write_text("Not rendered again.")

    def wake_ups():
        return psutil.Process(waiter.pid).num_ctx_switches().voluntary

    def sleeps_for_a_second():
        before = wake_ups()
        time.sleep(1)
        return wake_ups() == before

    eventually(sleeps_for_a_second)
    (world.project / "go").touch()
    waiter.communicate(timeout=60)
    assert waiter.returncode == 0 and skill.read_text() == "Not rendered again."


def test_a_job_that_is_collected_as_it_ends_stays_collected(world):
    job = run_job.new(Context.here(), enhance.KIND, "opus", title="x", draft="x", holds_draft=True)
    runner = Runner(job, lambda: None)
    runner.cut_short(Cut("cancelled", "it was cancelled"))
    runner.run()
    with runner.editing() as ended:
        ended.collected = True
    assert not Job.load(job.files.record).awaits_collection
