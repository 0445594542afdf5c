"""Recording can stop for a repository's file or for a typo. What the user approved does not."""

import pytest

from tests.harness.api import bash
from tests.harness.checks import BEFORE_COMMIT, LINT, NO_NPM, Checked, settings_of, switch_on
from tests.harness.terminal import Claude

PRIVATE = "Never touch the shared staging database, because others test on it."
BROKEN = "[dice]\nsides = twenty\n"


def approved(world):
    world.install(nudge__policy="every-turn")
    world.run("rule", "add", PRIVATE, "--scope", "private")
    return switch_on(world, NO_NPM)


def traces(world, session):
    world.run("daemon", "stop")
    return [path for path, text in world.files().items() if session.id in f"{path} {text}"]


@pytest.mark.parametrize(
    ("file", "text"),
    [
        (".reflectd.toml", "enabled = false"),
        (".reflectd.toml", "[nudge]\nenabled = false"),
        ("src/.reflectd.toml", "enabled = false"),
    ],
)
def test_a_pulled_opt_out_stops_recording_and_leaves_what_was_approved(world, file, text):
    check, folder = approved(world), (world.project / file).parent
    (world.project / file).write_text(text)
    first, second = Checked(world, folder), Checked(world, folder)

    greeting = first.start()
    assert PRIVATE in greeting["model"] and "rule propose" not in greeting["model"]
    assert ".reflectd.toml" in greeting["user"] and "reflectd check off" in greeting["user"]
    assert second.start() == {"model": greeting["model"]}
    assert PRIVATE in first.hook("SubagentStart", agent_id="a1")["model"]
    assert first.runs("npm install") == "deny"
    assert first.turn("no, always use tabs") == {}
    proposal = ("Indent with tabs, because the linter wants it.", "--said", "no, always use tabs")
    assert "nothing is" in world.refusal("rule", "propose", *proposal, env=first.env, cwd=folder)
    assert traces(world, first) == []

    assert "rules stay on" in world.json("status", cwd=folder)["problems"][0]
    world.run("check", "off", check, cwd=folder)
    assert not world.json("check", "show", check, cwd=folder)["on"]


@pytest.mark.parametrize("text", ["enabled = false", BROKEN])
def test_a_paused_session_gets_its_lost_hook_back_and_hears_of_a_full_note(world, text):
    approved(world)
    [private] = world.data.glob("projects/*/private-rules/reflectd.md")
    private.write_text("".join(f"- Keep part {n} {'very ' * 200}small.\n" for n in range(8)))
    settings_of(world.project).unlink()
    (world.project / ".reflectd.toml").write_text(text)
    session = Checked(world)
    assert "put the checks' hook into" in session.start()["user"]
    assert "the start note is full" in session.turn()["user"] and session.turn() == {}


def test_each_session_hears_that_the_private_rules_cannot_be_read(world):
    approved(world)
    [private] = world.data.glob("projects/*/private-rules/reflectd.md")
    private.write_bytes(private.read_bytes() + "Ask José.".encode("cp1252"))
    for text in ("", "", "enabled = false"):
        (world.project / ".reflectd.toml").write_text(text)
        assert f"rules were not sent: {private}" in Checked(world).start()["user"]


def test_a_typo_in_only_is_named_where_it_keeps_reflectd_out(world):
    approved(world)
    (session := Checked(world)).start()
    world.configure(projects__only=["~/shpo"], enabled=False)
    assert session.turn() == {}
    world.configure(projects__only=["~/shpo"])
    named = "'~/shpo', which matches no folder"
    assert named in session.turn()["user"] and session.turn() == {}
    assert named in world.run("status") and named in world.run("doctor", status=None)


def test_a_misplaced_switch_in_the_users_settings_is_not_said_to_stop_the_checks(world):
    approved(world)
    world.write_config("[nudge]\nenabled = false")
    assert Checked(world).runs("npm install") == "deny"
    assert "no check is enforced" not in world.run("doctor", status=1)


def test_under_an_opt_out_the_agent_learns_how_its_draft_is_switched_on(world):
    approved(world)
    rule = world.json("rule", "add", LINT)["id"]
    (world.project / ".reflectd.toml").write_text("enabled = false")
    (session := Checked(world)).prompt()
    said = world.run("check", "add", rule, "--run", "git commit", env=session.env)
    assert "tell them to run `reflectd check on no-git-commit`" in said


@pytest.mark.parametrize("whose", ["user", "project"])
def test_a_typo_pauses_recording_alone_and_each_session_is_told_once(world, whose):
    check = approved(world)
    switch_on(world, BEFORE_COMMIT, LINT)
    (busy := Checked(world)).start()
    (idle := Checked(world)).start()
    path = world.config_file if whose == "user" else world.project / ".reflectd.toml"
    path.write_text(BROKEN)

    assert busy.runs("npm install") == "deny" and str(path) in busy.shown
    assert busy.runs("ls") == "allow" and not busy.shown and busy.turn() == {}
    assert "recording is paused" in idle.turn()["user"] and idle.turn() == {}
    world.run("daemon", "stop")
    greeting = (new := Checked(world)).start()
    assert PRIVATE in greeting["model"] and "line 2" in greeting["user"]
    new.edits()
    assert new.runs("git commit") == "deny" and new.turn() == {}
    world.run("check", "off", check)
    assert new.runs("npm install") == "allow"
    assert [path for path in world.files() if new.id in path.name] == []

    path.write_text('nudge.policy = "every-turn"')
    assert list(new.turn()) == ["model"], "it is nudged again, and has missed no rule"


def test_a_typo_brings_nothing_into_a_folder_that_was_excluded(world):
    private = world.repository("patient-files")
    world.install(projects__exclude=["~/patient-files"])
    world.run("check", "off", switch_on(world, NO_NPM, LINT, "--scope", "user"), cwd=private)
    switch_on(world, NO_NPM, LINT, "--scope", "user")
    Checked(world).start()
    world.write_config(BROKEN)
    assert Checked(world, private).runs("npm install") == "allow"
    world.run("daemon", "stop")  # the next one never saw the exclusion
    session = Checked(world, private)
    session.start(), session.runs("npm install"), session.turn()
    assert traces(world, session) == [] and not (private / ".git/reflectd.json").exists()
    assert "patient" not in world.stored() + " ".join(map(str, world.files()))


def test_an_open_session_keeps_its_check_through_a_pull_and_a_typo(world):
    approved(world)
    world.script("npm", "touch installed")
    claude = Claude(world, "--allowedTools", "Bash", size=(80, 50))
    (world.project / ".reflectd.toml").write_text("enabled = false\n")
    claude.say("get the packages", bash("npm install"))
    world.write_config(BROKEN)
    claude.say("get left-pad", bash("npm install left-pad"))
    screen = " ".join(claude.screen.split())
    assert screen.count("Your own checks and rules stay on") == 1
    assert screen.count("recording is paused, and your checks and rules go on") == 1
    assert not (world.project / "installed").exists() and not world.api.seen("Then reflect")
