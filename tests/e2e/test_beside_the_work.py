"""Results that arrive by themselves, in the real client."""

import base64
import json
import os
import signal
import time

from tests.harness.api import Failure, bash
from tests.harness.replies import EXPANSION, Held, write_result
from tests.harness.terminal import Claude
from tests.harness.world import eventually

ENHANCER = "Enhance this draft"
PNG = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg=="  # noqa: E501
LONGER_THAN_THE_WAIT = 3


def held_enhancer(world, draft, result):
    world.api.on(f"{ENHANCER}:\n\n{draft}", held := Held(result))
    return held


def start_enhancing(claude):
    claude.submit("/reflectd:enhance fix the cart")
    claude.see_status("⏳")


def test_two_sessions_each_get_their_own_rewrite_once_across_a_restart(world):
    world.install()
    cart = held_enhancer(world, "fix the cart", "Mend total(), and `src/money.py`.")
    tax = held_enhancer(world, "fix the tax", "Mend vat().")
    first, second = Claude(world, size=(80, 24)), Claude(world, size=(80, 24))
    first.submit("/reflectd:enhance fix the cart")
    assert first.see_status("⏳") == "⏳ Enhancing “fix the cart”" and first.box == ""
    assert second.status == ""
    second.draft("fix the tax")
    second.menu()
    second.press("Down", "Down", "C-f")
    assert second.see_status("⏳") == "⏳ Enhancing “fix the tax”" and second.box == ""
    assert "runs in 2 open sessions" in world.run("doctor")

    assert cart.reached.wait(60) and tax.reached.wait(60)
    os.kill(world.daemon_pid, signal.SIGKILL)
    second.draft("my next thought")
    cart.released.set(), tax.released.set()
    assert first.see_in_box("Mend") == "Mend total(), and `src/money.py`."
    screen = first.see("∷ reflectd: ⚠ not found in the project: src/money.py")
    assert "∷ reflectd: ✨ enhancing “fix the cart”" in screen and "blocked by hook" not in screen
    first.until(lambda: not first.status, "no line")
    first.clear_box()

    second.see_status("📬 “fix the tax” is ready")
    world.run("daemon", "stop")
    time.sleep(LONGER_THAN_THE_WAIT)
    assert (first.box, second.box) == ("", "my next thought")
    second.clear_box()
    assert second.see_in_box("Mend") == "Mend vat()."
    second.until(lambda: not second.status, "no line")
    assert len(world.api.requests) == 2
    first.say("hello")
    assert "fix the cart" not in world.api.requests[-1].text


def test_a_result_keeps_out_of_a_dialog_and_of_shell_mode_and_outlives_clear(world):
    world.install()
    held = held_enhancer(world, "fix the cart", "Mend `total()`.")
    claude = Claude(world)
    start_enhancing(claude)
    claude.submit("/clear")
    claude.until(lambda: "✨" not in claude.screen and not claude.box, "an empty conversation")
    world.api.on("go on", bash("touch file"), turn := Held("gone on"))
    claude.submit("go on")
    claude.see("Do you want to proceed?")
    held.released.set()
    world.jobs_over()
    time.sleep(1)
    claude.answer("Do you want to proceed?")
    assert claude.see_in_box("Mend") == "Mend `total()`."  # in mid-turn
    turn.released.set()
    claude.see("gone on")
    claude.idle()

    held = held_enhancer(world, "Mend `total()`.", "Run `rm -r build`.")
    claude.menu()
    claude.press("C-f")
    claude.see_status("⏳")
    claude.type("!")
    claude.see("! for shell mode")
    held.released.set()
    claude.see_status("📬")
    time.sleep(1)
    assert claude.box == "!"
    claude.press("BSpace")
    assert claude.see_in_box("rm") == "Run `rm -r build`."


def test_a_draft_comes_back_if_no_rewrite_does_and_an_image_stays_alive(world):
    world.install()
    world.api.on(ENHANCER, Failure(400, "credit balance is too low"))
    claude = Claude(world, size=(80, 24))
    claude.submit("/reflectd:enhance deploy with TOKEN=swordfish1")
    claude.see("the enhancement failed: Credit balance is too low")
    assert claude.see_in_box("deploy") == "deploy with TOKEN=swordfish1"
    assert "swordfish1" not in world.stored()
    claude.clear_box()

    (image := world.base / "shot.png").write_bytes(base64.b64decode(PNG))
    world.api.on(ENHANCER, "Match the picture.")
    claude.draft("/reflectd:enhance like")
    claude.paste(str(image))
    claude.see_in_box("[Image #")
    claude.press("Enter")
    assert claude.see_in_box("picture").startswith("Match the picture. [Image #")
    claude.say(" Thanks.")
    assert '"type": "image"' in json.dumps(world.api.requests[-1].body["messages"])

    world.api.on(ENHANCER, held := Held("Match it again."))
    claude.paste(str(image))
    claude.see_in_box("[Image #")
    claude.menu()
    claude.press("C-f")
    claude.see_status("⏳")
    claude.clear_box()
    held.released.set()
    claude.see("left with the draft")


def test_the_enhancer_pays_with_a_token_that_hooks_do_not_get(world):
    del world.env["ANTHROPIC_API_KEY"]
    world.install()
    world.api.on(ENHANCER, "A better prompt.")
    claude = Claude(world, env={"CLAUDE_CODE_OAUTH_TOKEN": "dummy-token"})
    claude.submit("/reflectd:enhance fix the cart")
    claude.see_in_box("A better prompt.")
    assert world.api.requests[0].headers["authorization"] == "Bearer dummy-token"
    assert "dummy-token" not in world.stored()

    world.break_the_mod()
    claude = Claude(world, env={"CLAUDE_CODE_OAUTH_TOKEN": "dummy-token"})
    claude.submit("/reflectd:enhance fix the tax")
    claude.see("keeps your login from its hooks")
    assert len(world.jobs()) == 1


def test_the_main_agent_finishes_a_turn_while_an_expander_is_open_beside_it(world):
    world.install()
    seed = world.plant("Totals #(touch ran) #[x];")
    claude = Claude(world, in_tmux=True, size=(200, 50))
    options = claude.users_tmux("show", "-w")
    world.api.on("a long task", turn := Held(bash("echo step")), "the task is done")
    world.api.on("Expand this seed", bash("touch repro"), "Shall I send it back?")
    world.api.on("yes please", write_result(EXPANSION))
    claude.submit("a long task")
    assert turn.reached.wait(60)
    claude.menu()
    claude.choose("Totals", "C-t")
    assert "─ Totals #(touch ran) #[x]; · say yes" in claude.see("Do you want to proceed?")
    turn.released.set()
    claude.see("the task is done")
    assert claude.status.startswith("⏳ Expanding “Totals")
    assert not (world.project / "repro").exists()
    claude.answer("Do you want to proceed?")
    claude.see("Shall I send it back?")
    assert (world.project / "repro").exists()
    assert not any("ran" in names for _, _, names in os.walk(world.base))

    def say_in(side, text):
        claude.users_tmux("select-pane", "-t", f"{{{side}}}")
        claude.type(text)
        claude.see(text)
        time.sleep(0.2)
        claude.press("Enter")

    claude.users_tmux("select-pane", "-t", "{left}")
    claude.menu()
    claude.choose("🌱 Totals")
    claude.see("expanding that seed already")
    claude.press("Escape")
    claude.see_status("⏳")
    world.api.on("meanwhile", "still here")
    say_in("left", "meanwhile")
    claude.see("still here")
    say_in("right", "yes please")
    eventually(lambda: claude.users_tmux("show", "-w") == options, "the borders as they were")
    assert claude.see_in_box("Money type").startswith("## Analysis")
    assert world.json("config", "show")["agents"]["permissions"] == "read-only"
    claude.say(" Go on.", bash(f"reflectd seed archive {seed}"))
    assert [each["id"] for each in world.seeds("archived")] == [seed]


def test_without_the_mod_no_result_is_lost_and_a_busy_session_is_not_held_up(world):
    world.install(agents__mode="auto")
    world.plant("Totals ignore currency")
    world.api.on(ENHANCER, "A better prompt.")
    world.break_the_mod()
    claude = Claude(world, size=(80, 24))
    claude.submit("/reflectd:enhance fix the cart")
    assert "Ctrl-G will have it" in claude.see("blocked by hook")
    assert "does not run in 1 open session" in world.run("doctor", status=None)
    world.jobs_over()
    assert len(world.api.requests) == 1 and claude.box == ""

    world.api.on("a long task", turn := Held("the task is done"))
    world.api.on("Expand this seed", expansion := Held(EXPANSION))
    claude.submit("a long task")
    assert turn.reached.wait(60)
    claude.menu()
    claude.choose("Totals")
    turn.released.set()
    claude.see("the task is done")
    expansion.released.set()
    world.jobs_over(2)
    assert claude.menu().count("📬 Result ready") == 2
    claude.choose("ready: fix the cart")
    assert claude.see_in_box("better") == "A better prompt."
    assert "Result ready: Totals" in claude.menu()


def test_a_session_that_is_open_twice_gets_one_result_and_a_stashed_draft_is_not_lost(world):
    world.install()
    held = held_enhancer(world, "fix the cart", "A better prompt.")
    asking = Claude(world)
    asking.say("hello")
    other = Claude(world, "--continue")
    other.see("hello")
    start_enhancing(asking)
    asking.draft("my own words")
    held.released.set()
    asking.see_status("📬")
    asking.press("C-s")
    asking.see_in_box("A better prompt.")
    assert (other.box, other.status) == ("", "")
    asking.press("C-s")
    asking.until(lambda: not asking.box, "the second stash")
    asking.press("C-s")
    asking.see("∷ reflectd: my own words")


def test_a_command_that_a_stuck_daemon_takes_late_is_not_sent_again(world):
    del world.env["REFLECTD_HOOK_SECONDS"]
    world.install()
    claude = Claude(world)
    eventually(lambda: list((world.data / "run").glob("mod-*")), "the mod's bell")
    os.kill(daemon := world.daemon_pid, signal.SIGSTOP)
    claude.submit("/reflectd:seed a thought")
    claude.see("the daemon did not answer")
    os.kill(daemon, signal.SIGCONT)
    eventually(world.seeds)
    assert "blocked by hook" not in claude.screen and not world.api.requests


def test_a_result_follows_its_conversation_through_the_agents_view(world):
    world.install()
    held = held_enhancer(world, "fix the cart", "A better prompt.")
    claude = Claude(world)
    claude.say("hello")
    start_enhancing(claude)
    [asked] = world.jobs()
    claude.press("Left")
    claude.see("enter to return")
    eventually(lambda: world.jobs()[0]["client_pid"] != asked["client_pid"])
    held.released.set()
    world.jobs_over()
    claude.press("Escape")
    assert claude.see_in_box("better") == "A better prompt."
