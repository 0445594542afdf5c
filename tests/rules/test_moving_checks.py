"""A rule's checks go where it goes."""

import pytest

from tests.harness.checks import BEFORE_COMMIT, NO_NPM, PNPM, Checked, flags, settings_of, switch_on


def checks(world):
    return sorted((c["id"], c["scope"], c["on"]) for c in world.json("check", "list"))


def in_the_repository(world):
    paths = (path for path in world.project.rglob("*") if ".git" not in path.parts)
    return {path: path.read_bytes() for path in paths if path.is_file()}


@pytest.fixture
def rule(world):
    """With a check that is on and has a newer draft, and a second check that is only a draft."""
    world.install()
    switch_on(world, NO_NPM)
    [rule] = (each["id"] for each in world.json("rule", "list"))
    world.run("check", "add", rule, "--run", "npm install", "--run", "npm ci")
    world.run("check", "add", rule, *flags(BEFORE_COMMIT))
    return rule


def test_in_every_direction_what_was_approved_holds_and_nothing_else(world, rule):
    team, session = in_the_repository(world), Checked(world)
    for scope in ("private", "user", "project", "user", "private", "project"):
        said = world.run("rule", "move", rule, "--scope", scope)
        assert "moved with it" in said and "still on" in said and "still off" in said
        own = "" if scope == "project" else "my-"
        assert checks(world) == [
            (f"{own}before-git-commit", scope, False),
            (f"{own}no-npm-install", scope, True),
        ]
        verdicts = [session.runs(call) for call in (f"npm install {scope}", "npm ci", "git commit")]
        assert verdicts == ["deny", "allow", "allow"]
        assert "npm ci" in world.run("check", "show", f"{own}no-npm-install")
        assert settings_of(world.project).exists() == (scope != "user")
        assert ("hook-claude" in world.settings_file.read_text()) == (scope == "user")
        if scope == "project":
            assert in_the_repository(world).keys() == team.keys()
            assert all(path.read_bytes() == team[path] for path in team if path.suffix == ".toml")
        else:
            assert not any(b"pnpm" in content for content in in_the_repository(world).values())
            assert not (world.project / ".reflectd").exists()


def test_undo_brings_them_back_however_the_rule_was_moved(world, rule):
    before = in_the_repository(world), checks(world)
    other = world.repository("other")
    for command, undo_from in (
        (["move", rule, "--scope", "private"], world.project),
        (["add", PNPM, "--replace", rule, "--scope", "private"], world.project),
        (["add", "Install with pnpm, and only so.", "--replace", rule, "--scope", "user"], other),
    ):
        assert len(world.json("rule", *command)["moved_checks"]) == 2
        assert {scope for _, scope, _ in checks(world)} == {command[-1]}
        said = world.run("rule", "undo", "--scope", command[-1], cwd=undo_from)
        assert "Wrote .reflectd/checks/no-npm-install.toml" in said
        assert (in_the_repository(world), checks(world)) == before

    world.run("rule", "move", rule, "--scope", "private")
    world.run("check", "off", "my-no-npm-install")
    world.run("check", "add", rule, "--edit", "package-lock.json")
    world.run("rule", "undo")
    assert [each[1:] for each in checks(world)] == [("project", False)] * 3


def test_a_teammates_unapproved_change_is_not_switched_on_and_a_name_is_not_taken_over(world):
    world.install()
    switch_on(world, NO_NPM, "Never install with npm, because it is slow.", "--scope", "private")
    file = world.project / f".reflectd/checks/{switch_on(world, {'run': ['npm install x']})}.toml"
    file.write_text(file.read_text().replace('"npm install x"', '"make"') + "# Ask Bo.\n")
    rule = world.json("rule", "list", "--scope", "project")[0]["id"]
    [moved] = world.json("rule", "move", rule, "--scope", "user")["moved_checks"]
    assert len(checks(world)) == 2 and Checked(world).runs("make") == "allow"
    assert "# Ask Bo." in (world.data / f"checks/user/{moved['id']}.toml").read_text()


def test_the_check_of_a_replaced_rule_goes_with_its_successor(world, rule):
    new = world.json("rule", "add", "Install with pnpm, and only so.", "--replace", rule)["id"]
    world.run("rule", "move", new, "--scope", "private")
    assert not any(b"pnpm" in content for content in in_the_repository(world).values())


def test_a_forgotten_rule_that_is_added_as_private_names_the_check_that_stayed(world, rule):
    world.run("rule", "forget", rule)
    remedy = f"rule move {rule} --scope private"
    assert f"still holds this sentence; `reflectd {remedy}`" in world.run(
        "rule", "add", PNPM, "--scope", "private"
    )
    world.run(*remedy.split())
    assert not (world.project / ".reflectd").exists()


def test_an_older_worktree_does_not_give_a_private_check_back_to_the_team(world, rule):
    world.git("add", "CLAUDE.md")
    world.git("commit", "-m", "Add a rule")
    world.git("worktree", "add", older := world.home / "older")
    world.run("rule", "move", rule, "--scope", "private")
    assert "is now project" not in world.run("check", "list", cwd=older)
    world.run("check", "on", "my-no-npm-install", "--yes", cwd=older)
    assert not (older / ".reflectd").exists()
