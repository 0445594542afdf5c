from tests.harness.api import bash, tool
from tests.harness.replies import question
from tests.harness.terminal import Claude
from tests.harness.world import eventually

NUDGE = "Then reflect:"
SAVE = """reflectd seed add --title 'Totals ignore currency' --lens engineering \
--artifact 'A Money type' --file src/cart.py:1-2 --why 'It’s adding `euros` to "dollars".'"""


def counted(world, turns):
    eventually(lambda: [s["turns"] for s in world.json("status")["sessions"]] == [turns], world.log)


def test_a_nudge_leads_to_a_seed_with_no_permission_dialog(world):
    world.install(dice__sides=1, dice__turns_per_die=2, nudge__review_logs=["guard.log"])
    world.plant("An older idea")
    world.api.on(NUDGE, tool("Skill", skill="reflectd:reflect"))
    world.api.on("three lenses", question("Keep it?", "Plant a seed"))
    world.api.on("Keep it?", bash(SAVE), "seed saved")
    claude = Claude(world)
    claude.say("why is the total wrong")
    assert not world.api.seen(NUDGE)

    claude.submit("and now")
    assert "the dice came up at turn 2" in claude.see("Plant a seed")
    claude.answer("enter to select")
    claude.see("seed saved")

    skill = world.api.seen("three lenses")[0].latest
    assert "- An older idea" in skill and "guard.log" in skill
    seed = world.json("seed", "show", world.seeds()[0]["id"])
    assert seed["rationale"] == 'It’s adding `euros` to "dollars".'
    assert [turn["user"] for turn in seed["turns"]] == ["why is the total wrong", "and now"]
    counted(world, 0)
    assert world.git("status", "--porcelain") == ""


def test_only_human_turns_count_and_the_users_own_reflection_resets(world):
    world.install()
    claude = Claude(world)
    claude.say("one")
    claude.say("two")
    claude.type("!")
    claude.see("shell mode")
    claude.type("echo from-the-$((1+1))-shell")
    claude.see("1+1")
    claude.press("Enter")
    claude.see("from-the-2-shell")
    claude.idle()
    claude.say("three")
    counted(world, 3)
    world.api.on("three lenses", "今日無省")
    claude.submit("/reflectd:reflect")
    claude.see("今日無省")
    counted(world, 0)


def test_a_few_rejected_calls_bring_a_nudge_before_turn_seven(world):
    world.install(dice__sides=10**9)
    claude = Claude(world)
    for number in range(3):
        world.api.on(f"attempt {number}", bash(f"touch file{number}"))
        claude.submit(f"attempt {number}")
        claude.answer("Do you want to proceed?", "Escape")
        claude.until(lambda n=number: claude.screen.count("Interrupted") > n, "the rejection")
    claude.submit("leave it")
    eventually(lambda: world.api.seen(NUDGE), lambda: claude.screen)
    assert "interrupts and rejected calls: 3" in world.api.seen(NUDGE)[0].latest


def test_an_unattended_run_is_never_nudged(world):
    world.install(nudge__policy="every-turn")
    world.exec("claude", "-p", "hello")
    assert len(world.api.requests) == 1
    assert world.json("status")["sessions"] == []


def test_a_person_in_a_background_session_is_nudged(world):
    world.install(nudge__policy="every-turn")
    world.exec("claude", "--bg", "--permission-mode", "manual", "hello")
    eventually(lambda: world.api.seen(NUDGE), lambda: world.log)
    eventually(lambda: [s["nudges"] for s in world.json("status")["sessions"]] == [1])


def test_a_seed_is_saved_in_the_clients_default_permission_mode(world):
    world.install()
    Claude(world, mode=None).say("save it", bash(SAVE))
    assert [seed["title"] for seed in world.seeds()] == ["Totals ignore currency"]


def test_the_client_accepts_the_plugin(world):
    world.install()
    assert "Validation passed" in world.exec("claude", "plugin", "validate", world.plugin).stdout


def test_a_nudge_that_finds_nothing_is_one_request_and_a_compaction_few_rows(world):
    world.install(nudge__policy="every-turn")
    world.api.on(NUDGE, "Nothing to reflect on.")
    claude = Claude(world, size=(80, 30))
    claude.submit("hello")
    claude.see("● Nothing to reflect on.")
    claude.idle()
    assert len(world.api.requests) == 2 and not world.api.seen("three lenses")
    world.api.on("detailed summary", "<summary>Said hello.</summary><learnings></learnings>")
    claude.submit("/compact")
    claude.see("Compacted")
    claude.idle()
    shown = claude.screen.rpartition("❯ /compact")[2].partition("─" * 20)[0]
    assert len([row for row in shown.splitlines() if row.strip()]) <= 8, shown


def test_a_thought_is_planted_with_its_turns_and_no_request(world):
    world.install()
    claude = Claude(world, size=(80, 30))
    claude.say("why is the total wrong")
    counted(world, 1)
    claude.submit("/reflectd:seed the cart's `total` rounds twice")
    claude.see("🌱 planted")
    seed = world.json("seed", "show", world.seeds()[0]["id"])
    assert seed["title"] == "the cart's `total` rounds twice"
    assert [turn["user"] for turn in seed["turns"]] == ["why is the total wrong"]

    (world.project / ".reflectd.toml").write_text("enabled = false\n")
    claude.submit("/reflectd:seed another")
    claude.see("reflectd is switched off here")
    assert "blocked by hook" not in claude.see("you typed: another")
    assert len(world.api.requests) == 1
    (world.project / ".reflectd.toml").unlink()
    claude.say("go on")
    counted(world, 2)


def test_a_nudge_waits_out_a_question_and_then_plants_with_no_dialog(world):
    world.install(nudge__policy="every-turn", nudge__finds="plant")
    world.api.on("which way", "1 or 2?")
    world.api.on("without asking", tool("Skill", skill="reflectd:reflect"))
    world.api.on("three lenses", bash(SAVE), "Planted: Totals ignore currency.")
    claude = Claude(world, size=(80, 24))
    claude.submit("which way")
    claude.see("1 or 2?")
    counted(world, 1)
    claude.idle()
    assert not world.api.seen(NUDGE)
    claude.submit("the first")
    claude.see("Planted: Totals")
    assert [seed["title"] for seed in world.seeds()] == ["Totals ignore currency"]
