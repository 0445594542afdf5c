from tests.harness.checks import NO_NPM, switch_on
from tests.menu.test_rules_and_checks import answer, rules_page


def test_a_rule_that_gets_another_scope_takes_its_check_along(world, prompt):
    switch_on(world, NO_NPM)
    terminal = rules_page(world, prompt)
    terminal.choose("project Install", "C-o")
    answer(terminal, "m  private", "m")
    screen = terminal.see("It is yours alone")
    assert "moved with it as my-no-npm-install" in screen
    assert [(c["scope"], c["on"]) for c in world.json("check", "list")] == [("private", True)]
