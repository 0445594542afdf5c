import pytest

from tests.corrections.test_propose import rules
from tests.corrections.test_with_a_check import LINT, add, checks, offered
from tests.harness.checks import BEFORE_COMMIT
from tests.harness.menu import menu


def previewing(world, prompt):
    terminal = menu(world, prompt, size=(80, 24))
    terminal.choose("make lint", "Home")
    terminal.see("git commit -am Tax")
    return terminal


@pytest.mark.parametrize("daemon", ["start", "stop"])
def test_enter_keeps_the_rule_and_the_check_whose_hits_the_preview_shows(world, prompt, daemon):
    offered(world)
    world.run("daemon", daemon)
    terminal = previewing(world, prompt)
    assert "1 of 1 past" in " ".join(terminal.screen.replace("│", " ").split())
    terminal.press("Enter")
    terminal.see("before-git-commit is on")
    assert rules(world) == [(LINT, "project")] and checks(world) == [("before-git-commit", True)]


def test_another_key_keeps_the_rule_alone(world, prompt):
    offered(world)
    terminal = previewing(world, prompt)
    terminal.press("C-l")
    terminal.see("The check is left out")
    assert rules(world) == [(LINT, "project")] and checks(world) == [("before-git-commit", False)]


def test_a_draft_that_changed_under_the_preview_is_shown_and_asked_about(world, prompt):
    session, proposal = offered(world)
    terminal = previewing(world, prompt)
    add(session, proposal, BEFORE_COMMIT | {"needs": ["true"]})
    terminal.press("Enter")
    terminal.see("Switch before-git-commit on?")
    assert checks(world) == [("before-git-commit", False)]
