import pytest

from tests.harness.menu import EDITOR


@pytest.fixture
def prompt(world):
    world.script("mine", EDITOR)
    world.env["EDITOR"] = "mine"
    path = world.base / "claude-prompt-1.md"
    path.write_text("draft")
    return path
