import json
import os
import signal
import time

import pytest

from reflectd.hosts.claude import transcripts
from reflectd.system import processes
from tests.harness.api import Failure, bash, tool
from tests.harness.replies import EXPANSION, Held, write_result
from tests.harness.terminal import Claude, Terminal
from tests.harness.world import eventually

TITLE = "Totals ignore currency"


def open_with_draft(world, **options):
    claude = Claude(world, **options)
    claude.draft("fix the cart")
    claude.menu()
    return claude


@pytest.mark.parametrize(
    ("mode", "in_tmux"), [("auto", False), ("interactive", True), ("interactive", False)]
)
def test_without_the_mod_the_menu_waits_and_lands_an_enhancement_and_an_expansion(
    world, mode, in_tmux
):
    world.install(agents__mode=mode)
    seed = world.plant(TITLE, "--file", "src/cart.py:1-2", rationale="Euros meet dollars.")
    world.break_the_mod()
    claude = open_with_draft(world, in_tmux=in_tmux)

    def run(row, cue, result):
        if mode == "auto":
            world.api.on(cue, tool("Read", file_path=str(world.project / "src/cart.py")), result)
        else:
            world.api.on(cue, "Shall I send it back?")
            world.api.on("yes please", write_result(result))
        claude.choose(row)
        if mode == "interactive":
            claude.see("Shall I send it back?")
            claude.submit("yes please")

    run("Enhance", "Enhance this draft", "Make total() honour currency.")
    assert claude.see_in_box("honour currency") == "Make total() honour currency."
    claude.menu()
    run("Totals", "Expand this seed", EXPANSION)
    assert claude.see_in_box("Money type").startswith("Make total() honour currency. ## Analysis")

    assert "Euros meet dollars." in world.api.seen("Expand this seed")[0].text
    [expansion] = world.json("seed", "show", seed)["expansions"]
    assert (expansion["conclusion"], expansion["result"]) == ("Use a Money type.", EXPANSION)
    assert all(job["cost_usd"] > 0 for job in world.json("job", "list"))
    eventually(lambda: not any("job run" in line for line in world.processes().values()))
    if in_tmux:
        assert "reflectd-" not in claude.users_tmux("list-windows")
    assert [session["turns"] for session in world.json("status")["sessions"]] == [0]
    assert world.git("status", "--porcelain") == ""


def test_without_the_mod_a_background_result_waits_for_the_session_that_asked(world):
    world.install(agents__mode="interactive")
    world.plant(TITLE)
    held = Held(EXPANSION)
    world.api.on(
        "Expand this seed", tool("Read", file_path=str(world.project / "src/cart.py")), held
    )
    world.break_the_mod()
    claude, neighbour = open_with_draft(world, in_tmux=True), Claude(world)
    claude.choose("Totals", "C-o")
    assert "Expanding: Totals" in claude.see("Read src/cart.py")
    claude.press("b")
    assert claude.see_in_box("fix the cart") == "fix the cart"

    held.released.set()
    claude.see("the expansion is ready: press Ctrl-G")
    [job] = world.jobs_over()
    given = json.dumps({"session_id": job["session"], "cwd": job["cwd"]})
    assert "📬 1 ready" in world.run("statusline", stdin=given)
    assert "Result ready" not in neighbour.menu()
    assert f"  📬 Result ready: {TITLE}" in claude.menu()
    claude.press("C-r")
    assert claude.see_in_box("Money type").startswith("fix the cart ## Analysis")
    assert "Result ready" not in claude.menu()


def test_the_users_own_words_can_be_had_back_after_two_enhancements(world):
    world.install(agents__mode="auto")
    claude = open_with_draft(world)
    for rewrite in ("Something else entirely.", "Another thing again."):
        world.api.on("Enhance this draft", rewrite)
        claude.choose("Enhance")
        claude.see_in_box(rewrite)
        screen = claude.menu()
    assert "Restore the original: Something else" in screen
    claude.choose("original: fix the cart")
    assert claude.see_in_box("fix the cart") == "fix the cart"


def test_an_agent_outlives_ctrl_z_and_clear_and_is_not_the_session_to_continue(world):
    world.install()
    world.api.on("Enhance this draft", "Shall I send it back?")
    world.api.on("yes please", write_result("A better prompt."))
    claude = Claude(world, in_tmux=True)
    claude.say("my own conversation")
    own = list(world.home.glob(".claude/projects/*shop/*.jsonl"))
    claude.draft("fix the cart")
    claude.menu()
    claude.choose("Enhance")
    claude.see("Shall I send it back?")
    claude.press("C-z")
    time.sleep(0.5)  # keys are lost while it is suspended, so the next is repeated
    claude.until(lambda: claude.press("x") or time.sleep(0.5) or "x" in claude.box, "it to resume")
    claude.press("C-u")
    claude.until(lambda: "x" not in claude.box, "an empty box")
    claude.submit("/clear")
    claude.until(lambda: "Shall I send it back?" not in claude.screen, "an empty conversation")
    claude.submit("yes please")
    assert claude.see_in_box("better") == "A better prompt."

    [job] = world.jobs_over()
    kept = list(world.home.glob(".claude/projects/reflectd-agents/*.jsonl"))
    assert list(world.home.glob(".claude/projects/*shop/*.jsonl")) == own and len(kept) == 2
    assert job["cost_usd"] == pytest.approx(sum(map(transcripts.cost, kept)))
    assert all(str(path) in world.run("job", "show", job["id"]) for path in kept)


@pytest.mark.parametrize(
    ("has_mod", "reply", "row", "text"),
    [
        (False, "Better.", "Result ready", "Better."),
        (False, Failure(400, "no"), "Restore the", "fix the cart"),
        (True, Failure(400, "no"), "Your draft, not", "fix the cart"),
    ],
)
def test_closing_the_terminal_during_an_enhancement_loses_no_text(world, has_mod, reply, row, text):
    world.install(agents__mode="auto")
    world.api.on("Enhance this draft", held := Held(reply))
    if not has_mod:
        world.break_the_mod()
    claude = open_with_draft(world)
    claude.choose("Enhance")
    claude.see("Enhancing")
    assert held.reached.wait(60)
    [job] = world.jobs()
    menus = [pid for pid, line in world.processes().items() if "-m reflectd menu" in line]
    for pid in (job["client_pid"], *menus):
        os.kill(pid, signal.SIGKILL)
    eventually(lambda: not processes.is_running(job["client_pid"]))
    held.released.set()
    world.jobs_over()
    claude = Claude(world)
    claude.menu()
    claude.choose(row)
    assert claude.see_in_box(text) == text


@pytest.mark.parametrize("mode", ["auto", "interactive"])
def test_a_read_only_agent_cannot_write_though_the_users_settings_allow_it(world, mode):
    (world.project / ".env").write_text("the-denied-file")
    generous = {
        "allow": ["Write", "Edit", "Bash"],
        "deny": ["Read(./.env)"],
        "defaultMode": "acceptEdits",
    }
    world.settings_file.write_text(json.dumps({"permissions": generous}))
    (world.project / "CLAUDE.md").write_text("The project's own conventions.")
    world.install()
    world.api.on(
        "Expand this seed",
        tool("Write", file_path=str(world.project / "written"), content="x"),
        bash("touch touched"),
        tool("Read", file_path=str(world.project / ".env")),
        EXPANSION if mode == "auto" else write_result(EXPANSION),
    )
    assert "Money type" in world.run("seed", "expand", world.plant(TITLE), f"--{mode}")
    assert not (world.project / "written").exists() and not (world.project / "touched").exists()
    assert not world.api.seen("the-denied-file")
    assert world.api.seen("The project's own conventions.")


def test_with_ask_the_agent_makes_the_change_once_the_user_allows_it(world):
    world.install(agents__permissions="ask")
    change = tool("Write", file_path=str(world.project / "money.py"), content="x")
    world.api.on("Expand this seed", change, write_result(EXPANSION))
    terminal = Terminal(world, "reflectd", "seed", "expand", world.plant(TITLE))
    terminal.see("Do you want to create money.py?")
    assert not (world.project / "money.py").exists()
    terminal.answer("Do you want to create money.py?")
    assert "Use a Money type." in terminal.see("[exit 0]")
    assert (world.project / "money.py").exists()


def test_a_job_logs_in_through_the_users_settings_with_no_secret_on_a_command_line(world):
    login = {"apiKeyHelper": "echo helper-key-123", "env": {"ANTHROPIC_BASE_URL": world.api.url}}
    world.settings_file.write_text(json.dumps(login))
    command_lines = []
    world.api.on("Expand", lambda _: command_lines.extend(world.processes().values()) or EXPANSION)
    bare = {"ANTHROPIC_API_KEY": None, "ANTHROPIC_BASE_URL": None}
    world.run("seed", "expand", world.plant(TITLE), "--auto", env=bare)
    assert world.api.requests[0].headers["x-api-key"] == "helper-key-123"
    assert "--model" in " ".join(command_lines)
    assert "helper-key-123" not in " ".join(command_lines) + world.stored()


def test_a_draft_comes_back_by_itself_from_an_agent_that_is_left_killed_or_cancelled(world):
    world.install()
    world.api.on("Enhance this draft", "Shall I send it back?")
    claude = Claude(world, in_tmux=True)
    claude.draft("fix the cart")

    def cancel():
        claude.users_tmux("select-window", "-t", ":0")
        claude.see_status("⏳")
        claude.menu()
        claude.choose("Running", "C-d")
        claude.see("Your draft is back")
        claude.press("Escape")

    for way_out in (lambda: claude.submit("/exit"), lambda: claude.users_tmux("kill-pane"), cancel):
        claude.menu()
        claude.choose("Enhance")
        claude.see("Shall I send it back?")
        way_out()
        assert claude.see_in_box("fix the cart") == "fix the cart"
        claude.until(lambda: not claude.status, "no line")


def test_every_way_out_of_a_waiting_menu_keeps_the_draft_and_the_client(world):
    world.install()
    world.api.on("Enhance this draft", "Shall I send it back?")
    world.break_the_mod()
    claude = Claude(world, in_tmux=True)
    claude.draft("fix the cart")

    def reach_the_agent():
        claude.choose("Enhance")
        claude.see("Shall I send it back?")

    def leave_early():
        reach_the_agent()
        claude.submit("/exit")

    def kill_the_window():
        reach_the_agent()
        claude.users_tmux("kill-window")
        claude.see("its window was closed")
        claude.press("Escape")

    def interrupt_the_progress():
        world.api.on("Enhance this draft", Held("never"))
        claude.choose("Enhance", "C-o")
        claude.see("Asking opus")
        claude.press("C-c")

    def fail():
        world.api.on("Enhance this draft", Failure(400, "credit balance is too low"))
        claude.choose("Enhance", "C-o")
        assert "too low" in claude.see("The enhancement failed")
        claude.press("Escape")

    def crash():
        [menu] = [pid for pid, line in world.processes().items() if "-m reflectd menu" in line]
        os.kill(menu, signal.SIGKILL)
        eventually(lambda: not any(line.startswith("fzf") for line in world.processes().values()))

    keys = [lambda key=key: claude.press(key) for key in ("Escape", "C-c")]
    for way_out in [*keys, leave_early, kill_the_window, interrupt_the_progress, fail, crash]:
        claude.menu()
        way_out()
        assert claude.see_in_box("fix the cart") == "fix the cart"
    assert [job["state"] for job in world.jobs_over(4)] == ["cancelled", "failed"] * 2
    claude.say(" and still alive")


def test_stepping_out_of_a_private_window_and_back_survives_a_dead_daemon(world):
    world.install()
    world.api.on("Enhance this draft", "Shall I send it back?")
    world.api.on("yes please", write_result("A better prompt."))
    claude = open_with_draft(world)
    claude.choose("Enhance")
    assert "ctrl-q steps out" in claude.see("Shall I send it back?")
    claude.press("C-q")
    claude.see("enter go to the agent")
    claude.press("Enter")
    claude.see("Shall I send it back?")
    os.kill(world.daemon_pid, signal.SIGKILL)
    claude.submit("yes please")
    assert claude.see_in_box("better") == "A better prompt."


def test_ctrl_g_enter_opens_the_users_own_editor_where_ctrl_c_is_harmless(world):
    world.script("my editor", 'echo "editing with $1"; read -r _; printf " and more" >> "$2"')
    world.settings_file.write_text(json.dumps({"env": {"VISUAL": "'my editor' --flag"}}))
    world.install()
    claude = open_with_draft(world)
    claude.press("Enter")
    claude.see("editing with --flag")
    claude.press("C-c", "C-c", "Enter")
    assert claude.see_in_box("more") == "fix the cart and more"


@pytest.mark.parametrize("mode", ["auto", "interactive"])
def test_a_fork_holds_the_turns_before_the_seed_and_none_after(world, mode):
    world.install(agents__context="fork")
    claude = Claude(world)
    claude.say("the turn before", tool("Read", file_path=str(world.project / "src/cart.py")))
    claude.say("plant it", bash(f"reflectd seed add --title '{TITLE}'"))
    claude.say("the turn after")
    claude.menu()
    claude.type("Totals")
    claude.see("1,000")
    [seed] = world.seeds()
    [transcript] = world.home.glob(".claude/projects/*/*.jsonl")

    world.api.on("Expand this seed", EXPANSION if mode == "auto" else write_result(EXPANSION))
    done = world.exec("reflectd", "seed", "expand", seed["id"], f"--{mode}")
    assert "1,000 tokens or more" in done.stderr and "Money type" in done.stdout
    told = world.api.seen("Expand this seed")[0].text
    assert "the turn before" in told and "return sum(items)" in told and "plant it" in told
    assert "the turn after" not in told
    assert "Expand this seed" not in transcript.read_text() and len(world.seeds()) == 1

    transcript.unlink()
    done = world.exec("reflectd", "seed", "expand", seed["id"], f"--{mode}")
    assert "The transcript is gone" in done.stderr
    told = world.api.seen("Expand this seed")[-1].text
    assert "the turn before" in told and "return sum(items)" not in told


@pytest.mark.parametrize("world", ["José's code (new) [1] " + "x" * 80], indirect=True)
def test_a_long_odd_home_works_in_the_c_locale(world):
    world.warm = None  # an interpreter takes its locale as it starts
    del world.env["XDG_RUNTIME_DIR"], world.env["LANG"]
    world.env |= {"LC_ALL": "C", "TMPDIR": str(world.home)}
    world.install(nudge__policy="every-turn")
    world.run("doctor")
    assert len(bytes((world.data / "run").readlink() / "daemon.sock")) < 104
    world.plant("Totals 缓存")
    world.api.on("Expand this seed", write_result(EXPANSION))
    world.env["TMPDIR"] = str(world.base / "tmp")
    claude = open_with_draft(world)
    claude.choose("Totals")
    claude.see_in_box("Money type")
    assert world.api.seen("Totals 缓存")
