"""From the agent's draft to a check that is on, by the user's own word."""

from tests.corrections.test_propose import SAID, keep, propose
from tests.harness.checks import LINT, NO_NPM, PNPM, Checked, draft

TABS = "Indent with tabs, because the formatter does."
UNTRIED = "no past calls to try it on. → /reflectd:keep"


def add(session, rule, *keys):
    return session.world.run("check", "add", rule, *keys, env=session.env)


def on(world):
    return [check["id"] for check in world.json("check", "list") if check["on"]]


def test_keep_switches_on_the_very_drafts_that_were_shown(world):
    world.install(nudge__policy="off")
    lint, pnpm = (world.json("rule", "add", text)["id"] for text in (LINT, PNPM))
    session = Checked(world)
    session.start()
    told = add(session, lint, "--run=git commit", "--needs=make lint", "--since=*.py")
    add(session, pnpm, "--run=npm install")
    add(session, pnpm, "--edit=*.sh", "--text=npm ci", "--unless=old/")
    add(session, pnpm, "--edit=package-lock.json")
    world.run("check", "remove", "--draft", "no-edit-package-lock-json")
    assert session.turn()["user"].splitlines() == [
        "reflectd: drafted check: stop `git commit` until `make lint` has run after an edit to "
        f"`*.py`; {UNTRIED} [before-git-commit]",
        f"reflectd: drafted check: stop `npm install`; {UNTRIED} [no-npm-install]",
        "reflectd: drafted check: stop edits to `*.sh` that add `npm ci`, except `old/`; "
        f"{UNTRIED} [no-npm-ci]",
    ]
    assert "check on" not in told and session.turn() == {} and on(world) == []

    assert "nonsense" in keep(session, "before nonsense") and on(world) == []
    assert "reflectd rule move" in keep(session, "private") and on(world) == []
    kept = keep(session, "[before-git-commit]")
    assert "reflectd check off before-git-commit" in kept
    assert "Commit .reflectd/checks/before-git-commit.toml" in kept
    assert on(world) == ["before-git-commit"]

    world.run("check", "add", pnpm, "--run=npm")
    assert f"stop `npm`; {UNTRIED}" in keep(session)
    assert on(world) == ["before-git-commit", "no-npm-ci"]
    assert "no-npm-install is on" in keep(session)
    assert session.runs("npm test") == "deny"
    assert "settled" in keep(session)


def test_a_bare_keep_takes_what_was_shown_last_and_ids_may_mix_both_kinds(world):
    world.install(nudge__policy="off")
    lint = world.json("rule", "add", LINT)["id"]
    typed = draft(world, NO_NPM)
    add(Checked(world), lint, "--run=git push", "--needs=make test")
    session = Checked(world)
    session.start()
    session.prompt(SAID)
    seed = propose(session, TABS)["seed"]
    session.hook("Stop")
    add(session, lint, "--run=git commit", "--needs=make lint")
    assert session.turn()["user"].endswith(f"until `make lint` has run; {UNTRIED}")
    session.settle()
    assert "before-git-commit is on" in world.run("keep", env=session.env)
    assert len(world.json("rule", "list")) == 2

    assert "stop `git push`" in world.refusal("keep", "before-git-push", env=session.env)
    assert on(world) == ["before-git-commit"]
    world.run("keep", f"{seed},", typed, env=session.env)
    assert len(on(world)) == 2 and len(world.json("rule", "list")) == 3

    add(session, lint, "--run=git commit", "--needs=true")
    assert "would no longer catch work without `make lint`" in session.turn()["user"]
    session.prompt("no, never force a push")
    session.hook("Stop")
    propose(session, "Never force a push, because others pull.", said="never force a push")
    session.hook("Stop", stop_hook_active=True)
    assert "Added" in keep(session)
    assert world.json("check", "show", "before-git-commit")["enforced"]["needs"] == ["make lint"]

    add(session, lint, "--run=git push", "--needs=make lint")
    session.hook("SessionEnd")
    assert "drafted checks wait" in Checked(world).start()["user"]


def test_keep_puts_the_hook_into_the_config_folder_of_its_own_session(world):
    work = {"CLAUDE_CONFIG_DIR": str(world.home / "work")}
    world.run("install", "--yes", env=work)
    world.install(nudge__policy="off")
    session = Checked(world)
    rule = world.json("rule", "add", PNPM, "--scope", "user")["id"]
    add(session, rule, "--run=npm install")
    assert "(for all projects)" in session.turn(env=work)["user"]
    session.hook("UserPromptExpansion", env=work, command_name="reflectd:keep", command_args="")
    assert "PreToolUse" in (world.home / "work/settings.json").read_text()
    assert "PreToolUse" not in world.settings_file.read_text()


def test_a_proposal_that_the_agent_plants_as_a_seed_is_shown_and_kept(world):
    world.install(nudge__policy="off")
    session = Checked(world)
    world.plant(TABS, "--kind", "proposal", env=session.env)
    assert TABS in session.turn()["user"] and "Added" in keep(session)
