from tests.extraction.test_extract import RULES, corrected, texts
from tests.harness.replies import findings, found
from tests.harness.terminal import Terminal


def test_on_a_terminal_only_what_the_user_agrees_to_is_written(world):
    world.configure(rules__backend="api")
    world.api.on("<digest>", findings(*map(found, RULES[:3])))
    session = corrected(world)
    terminal = Terminal(world, "reflectd", "rule", "extract", session.path, size=(80, 40))
    for number, (rule, key) in enumerate(zip(RULES, "yny", strict=False), 1):
        terminal.see(rule)
        assert not (world.project / "CLAUDE.md").exists()
        terminal.until(lambda n=number: terminal.screen.count("Write it?") == n, "the question")
        terminal.press(key, "Enter")
    screen = terminal.see("[exit 0]")
    assert "For CLAUDE.md" in screen and f"Wrote: {RULES[2]}" in screen
    assert texts(world) == [RULES[0], RULES[2]]
    assert [seed["title"] for seed in world.seeds("active")] == [RULES[1]]
    world.run("rule", "undo")
    assert texts(world) == []

    world.api.on("use tabs", findings(found(RULES[3])))
    session = corrected(world, "use tabs")
    terminal = Terminal(world, "reflectd", "rule", "extract", session.path, "--write")
    assert "Write it?" not in terminal.see("[exit 0]") and texts(world) == [RULES[3]]
