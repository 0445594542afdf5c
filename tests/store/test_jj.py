"""A jj repository is one project, with or without `.git`, in every workspace and subfolder."""

import json
import shutil

import pytest

from reflectd.store.jj import tracks
from tests.harness.api import bash
from tests.harness.checks import NO_NPM, PNPM, draft, settings_of, switch_on
from tests.harness.session import Session

JJ = shutil.which("jj")
ROUND = "Round prices in one place, because totals drift."

pytestmark = pytest.mark.skipif(not JJ, reason="needs jj")


def jj(world, *arguments, cwd):
    identity = {"JJ_USER": "Test", "JJ_EMAIL": "test@example.invalid"}
    return world.exec(JJ, *arguments, cwd=cwd, env=identity).stdout


def repository(world, colocated):
    """Its own workspace, and a further one."""
    main, further = world.project, world.home / "a workspace"
    if not colocated:
        shutil.rmtree(main / ".git")
    jj(world, "git", "init", "--colocate" if colocated else "--no-colocate", cwd=main)
    jj(world, "commit", "-m", "Start", cwd=main)
    jj(world, "workspace", "add", further, cwd=main)
    return main, further


def texts(world, folder):
    return {rule["text"] for rule in world.json("rule", "list", cwd=folder)}


@pytest.mark.parametrize("colocated", [True, False])
def test_seeds_private_rules_and_checks_hold_in_a_subfolder_of_a_workspace(world, colocated):
    main, further = repository(world, colocated)
    world.script("npm", f"touch {world.base}/npm-ran")
    world.settings_file.write_text(json.dumps({"permissions": {"allow": ["Bash(npm:*)"]}}))
    world.install()
    seed = world.plant("Totals drift", cwd=main / "src")
    check = switch_on(world, NO_NPM, PNPM, "--scope", "private")
    assert settings_of(further).exists()
    for folder in (main, further, further / "src"):
        assert [each["id"] for each in world.seeds(cwd=folder)] == [seed]

    world.api.on("add it", bash("npm install"), "Done.")
    world.exec("claude", "-p", "--permission-mode", "manual", "add it", cwd=further / "src")
    first, second = world.api.requests
    assert PNPM in first.text and PNPM in second.latest and not (world.base / "npm-ran").exists()
    assert [jj(world, "diff", "--summary", cwd=top) for top in (main, further)] == ["", ""]
    assert len(world.json("check", "test", check)["hits"]) == 1
    assert len(list((world.data / "projects").iterdir())) == 1


@pytest.mark.parametrize("colocated", [True, False])
def test_a_workspace_that_lacks_a_rules_line_has_not_deleted_it(world, colocated):
    main, further = repository(world, colocated)
    world.install()
    world.run("rule", "add", PNPM, cwd=main), world.run("rule", "add", ROUND, cwd=further)
    for _ in range(2):
        assert texts(world, further) == ({PNPM, ROUND} if colocated else {ROUND})
        assert texts(world, main) == {PNPM}
    [ledger] = world.records("projects/*/rules.json")
    assert "deleted" not in {history["state"] for history in ledger["history"].values()}
    assert world.json("status", cwd=further)["problems"] == []

    (further / "CLAUDE.md").write_text("")
    assert ROUND not in texts(world, further)
    [ledger] = world.records("projects/*/rules.json")
    assert [h["text"] for h in ledger["history"].values() if h["state"] == "deleted"] == [ROUND]


def test_a_merge_is_noticed_from_a_workspace(world):
    main, further = repository(world, colocated=True)
    world.install()
    world.run("rule", "add", PNPM)
    assert PNPM in Session(world, further).start()["model"]
    jj(world, "commit", "-m", "A rule", cwd=main)
    jj(world, "bookmark", "set", "master", "-r", "@-", cwd=main)
    assert texts(world, further) == set()


def test_a_settings_file_that_jj_tracks_gets_no_hook(world):
    main, _ = repository(world, colocated=False)
    settings_of(main).parent.mkdir(), settings_of(main).write_text("{}")
    jj(world, "status", cwd=main)
    said = world.refusal("check", "on", draft(world, NO_NPM), "--yes")
    assert "jj tracks .claude/settings.local.json" in said and settings_of(main).read_text() == "{}"


def test_a_tracked_file_is_known_however_long_its_path(world):
    main, _ = repository(world, colocated=False)
    names = ["short", f"{'a' * 100}/{'b' * 100}"]
    for name in names:
        (main / name).parent.mkdir(exist_ok=True), (main / name).write_text("x")
    jj(world, "status", cwd=main)
    assert [tracks(main, name) for name in (*names, "hort", "cart.py")] == [
        True,
        True,
        False,
        False,
    ]


def test_a_clone_cannot_pass_a_folder_off_as_another_project(world):
    repository(world, colocated=False)
    world.plant("A private thought")
    (clone := world.repository("clone") / "src/.jj").mkdir()
    (clone / "repo").write_text("../../../shop/.jj/repo")
    assert world.seeds(cwd=clone.parent) == []


def test_what_was_stored_for_a_workspace_as_a_project_of_its_own_joins(world):
    main, further = repository(world, colocated=False)
    (further / ".jj").rename(further / "unseen")  # as earlier releases saw it
    seeds = {world.plant("Here", cwd=main), world.plant("There", cwd=further)}
    world.run("rule", "add", ROUND, "--scope", "private", cwd=main)
    check = switch_on(world, NO_NPM, PNPM, "--scope", "private", cwd=further)
    [rule] = world.json("rule", "list", cwd=further)
    world.run("rule", "edit", rule["id"], reworded := "Only pnpm installs packages.", cwd=further)
    (further / "unseen").rename(further / ".jj")

    world.install(), world.install()
    for folder in (main, further):
        assert {each["id"] for each in world.seeds(cwd=folder)} == seeds
        rules = {each["text"]: each["id"] for each in world.json("rule", "list", cwd=folder)}
        assert rules.keys() == {ROUND, reworded} and rules[reworded] == rule["id"]
        assert world.json("check", "show", check, cwd=folder)["on"]
    [problem] = world.json("status")["problems"]
    assert f"The rule of the check {check} has changed" in problem


def test_a_subfolders_anchors_follow_and_its_checks_go_off_with_a_word(world):
    main, _ = repository(world, colocated=False)
    (main / ".jj").rename(main / "unseen")
    seed = world.plant("Totals drift", "--file", "cart.py:1-2", cwd=main / "src")
    check = switch_on(world, {"edit": ["gen/*.py"]}, ROUND, "--scope", "private", cwd=main / "src")
    (main / "unseen").rename(main / ".jj")

    world.install()
    [anchor] = world.json("seed", "show", seed)["anchors"]
    assert (anchor["path"], anchor["state"]) == ("src/cart.py", "same")
    assert not world.json("check", "show", check)["on"]
    assert f"its own checks are off: {check}" in Session(world).start()["user"]
