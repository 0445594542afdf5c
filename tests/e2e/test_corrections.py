"""From a correction to a rule that loads, in the real client and with the default settings."""

from reflectd.conversation.entries import not_rewound
from reflectd.hosts import transcripts
from tests.harness.api import bash
from tests.harness.replies import question
from tests.harness.terminal import Claude
from tests.harness.world import eventually

NOTE = "reflectd rule propose 'A whole sentence"
RULE = "Install with `pnpm`, because the lockfile is pnpm's."
PRIVATE = "Keep answers short, because the user skims."


def words(screen):
    return " ".join(screen.split())


def test_a_correction_is_proposed_kept_and_loaded(world):
    world.install()
    claude = Claude(world, size=(80, 40))
    propose = (
        "reflectd rule propose 'Install with `pnpm`, because the lockfile is pnpm’s.' "
        "--said 'we don’t use `npm` here'"
    )
    claude.say("no, we don't use `npm` here. it's pnpm", bash(propose))
    assert NOTE in world.api.requests[0].text and "Proposed as" in world.api.requests[-1].latest
    assert f"proposed rule: “{RULE}” → /reflectd:keep" in words(claude.see("/reflectd:keep"))
    assert world.git("status", "--porcelain") == ""

    asked = len(world.api.requests)
    claude.submit("/reflectd:keep")
    claude.see("to CLAUDE.md")
    assert len(world.api.requests) == asked
    [rule] = world.json("rule", "list")
    assert (rule["text"], rule["said"]) == (RULE, "no, we don't use `npm` here")

    claude.say(
        "too long, keep it short", bash(f"reflectd rule propose '{PRIVATE}' --said 'keep it short'")
    )
    claude.see("Keep answers short")
    claude.submit("/reflectd:keep private")
    claude.see("yours alone")
    assert world.git("status", "--porcelain") == "?? CLAUDE.md\n"

    world.api.on("detailed summary", "<summary>We talked.</summary>")
    claude.submit("/compact")
    claude.see("Compacted")
    claude.idle()
    claude.say("after the compaction")
    assert world.api.requests[-1].text.count(NOTE) == 1

    Claude(world).say("a new session")
    told = world.api.requests[-1].text
    assert (told.count(RULE), told.count(PRIVATE)) == (1, 1)
    world.exec("claude", "-p", "unattended")
    assert PRIVATE in world.api.requests[-1].text and NOTE not in world.api.requests[-1].text


def test_an_answer_in_a_dialog_is_the_users_word_and_a_rewound_turn_is_not(world):
    world.install()
    claude = Claude(world)
    world.api.on("ask me", question("Which one?", "always pnpm"), "noted")
    claude.submit("ask me")
    claude.answer("enter to select")
    claude.see("noted")
    claude.idle()
    claude.say("use tabs everywhere")
    claude.submit("/rewind")
    claude.answer("❯ (current)", "Up")
    claude.answer("Restore the code and/or conversation")
    claude.answer("1. Restore conversation")
    claude.see_in_box("use tabs")
    claude.press("C-u")
    claude.say("carry on")
    [path] = world.home.glob(".claude/projects/*/*.jsonl")

    def said():
        return [entry.words for entry in not_rewound(transcripts.read(path)) if entry.words]

    eventually(lambda: "carry on" in said())
    assert said() == ["ask me", "always pnpm", "carry on"]
