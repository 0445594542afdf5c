from tests.harness.replies import answers
from tests.harness.terminal import Terminal
from tests.harness.world import eventually


class Box:
    """Stands in for a client with no mod: the same parent opens the menu again and again."""

    def __init__(self, world, prompt):
        self.world = world
        self.prompt = prompt
        self.closed = world.base / "closed"
        again = f'while touch {self.closed}; read -r _; do reflectd menu "$0"; done'
        self.terminal = Terminal(world, "/bin/sh", "-c", again, prompt, size=(80, 24))

    def open(self, text=None):
        eventually(self.closed.exists)
        self.closed.unlink()
        if text is not None:
            self.prompt.write_text(text)
        self.terminal.press("Enter")
        return self.terminal.see("ctrl-f enhance")

    def press(self, key, row=None):
        self.terminal.choose(row, key) if row else self.terminal.press(key)
        self.terminal.until(self.closed.exists, "the menu to close")
        return self.prompt.read_text()

    def enhance(self, draft, script):
        go = self.world.base / f"go-{len(self.world.jobs())}"
        self.world.script("claude", f"until [ -e {go} ]; do sleep 0.1; done; {script}")
        self.open(draft)
        assert self.press("C-f") == ""
        go.touch()
        eventually(lambda: all(job["ended"] for job in self.world.jobs()))


def test_results_do_not_pile_up_and_one_key_takes_the_last_back(world, prompt):
    box = Box(world, prompt)
    box.enhance("first draft", answers("First rewrite."))
    box.enhance("second draft", answers("Second rewrite."))
    box.open("my notes")
    box.terminal.press("Down", "Down")
    assert ["first", "draft", "First", "rewrite."] in map(
        str.split, box.terminal.see("Original  ").splitlines()
    )
    assert box.press("C-r") == "my notes\n\nFirst rewrite."
    box.open()
    assert box.press("C-r") == "my notes\n\nSecond rewrite."
    assert "Set aside: first draft" in box.open()
    assert box.press("C-y") == "my notes\n\nsecond draft"
    box.open()
    box.terminal.press("C-y")
    box.terminal.see("nothing was taken back")
    assert box.press("Enter", "aside: first draft") == "my notes\n\nsecond draft\n\nFirst rewrite."
    box.open()
    assert box.press("Enter", "original: first") == "my notes\n\nsecond draft\n\nfirst draft"
    box.open("First rewrite. And my own words.")
    assert box.press("Enter", "original: first").endswith("own words.\n\nfirst draft")


def test_a_draft_that_left_the_box_waits_in_the_menu_when_its_enhancer_fails(world, prompt):
    box = Box(world, prompt)
    box.enhance("one draft\twith a tab", "exit 1")
    box.enhance("another draft", "exit 1")
    assert box.open().count("📬 Your draft, not enhanced") == 2
    assert box.press("Enter", "one draft") == "one draft\twith a tab"
    box.open("")
    assert box.press("C-r") == "another draft"
