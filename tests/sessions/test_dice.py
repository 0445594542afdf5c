from random import Random

import pytest

from reflectd.config.loading import load_config
from reflectd.conversation.entries import Entry
from reflectd.hosts import transcripts
from reflectd.sessions import dice, replay
from reflectd.sessions.dice import Tally
from tests.harness.session import Session


@pytest.mark.parametrize(
    ("tally", "number"),
    [
        (Tally(turns=6), 0),
        (Tally(turns=7), 1),
        (Tally(turns=13), 1),
        (Tally(turns=14), 2),
        (Tally(turns=21), 3),
        (Tally(turns=1, steers=1), 1),
        (Tally(turns=1, tools=39), 0),
        (Tally(turns=1, tools=40), 1),
        (Tally(turns=3, steers=9, ever_reset=True), 0),
        (Tally(turns=4, steers=2, ever_reset=True), 2),
    ],
)
def test_the_number_of_dice(world, tally, number):
    assert dice.count(tally, load_config().dice) == number
    assert dice.chance(tally, load_config()) == pytest.approx(1 - 0.95**number)


@pytest.mark.parametrize("tally", [Tally(turns=1, steers=3), Tally(turns=1, tools=140)])
def test_twenty_one_points_are_a_sure_nudge_only_with_loaded_dice(world, tally):
    assert dice.chance(tally, load_config()) == 1
    world.configure(dice__loaded=False)
    assert dice.chance(tally, load_config()) == 0


def test_a_rejection_and_its_interrupt_are_one_steer():
    kinds = ["prompt", "call", "rejection", "interrupt", "prompt", "answer", "interrupt"]
    assert replay.totals(map(Entry, kinds)).steers == 2


def test_replay_gives_the_plain_dice_for_a_quiet_session(world):
    session = Session(world)
    for _ in range(15):
        session.prompt()
        session.answer()
    [result] = world.json("replay", session.path)
    assert result["turns"] == 15
    assert result["chance"] == pytest.approx(1 - 0.95 ** (7 + 2 * 2))
    assert result["nudges"][0] == {"turn": 7, "chance": pytest.approx(0.05)}
    assert "7 (5%)" in world.run("replay", session.path)


def test_replay_agrees_with_rolling_the_dice(world):
    random, settings, session = Random(5), load_config(), Session(world)
    for _ in range(25):
        session.prompt()
        for _ in range(random.randrange(12)):
            session.reject() if random.random() < 0.03 else session.call()
        session.answer()
    entries, nudges = transcripts.read(session.path), []
    for _ in range(1500):
        tally, count = Tally(), 0
        for entry in entries:
            tally = tally.after(entry)
            if entry.kind == "answer":
                nudged, tally = dice.roll(tally, settings, random)
                count += nudged
        nudges.append(count)
    result = replay.replay(entries, settings)
    assert result.expected_nudges == pytest.approx(sum(nudges) / 1500, abs=0.06)
    assert result.chance == pytest.approx(sum(map(bool, nudges)) / 1500, abs=0.03)


def test_replay_names_a_file_that_is_no_transcript(world):
    assert "not a Claude Code or Codex transcript" in world.refusal("replay", "src/cart.py")
    assert "nowhere.jsonl: No such file" in world.refusal("replay", "nowhere.jsonl")


def test_replay_says_that_it_skipped_lines(world):
    session = Session(world)
    session.prompt()
    session.path.write_text("{broken\n\n" + session.path.read_text())
    assert "skipped 1 line of bad JSON" in world.exec("reflectd", "replay", session.path).stderr


def test_replay_rolls_for_the_turn_in_which_the_real_nudge_came(world):
    session = Session(world)
    session.prompt()
    for _ in range(3):
        session.reject()
    session.answer()
    session.call("Skill", skill="reflectd:reflect")
    session.answer("nothing")
    [result] = world.json("replay", session.path)
    assert result["nudges"] == [{"turn": 1, "chance": 1}]


def test_a_nudge_waits_for_the_turn_after_a_question_and_replay_agrees(world):
    world.install(dice__sides=1, dice__turns_per_die=2)
    session, nudged = Session(world), []
    for turn, answer in enumerate(["ok", "1 or 2?", "Sure?", "ok", "ok", "ok"], 1):
        session.prompt(), session.answer(answer)
        if "model" in session.hook("Stop", last_assistant_message=answer):
            nudged.append(turn)
    [result] = world.json("replay", session.path)
    assert nudged == [4, 6]
    assert result["nudges"] == [{"turn": turn, "chance": 1} for turn in nudged]


def test_dice_that_came_up_at_a_question_are_not_rolled_again(world):
    settings = load_config()
    nudged, tally = dice.roll(Tally(turns=7, roll_due=True), settings, Random(31), asked=True)
    assert not nudged and dice.next_roll(tally, settings) == "sure"
    assert dice.roll(tally, settings, Random(0)) == (False, tally)
    assert dice.roll(tally.next_turn(), settings, Random(0)) == (True, dice.RESET)
