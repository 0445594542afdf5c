import json
import os
import signal
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

import psutil
import pytest

from reflectd.hosts.claude.agent_transcripts import AgentTranscripts
from reflectd.jobs import offers, run_job
from reflectd.jobs.record import Job
from reflectd.sessions.context import Context
from reflectd.text import named_paths
from reflectd.thinking import expand
from reflectd.thinking.expand import conclusion
from tests.harness.api import Failure
from tests.harness.replies import EXPANSION, Held, answers
from tests.harness.session import Session
from tests.harness.world import KEY, eventually

DETACHED = "perl -MPOSIX -e 'setsid; exec @ARGV'"
HANGS = f"{DETACHED} sleep 601 & sleep 602 & exec sleep 603"


@pytest.fixture
def draft(world):
    path = world.home / "draft.md"
    path.write_text("fix the cart")
    return path


def start(world, draft, **options):
    return world.run("enhance", draft, "--auto", "--no-wait", **options).strip()


def running(world, text):
    return [pid for pid, line in world.processes().items() if line.startswith(text)]


def test_an_enhancement_keeps_images_secrets_and_the_context_block(world, draft):
    context = "# The last answer\n# ─── Write your reply below this line ───\n\n"
    original = "deploy [Image #3] with TOKEN=swordfish1\r\n"
    draft.write_bytes((context + original).encode())
    world.api.on("Enhance", "Deploy with TOKEN=[redacted-1] from `ops/deploy.sh`.")
    job = world.json("enhance", draft, "--auto")
    rewrite = "Deploy with TOKEN=swordfish1 from `ops/deploy.sh`.\n\n[Image #3]"
    assert draft.read_text() == context + rewrite
    assert job["warning"] == "⚠ not found in the project: ops/deploy.sh"
    assert not world.api.seen("swordfish1") and not world.api.seen("The last answer")
    assert "swordfish1" not in world.stored() and KEY not in world.stored()
    assert world.run("job", "show", job["id"], "--original") == original


def test_ten_background_jobs_stay_out_of_the_resume_list(world, draft):
    for _ in range(10):
        start(world, draft)
    assert [job["state"] for job in world.jobs_over(10)] == ["done"] * 10
    assert list(world.home.glob(".claude/projects/**/*.jsonl")) == []


def test_a_session_that_the_user_resumes_in_an_agents_window_stays_where_it_is(world):
    kept, cleared = AgentTranscripts(), Session(world)
    resumed = Session(world, start=datetime.now(UTC) - timedelta(minutes=1))
    (world.home / ".claude/sessions").mkdir()
    for session in (cleared, resumed):
        session.prompt()
        (world.home / ".claude/sessions/7.json").write_text(f'{{"sessionId": "{session.id}"}}')
        kept.follow(7)
    assert [path.stem for path in kept.set_aside()] == [cleared.id]
    assert resumed.path.exists() and not cleared.path.exists()


def test_status_shows_what_the_users_own_jobs_cost_apart_from_the_cap(world, draft):
    costs = [world.json("enhance", draft, "--auto")["cost_usd"] for _ in range(2)]
    spend = world.json("status")["spend"]
    assert (spend["asked_usd"], spend["today_usd"]) == (pytest.approx(sum(costs)), 0)
    assert "$0.01 spent by jobs you started; $0.00 of $1.00" in world.run("status")


def test_a_late_result_does_not_erase_what_was_typed_meanwhile(world, draft):
    world.api.on("Enhance", held := Held("Enhanced."))
    start(world, draft)
    draft.write_text("a new thought")
    held.released.set()
    world.jobs_over()
    assert draft.read_text() == "a new thought\n\nEnhanced."


def test_the_enhancer_is_given_learnings_and_accepted_improvements(world, draft):
    world.plant("The cache ignores currency", "--kind", "learning")
    world.run("task", "start", "Add tax")
    world.run("task", "postmortem")
    world.run("task", "improve", "Ask for a migration with each schema change.", "--as", "rule")
    world.run("enhance", draft, "--auto")
    assert "- The cache ignores currency" in world.api.requests[0].text
    assert "- Ask for a migration" in world.api.requests[0].text


@pytest.mark.parametrize(("depth", "told"), [(0, []), (2, [3, 4]), (20, [0, 1, 2, 3, 4])])
def test_the_agent_gets_the_chosen_depth_of_turns(world, depth, told):
    session = Session(world)
    for number in range(5):
        session.prompt(f"<turn {number}>")
    seed = world.plant("A seed", env=session.env)
    world.configure(agents__context=depth, agents__model="haiku")
    world.run("seed", "expand", seed, "--auto", "--into", "notes.md")
    assert [n for n in range(5) if world.api.seen(f"<turn {n}>")] == told
    assert "haiku" in world.api.requests[0].body["model"]
    landed = (world.project / "notes.md").read_text()
    assert landed.startswith("ok\n\n") and seed in landed
    assert world.json("seed", "show", seed)["expansions"][0]["result"] == "ok"


@pytest.mark.parametrize(
    ("reply", "env", "cause"),
    [
        (Failure(429, "slow down"), {}, "429"),
        (" ", {}, "returned nothing"),
        ("never", {"ANTHROPIC_API_KEY": None}, "Not logged in"),
    ],
)
def test_a_failure_keeps_the_draft_and_is_told_once(world, draft, reply, env, cause):
    world.install()
    world.api.on("", reply)
    start(world, draft, env=env)
    [job] = world.jobs_over()
    assert job["state"] == "failed" and cause in job["error"]
    assert draft.read_text() == "fix the cart" and len(world.api.requests) <= 3
    assert cause in world.json("status")["problems"][0]
    assert cause in Session(world).start()["user"]
    assert "user" not in Session(world).start()


def test_an_empty_or_huge_draft_and_a_missing_client_are_refused(world, draft):
    assert "claude.com" in world.refusal("enhance", draft, "--auto", env=world.without("claude"))
    assert "tmux is missing" in world.refusal("enhance", draft, env=world.without("tmux"))
    for text, cause in ((" \n", "no draft"), ("x" * 100_001, "over the limit")):
        draft.write_text(text)
        assert cause in world.refusal("enhance", draft, "--auto")
        assert draft.read_text() == text


def test_without_tmux_an_auto_job_still_runs(world, draft):
    world.run("enhance", draft, "--auto", env=world.without("tmux"))
    assert draft.read_text() == "ok"


@pytest.mark.cold_daemon
def test_a_job_uses_its_callers_key_and_user_never_the_daemons(world, draft):
    pid = world.json("daemon", "start", env={"ANTHROPIC_API_KEY": "other-key", "USER": "bob"})[
        "pid"
    ]
    seen = []

    def look(_):
        [client] = running(world, str(world.bin / "claude"))
        seen.extend(psutil.Process(each).environ() for each in (client, pid))
        return "ok"

    world.api.on("Enhance", look)
    world.run("enhance", draft, "--auto")
    assert world.api.requests[0].headers["x-api-key"] == KEY
    assert seen[0]["USER"] == "ada" and "other-key" not in str(seen)


@pytest.mark.parametrize("how", ["deadline", "cancel", "closed window", "killed"])
def test_a_hung_and_forking_agent_leaves_no_process_or_window(world, draft, how):
    world.script("claude", f"trap '' TERM HUP; {HANGS}" if how == "cancel" else HANGS)
    world.configure(jobs__deadline_minutes=0.1 if how == "deadline" else 15)
    job = start(world, draft)
    # On a busy machine the deadline can pass before all three were seen.
    eventually(lambda: len(running(world, "sleep 60")) == 3 or world.jobs()[0]["ended"])
    [record] = world.jobs()
    if how == "cancel":
        world.run("job", "cancel", job[:4])
    elif how == "closed window":
        world.exec("tmux", "-S", record["window"]["socket"], "kill-server")
    elif how == "killed":
        os.kill(record["pid"], signal.SIGKILL)
    eventually(lambda: world.json("job", "list")[0]["ended"])
    [ended] = world.jobs()
    assert ended["state"] == ("cancelled" if how == "cancel" else "failed")
    assert how.split()[-1] in ended["error"]
    eventually(lambda: list(world.processes()) == [world.daemon_pid], world.processes)
    assert draft.read_text() == "fix the cart"


def test_a_detached_child_ends_though_its_environment_hides_the_jobs_mark(world, draft):
    """As on macOS, which keeps the environment of its own programs to itself."""
    world.script("claude", f"env -u REFLECTD_JOB {DETACHED} sleep 601 & exec sleep 602")
    job = start(world, draft)
    eventually(lambda: {"sleep 601 ", "sleep 602 "} <= set(world.processes().values()))
    world.run("job", "cancel", job)
    eventually(lambda: not running(world, "sleep 60"), world.processes)


def test_uninstall_cancels_jobs_and_nothing_starts_the_daemon_again(world, draft):
    world.install(jobs__max_running=1)
    world.script("claude", HANGS)
    waiting = world.spawn("reflectd", "enhance", draft, "--auto")
    eventually(lambda: running(world, "sleep 603"))
    queued = start(world, draft)
    done = world.exec("reflectd", "uninstall", "--yes")
    assert f"cancels job {queued}" in done.stderr and "Restart any open" in done.stdout
    assert b"it was cancelled" in waiting.communicate(timeout=60)[1]
    assert [job["state"] for job in world.jobs()] == ["cancelled"] * 2
    eventually(lambda: not world.processes(), world.processes)


def test_jobs_go_on_when_the_daemon_dies_and_a_queued_one_waits_for_a_hook(world, draft):
    world.install(jobs__max_running=1)
    world.api.on("Enhance", held := Held("Enhanced."))
    second = world.home / "second.md"
    second.write_text("another")
    start(world, draft), start(world, second)
    assert held.reached.wait(60)
    assert [job["state"] for job in world.jobs()] == ["running", "queued"]
    os.kill(world.daemon_pid, signal.SIGKILL)
    held.released.set()
    eventually(lambda: draft.read_text() == "Enhanced.")
    Session(world, cwd=world.repository("other")).start()
    assert [job["state"] for job in world.json("job", "list")] == ["queued", "done"]
    Session(world).start(env={"ANTHROPIC_API_KEY": "the-hooks-key"})
    eventually(lambda: second.read_text() == "Enhanced.")
    assert world.api.requests[-1].headers["x-api-key"] == "the-hooks-key"


def test_a_record_without_its_defaults_is_offered_and_a_newer_one_is_named(world):
    job = run_job.new(Context.here(), expand.KIND, "opus", title="A seed", state="done")
    job.store()
    stored = json.loads(job.files.record.read_text())
    defaults = {name: field.default for name, field in Job.model_fields.items()}
    lean = {
        key: value for key, value in stored.items() if key == "format" or value != defaults[key]
    }
    job.files.record.write_text(json.dumps(lean))
    assert [offer.kind for offer in offers.for_caller(job.project, offers.Caller())] == ["result"]

    job.files.record.write_text(json.dumps(stored | {"format": 99}))
    listed = world.exec("reflectd", "job", "list")
    assert f"{job.id}.json is from a newer reflectd" in listed.stderr and listed.stdout == ""


def test_twenty_expansions_of_one_seed_are_all_kept(world):
    world.script("claude", answers("Done."))
    seed = world.plant("A seed")
    with ThreadPoolExecutor(20) as pool:
        list(pool.map(lambda _: world.run("seed", "expand", seed, "--auto"), range(20)))
    assert len(world.seeds()[0]["expansions"]) == 20


@pytest.mark.parametrize(
    ("result", "expected"),
    [
        (EXPANSION + "\n\n## Next step\nDo it.", "Use a Money type."),
        ("## CONCLUSION:\r\nYes.\r\n### Why\r\nBecause.", "Yes.\r\n### Why\r\nBecause."),
        ("```\n## Conclusion\nquoted\n```\n\nThe last word.", "The last word."),
    ],
)
def test_the_conclusion_is_its_section_or_the_last_paragraph(result, expected):
    assert conclusion(result) == expected


@pytest.mark.parametrize(
    ("text", "missing"),
    [
        ("See `src/cart.py:12`, cart.py, ./src/cart.py and `src/`.", []),
        (
            "Edit src/tax.py. Then [x](lib/a.rs), **b.toml** and `src/tax`",
            ["src/tax.py", "lib/a.rs", "b.toml", "src/tax"],
        ),
        ("Add `src/tax.py` (new), create `a.md`, a new file b.md; run `src/tax.py`.", []),
        ("The new logic goes wrong in `src/tax.py`.", ["src/tax.py"]),
        ("Node.js, and/or, 1/2, https://x.test/a.py, `src/*.py`, res.json(), `/reflectd:plan`", []),
    ],
)
def test_paths_that_do_not_exist_are_flagged_unless_new(world, text, missing):
    assert named_paths.missing(text, world.project) == missing
