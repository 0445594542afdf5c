"""A team's checks: deciding on several at once, and the hook that they need."""

import pytest

from tests.harness.checks import NO_NPM, TESTED, Checked, call_hooks, switch_on
from tests.harness.session import Session
from tests.harness.terminal import Terminal

FILES = {
    "no-npm": 'run = ["npm install"]',
    "no-gen": 'edit = ["gen/"]',
    "green": 'at = "end"\nneeds = ["make test"]',
    "tickets": 'tool = ["mcp__my-tracker__create*"]',
}


@pytest.fixture
def team(world):
    folder = world.project / ".reflectd/checks"
    folder.mkdir(parents=True)
    for name, keys in FILES.items():
        (folder / f"{name}.toml").write_text(f'says = "The rule of {name}."\n{keys}\n')
    return folder


def on(world):
    return {check["id"] for check in world.json("check", "list") if check["on"]}


def test_all_shows_each_backtest_asks_once_and_leaves_out_what_was_turned_down(world, team):
    Session(world).call("Bash", command="npm install")
    (team / "broken.toml").write_text("run = [")
    world.run("check", "off", "tickets")
    terminal = Terminal(world, "reflectd", "check", "on", "--all", size=(80, 50))
    screen = terminal.see("Switch these 3 checks on?")
    assert screen.count("No hits") == 1 and "held none" in screen and "stopped 1 call" in screen
    assert screen.count("adds a hook") == screen.count("Claude Code shows") == 1
    assert "as you decided: tickets" in screen and "broken is broken" in screen
    terminal.press("y", "Enter")
    terminal.see("[exit 0]")
    assert on(world) == {"no-npm", "no-gen", "green"}
    assert "No check waits" in world.run("check", "on", "--all")


def test_several_are_switched_on_together_or_not_at_all(world, team):
    assert "no check has the id" in world.refusal("check", "on", "green", "nothing", "--yes")
    assert "nothing was changed" in world.refusal("check", "on", "green", "no-npm")
    world.run("check", "on", status=2)
    (world.project / ".claude").mkdir()
    (settings := world.project / ".claude/settings.local.json").write_text("{,}")
    world.refusal("check", "on", "green", "no-npm", "--yes")
    settings.unlink()
    assert on(world) == set()
    switched = world.json("check", "on", "green", "no-npm", "green", "--yes")
    assert [(c["id"], c["backtest"]["stopped"]) for c in switched] == [("green", 0), ("no-npm", 0)]


def test_an_undecided_check_shows_apart_from_one_that_was_turned_down(world, team):
    world.install()
    world.run("check", "on", "green", "--yes")
    world.run("check", "off", "no-npm")
    Checked(world).start()
    assert "1 on, 1 off, 2 undecided" in world.run("status")
    assert "You have not decided on no-gen, tickets." in world.run("report")
    menu = Terminal(world, "reflectd", "menu", size=(120, 30))
    menu.choose("Rules and checks")
    screen = menu.see("undecided no-gen")
    assert "off       no-npm" in screen
    menu.choose("no-gen", "C-o")
    menu.see("off       no-gen")
    (team / "no-npm.toml").write_text('says = "Now another."\nrun = ["npm"]\n')
    undecided = [check["id"] for check in world.json("check", "list") if check["undecided"]]
    assert undecided == ["no-npm", "tickets"]


def test_the_user_hears_once_that_the_agent_switched_a_check_off(world):
    world.install(nudge__policy="off")
    checks = [switch_on(world, NO_NPM), switch_on(world, TESTED, "Test it all, because we must.")]
    session = Checked(world)
    session.start()
    world.run("check", "off", checks[0])
    assert session.turn() == {}
    world.run("check", "on", checks[0], "--yes")
    world.run("check", "off", checks[0], env=session.env)
    assert f"the agent's shell switched {checks[0]} off" in session.turn()["user"]
    assert world.json("check", "show", checks[0])["undecided"]
    assert session.turn() == {}
    world.run("check", "remove", checks[1], env=session.env)
    assert f"the agent's shell removed the check {checks[1]}" in Checked(world).start()["user"]


def test_the_hook_runs_only_for_the_tools_that_some_check_needs(world, team):
    def after(*command):
        world.run("check", *command, "--yes")
        assert "⚠" not in world.run("check", "list")
        return [group["matcher"] for group in call_hooks(world)]

    assert "until you run `reflectd install`" in world.run("check", "on", "green", "--yes")
    assert "until you run `reflectd install`" in world.run("check", "list")
    world.install()
    assert after("on", "green") == []
    assert after("on", "no-npm") == ["Bash"]
    assert after("on", "no-gen") == ["Bash|Edit|Write|NotebookEdit"]
    assert after("off", "no-gen") == ["Bash"]
    assert after("on", "tickets") == ["^(Bash|Monitor|mcp__my[-_]tracker__create.*)$"]
    assert Checked(world).tries("mcp__my_tracker__create_issue", {}) == "deny"
    assert after("off", "tickets") == ["Bash"]
    (team / "no-npm.toml").write_text('says = "Now at the end."\nat = "end"\n')
    assert after("on", "no-npm") == []
    assert not (world.project / ".claude").exists()
