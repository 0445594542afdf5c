import json
import os
import shutil
import signal
import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil
import pytest

from reflectd import hook
from reflectd.sessions import following
from reflectd.sessions.record import Session as SessionRecord
from reflectd.store import records
from reflectd.system import files
from tests.harness.seeds import file_of
from tests.harness.session import Session
from tests.harness.world import eventually

# Only where nothing will ever answer, so that a busy machine changes no outcome.
USUAL_DEADLINE = {"REFLECTD_HOOK_SECONDS": None}
SURE = {"dice__sides": 1, "dice__turns_per_die": 3}


def nudged(replies):
    return [number for number, reply in enumerate(replies, 1) if "model" in reply]


def test_a_long_session_is_nudged_again_in_one_line(world):
    world.install(**SURE)
    session, replies = Session(world), []
    for _ in range(7):
        replies.append(session.turn())
        if "model" in replies[-1]:
            session.answer("今日無省")
            assert session.hook("Stop", stop_hook_active=True) == {}
    assert nudged(replies) == [3, 6]
    assert "\n" not in replies[2]["model"]
    assert (session.status["turns"], session.status["nudges"]) == (1, 2)


def test_stops_that_follow_no_human_turn_roll_nothing(world):
    world.install(nudge__policy="every-turn")
    session = Session(world)
    assert "model" in session.turn()
    session.row("user", "<bash-input>ls</bash-input>", rowSource="local")
    session.row("user", "<task-notification>x", origin={"kind": "task-notification"})
    session.row("user", "a subagent's prompt", isSidechain=True)
    assert session.hook("Stop") == {}
    session.skill("reflectd:reflect")
    assert session.hook("Stop") == {}
    assert "model" in session.turn()


def test_a_reflection_that_the_agent_starts_resets_the_count(world):
    world.install()
    session = Session(world)
    session.turn()
    session.prompt()
    session.call("Skill", skill="reflectd:reflect")
    session.hook("Stop")
    assert session.status["turns"] == 0


def test_nudges_for_friction_keep_apart_and_name_their_cause(world):
    world.install(dice__sides=10**9)
    session, replies = Session(world), []
    for _ in range(6):
        session.prompt()
        for _ in range(3):
            session.reject()
        replies.append(session.hook("Stop"))
    assert nudged(replies) == [1, 5]
    heavy = Session(world)
    heavy.prompt()
    for _ in range(140):
        heavy.call()
    assert "heavy work (140 tool calls)" in heavy.hook("Stop")["model"]


def test_a_prompt_that_reaches_the_file_late_is_still_counted(world, monkeypatch):
    session = Session(world)
    session.prompt()
    row = session.path.read_text()
    session.path.write_text(row[:30])
    # The rest of the row arrives during the wait, and so within this one hook.
    record = SessionRecord(id=session.id, cwd=".", seen=records.now(), transcript=str(session.path))
    monkeypatch.setattr(following.time, "sleep", lambda _: session.path.write_text(row))
    monkeypatch.setattr(following, "_FLUSH_SECONDS", 60)
    following.catch_up(record, session.prompt_id)
    assert record.tally.turns == 1


def test_a_prompt_that_misses_its_hook_is_counted_at_the_next(world):
    world.install(nudge__policy="every-turn")
    session = Session(world)
    session.prompt()
    row = session.path.read_text()
    session.path.write_text(row[:30])
    assert session.hook("Stop") == {}
    session.path.write_text(row)
    assert "model" in session.hook("Stop")


@pytest.mark.parametrize("regrown", [1, 150])
def test_the_count_follows_a_transcript_that_is_cut_back(world, regrown):
    world.install(nudge__policy="off")
    session = Session(world)
    for _ in range(300):
        session.prompt(), session.answer()
    session.turn()
    eventually(lambda: session.status and session.status["turns"] == 301)
    session.path.write_text("".join(session.path.read_text().splitlines(True)[:400]))
    for _ in range(regrown):
        session.prompt(), session.answer()
    session.hook("Stop")
    eventually(lambda: session.status["turns"] != 301)
    assert session.status["turns"] == 200 + regrown


def test_turns_from_before_a_nudge_do_not_come_back_with_a_cut(world):
    world.install(**SURE)
    session = Session(world)
    assert nudged([session.turn() for _ in range(5)]) == [3]
    session.path.write_text("".join(session.path.read_text().splitlines(True)[:8]))
    assert nudged([session.turn() for _ in range(2)]) == [2]


def test_a_person_in_a_background_session_is_counted_and_nudged(world):
    world.install(nudge__policy="every-turn")
    env = {"CLAUDE_CODE_SESSION_ATTENDED": "0", "CLAUDE_JOB_DIR": str(world.base)}
    assert "model" in Session(world).turn(env=env | {"CLAUDE_CODE_ENTRYPOINT": "cli"})
    assert Session(world).turn(env=env | {"CLAUDE_CODE_ENTRYPOINT": "sdk-cli"}) == {}


def test_a_fork_does_not_count_the_turns_that_it_copied(world):
    world.install()
    session = Session(world)
    for _ in range(5):
        session.prompt()
    session.hook("SessionStart", source="fork")
    session.turn()
    assert session.status["turns"] == 1


@pytest.mark.parametrize("env", [{"REFLECTD_JOB": "1234"}, {"CLAUDE_CODE_SESSION_ATTENDED": "0"}])
def test_spawned_agents_and_unattended_runs_get_no_count_nudge_or_job(world, env):
    world.install(nudge__policy="every-turn", rules__auto="write")
    session = Session(world)
    assert session.turn(env=env) == {}
    session.hook("SessionEnd", env=env)
    assert session.status is None
    assert world.jobs() == [] and world.api.requests == []


def test_a_subagents_entry_is_closed_with_no_reply(world):
    world.install()
    session = Session(world)
    told = session.hook("SubagentStart", agent_id="a1", agent_type="Explore")["model"]
    assert len(told.splitlines()) == 3
    assert session.hook("SubagentStop", agent_id="a1", agent_type="Explore") == {}
    assert session.hook("SubagentStop", agent_id="compaction", agent_type="") == {}
    session.turn()
    subagents = json.loads((world.data / f"sessions/{session.id}.json").read_text())["subagents"]
    assert list(subagents) == ["a1"] and subagents["a1"]["ended"]


def test_a_change_of_config_or_prompt_is_picked_up_at_once(world):
    world.install()
    session = Session(world)
    assert session.turn() == {}
    world.run("config", "set", "nudge.policy", "every-turn")
    world.config_file.with_name("nudge.md").write_text("Think!\n")
    world.config_file.with_name("reflect.md").write_text("My own skill.")
    assert session.turn() == {"model": "Think!"}
    eventually(lambda: (world.plugin / "skills/reflect/SKILL.md").read_text() == "My own skill.\n")


def test_a_broken_config_pauses_the_hooks_and_says_so(world):
    world.install(nudge__policy="every-turn")
    world.write_config('[nudge]\npolicy = "off",\n')
    session = Session(world)
    assert "config.toml is not valid TOML" in session.start()["user"]
    assert session.turn() == {}


def test_counts_go_on_from_disk_after_kill_9_and_twenty_hooks_start_one_daemon(world):
    world.install()
    sessions = [Session(world) for _ in range(20)]
    sessions[0].turn()
    assert sessions[0].status["turns"] == 1
    os.kill(killed := world.daemon_pid, signal.SIGKILL)
    eventually(
        lambda: killed not in world.processes() and not files.is_locked(world.data / "daemon.lock")
    )
    with ThreadPoolExecutor(20) as pool:
        list(pool.map(Session.turn, sessions))
    expected = [1] * 19 + [2]
    eventually(lambda: sorted(s["turns"] for s in world.json("status")["sessions"]) == expected)
    daemons = lambda: [pid for pid, line in world.processes().items() if "daemon run" in line]  # noqa: E731
    eventually(lambda: daemons() == [world.daemon_pid])
    assert world.log.count("started, pid") == 2


def test_a_daemon_that_has_lost_its_socket_is_replaced(world):
    world.install()
    lost = world.daemon_pid
    shutil.rmtree((world.data / "run").readlink())
    assert world.json("daemon", "start")["pid"] != lost
    assert lost not in world.processes()


def assert_harmless(world, payload, **options):
    done = world.exec(*world.hook_command, stdin=payload, **options)
    assert (done.stdout, done.stderr) == ("", "")


def run_out_of_time(world, payload):
    """The hook's alarm rings once it has sent its request, however long that takes."""
    (file := world.base / "payload").write_text(payload)
    with file.open() as stdin:
        child = world.spawn(*world.hook_command, stdin=stdin)
    process = psutil.Process(child.pid)
    eventually(lambda: process.net_connections("unix") and process.status() == "sleeping")
    child.send_signal(signal.SIGALRM)
    assert child.communicate() == (b"", b"") and child.returncode == 0


def test_a_bad_payload_is_harmless(world):
    world.install(nudge__policy="every-turn")
    session = Session(world)
    session.prompt()
    huge = session.payload("Stop", last_assistant_message="x" * 20_000_000)
    escape = session.payload("Stop", session_id="../../escaped")
    for payload in (b"", b"not json", b"\xff\x00", b"[]", b"[" * 100_000, huge, escape):
        assert_harmless(world, payload)
    eventually(lambda: "the limit is 8,388,608" in world.log)
    assert not list(world.home.rglob("escaped*"))
    (world.data / "hook-failed").unlink()
    assert "model" in session.hook("Stop", last_assistant_message="\ud83d is half a pair.\n\nDone.")


def test_a_stopped_daemon_is_harmless_shown_and_costs_no_nudge(world):
    world.install(**SURE)
    session, pid = Session(world), world.daemon_pid
    session.turn(), session.turn(), session.prompt()
    os.kill(pid, signal.SIGSTOP)
    run_out_of_time(world, session.payload("Stop"))
    problems = " ".join(world.json("status")["problems"])
    assert "does not answer" in problems and "a hook could not reach the daemon" in problems
    assert "reflectd daemon stop" in world.run("doctor", status=1, env=USUAL_DEADLINE)
    os.kill(pid, signal.SIGCONT)
    (world.data / "hook-failed").unlink(missing_ok=True)
    eventually(lambda: session.status["turns"] == 3)
    assert "model" in session.turn()


@pytest.mark.parametrize(
    "rubbish", [b"", b"\xff\xfe", b'{"decision":"block"}', b"reflectd/1 1 99\n{"]
)
def test_a_daemon_that_answers_rubbish_is_harmless(world, rubbish):
    world.install()
    world.run("daemon", "stop")
    with socket.socket(socket.AF_UNIX) as listener:
        listener.bind(str((world.data / "run").readlink() / "daemon.sock"))
        listener.listen()

        def answer():
            with listener.accept()[0] as peer:
                peer.recv(65536)
                peer.sendall(rubbish)

        threading.Thread(target=answer, daemon=True).start()
        assert_harmless(world, Session(world).payload("Stop"))


def test_a_socket_in_a_folder_that_others_can_reach_gets_no_environment(world):
    world.install()
    world.run("daemon", "stop")
    folder = (world.data / "run").readlink()
    folder.chmod(0o777)
    with socket.socket(socket.AF_UNIX) as listener:
        listener.bind(str(folder / "daemon.sock"))
        listener.listen()
        listener.setblocking(False)
        Session(world).turn()
        with pytest.raises(BlockingIOError):
            listener.accept()
    assert (world.data / "run").readlink() != folder


def test_only_the_owner_can_reach_the_socket_and_the_data(world):
    world.install()
    Session(world).turn()
    world.plant("A seed")
    runtime = (world.data / "run").readlink()
    paths = [world.data, *world.data.rglob("*"), runtime, *runtime.iterdir()]
    assert [path for path in paths if path.exists() and path.stat().st_mode & 0o077] == []


def test_status_and_statusline_show_turns_dice_and_odds(world):
    world.install(dice__turns_per_die=1, dice__sides=10**6)
    session = Session(world)
    session.turn()
    world.plant("A seed")
    assert session.status["odds"] == pytest.approx(2e-6)
    assert "2d1000000" in world.run("status")
    assert world.run("statusline", stdin=session.payload("")) == "🎲 2d1000000 0%  🌱 1\n"
    assert "🌱 1" in world.run("statusline", stdin="not json")
    session.hook("SessionEnd")
    assert session.status is None


def test_a_corrupt_seed_or_notice_stops_no_note_and_no_nudge(world):
    world.install(nudge__policy="every-turn")
    for number in range(10):
        world.plant(f"Fact {number}", "--kind", "learning")
    anchored = world.plant("Anchored", "--file", "src/cart.py")
    path = file_of(world, anchored)
    path.write_text(json.dumps(json.loads(path.read_text()) | {"lens": "no such lens"}))
    (path.parents[1] / "notices.json").write_text("{")
    session = Session(world)
    assert "Fact 9" in session.start()["model"]
    session.call("Edit", file_path=str(world.project / "src/cart.py"))
    assert "Then reflect" in session.turn()["model"]
    assert len(world.json("status")["problems"]) == 2


@pytest.mark.parametrize("fault", ["fill", "make_read_only"])
def test_where_nothing_can_be_saved_the_dice_go_on_and_the_user_hears_once(world, disk, fault):
    world.install(**SURE)
    session = Session(world)
    session.turn()
    eventually(lambda: session.status)
    getattr(disk, fault)()
    replies = [session.turn() for _ in range(6)]
    assert nudged(replies) == [2, 5]
    assert ["nothing is saved" in reply.get("user", "") for reply in replies] == [True] + [
        False
    ] * 5
    disk.mend()
    assert session.turn() == {}
    eventually(lambda: (session.status["turns"], session.status["nudges"]) == (2, 2))


def test_a_long_thought_is_kept_whole_and_an_empty_one_is_explained(world):
    world.install()
    session, thought = Session(world), "word " * 60 + "\nand a second line"

    def typed(arguments):
        payload = session.payload(
            "UserPromptExpansion", command_name="reflectd:seed", command_args=arguments
        )
        return json.loads(world.exec(*world.hook_command, stdin=payload).stdout)

    assert "type the thought" in typed(" ")["reason"]
    assert "over the limit" in typed("x" * 200_000)["reason"]
    assert typed(thought)["decision"] == "block"
    assert [seed["rationale"] for seed in world.seeds()] == [thought]


def test_a_fact_that_each_compaction_words_anew_is_stored_once(world):
    world.install()
    session = Session(world)
    world.plant("Prices are stored in cents, never as floats", "--kind", "learning")
    for facts in (
        ["The tests hang unless BROKER_URL=memory:// is set.", "The web app listens on port 80."],
        ["Tests will hang if BROKER_URL=memory:// is not set.", "The web app listens on port 443."],
        ["Prices are stored in cents and never as floats here"],
    ):
        bullets = "".join(f"- {fact}\n" for fact in facts)
        session.hook("PostCompact", compact_summary=f"<learnings>\n{bullets}</learnings>")
    assert sorted(seed["title"] for seed in world.seeds()) == [
        "Prices are stored in cents and never as floats here",
        "Prices are stored in cents, never as floats",
        "Tests will hang if BROKER_URL=memory:// is not set.",
        "The web app listens on port 443.",
        "The web app listens on port 80.",
    ]


def test_a_compaction_loses_no_other_fact_and_repeats_no_rule(world):
    world.install()
    world.run("rule", "add", rule := "Install packages with pnpm, because the lockfile is pnpm's.")
    facts = [
        "The staging database must be migrated before the integration tests run",
        "The production database must be backed up before the integration tests run",
        "The production database must be backed up before the acceptance tests run",
    ]
    for fact in (*facts, rule):
        Session(world).hook("PostCompact", compact_summary=f"<learnings>\n- {fact}\n</learnings>")
    kept = " ".join(seed["title"] + seed["rationale"] for seed in world.seeds())
    assert all(fact in kept for fact in facts) and "pnpm" not in kept


def test_a_sessions_start_waits_for_a_daemon_that_is_slow_to_start(world):
    world.install()
    world.run("daemon", "stop")
    world.run("rule", "add", "Use my staging database for tests.", "--scope", "private")
    os.utime(world.data / "spool", (0, 0))  # a turn's end waits too, if that has just changed
    # A copy whose longer wait outlasts a busy machine. scripts/bench times the real one.
    program, *arguments = world.hook_command
    wait = f"COLD_START_SECONDS = {hook.COLD_START_SECONDS}"
    world.script("patient-hook", "")
    patient = world.bin / "patient-hook"
    patient.write_text(Path(program).read_text().replace(wait, "COLD_START_SECONDS = 200"))
    session = Session(world)
    (payload := world.base / "payload").write_text(session.payload("SessionStart"))
    with files.lock(world.data / "start.lock"), payload.open() as stdin:  # as another hook would
        usual = {"REFLECTD_HOOK_SECONDS": str(hook.DEADLINE_SECONDS)}
        starting = world.spawn(patient, *arguments, stdin=stdin, env=usual)
        for _ in range(2):
            world.exec(patient, *arguments, stdin=session.payload("Stop"), env=USUAL_DEADLINE)
        assert starting.poll() is None
    assert b"staging database" in starting.communicate()[0]
