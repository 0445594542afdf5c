"""A session stays with the project that it started in."""

from tests.harness.api import bash
from tests.harness.session import Session
from tests.harness.terminal import Claude
from tests.harness.world import eventually

RULE = "Keep prices in cents, because floats round."


def with_a_nested_repository(world):
    nested = world.repository("shop/vendor/lib")
    (world.project / ".gitignore").write_text("vendor/\n")
    return nested


def test_cd_into_a_nested_repository_moves_nothing(world):
    nested = with_a_nested_repository(world)
    world.install()
    world.plant("An outer seed")
    claude = Claude(world, "--allowedTools", "Bash")
    claude.say("go in", bash("cd vendor/lib"))
    claude.say(
        "save both", bash(f"pwd; reflectd seed add --title Inside; reflectd rule add '{RULE}'")
    )
    assert str(nested) in world.api.requests[-1].latest
    assert {seed["title"] for seed in world.seeds()} == {"An outer seed", "Inside"}
    assert RULE in (world.project / "CLAUDE.md").read_text()
    assert "An outer seed" in claude.menu()
    assert not (nested / "CLAUDE.md").exists() and not (nested / ".git/reflectd.json").exists()
    eventually(
        lambda: [s["folder"] for s in world.json("status")["sessions"]] == [str(world.project)]
    )


def test_cd_does_not_undo_opting_out(world):
    with_a_nested_repository(world)
    (world.project / ".reflectd.toml").write_text("enabled = false\n")
    world.install(nudge__policy="every-turn", rules__auto="write")
    claude = Claude(world, "--allowedTools", "Bash")
    claude.say("go in", bash("cd vendor/lib"))
    claude.say("no, always use pnpm")
    claude.quit()
    assert not world.api.seen("Then reflect")
    assert world.records("sessions/*.json") == [] and world.jobs() == []


def test_a_worktree_is_the_same_project_and_keeps_its_opting_out(world):
    world.install(nudge__policy="every-turn")
    world.git("worktree", "add", "-q", "../feature")
    session, began = Session(world), {"CLAUDE_PROJECT_DIR": str(world.project)}
    moved = {"env": began, "cwd": str(world.home / "feature")}
    assert "model" in session.turn(**moved)
    eventually(lambda: session.status["folder"] == moved["cwd"])
    (world.project / ".reflectd.toml").write_text("enabled = false\n")
    assert session.turn(**moved) == {}


def test_an_unattended_agents_commands_stay_with_its_project(world):
    with_a_nested_repository(world)
    world.install()
    world.api.on("save it", bash("cd vendor/lib && reflectd seed add --title Inside"), "saved")
    world.exec("claude", "-p", "--allowedTools", "Bash", "--", "save it")
    assert [seed["title"] for seed in world.seeds()] == ["Inside"]
