"""A rule keeps its id and its history, and holds wherever nobody has deleted it."""

import json
import random
import shutil
from datetime import date
from pathlib import Path

import pytest

from reflectd.config.loading import load_config
from reflectd.rules import ruleset
from reflectd.store import projects
from tests.harness.replies import PNPM

TYPO = "Squash before mergign, for a clean log."
TODAY = date.today().isoformat()


@pytest.fixture
def file(world):
    return world.project / "CLAUDE.md"


def listed(world, **options):
    rules = world.json("rule", "list", **options)
    return {rule["text"]: (rule["id"], rule["recurrences"]) for rule in rules}


def recurred(world, text, *options, **more):
    rule = world.json("rule", "add", text, *options, **more)["id"]
    again = {"CLAUDE_CODE_SESSION_ID": "later"}
    world.run("rule", "add", "again", "--same-as", rule, env=again, **more)
    return rule


def change(file, old, new):
    assert old in file.read_text()
    file.write_text(file.read_text().replace(old, new))


def commit(world, cwd=None):
    world.git("add", ".", cwd=cwd), world.git("commit", "-qm", "Rules", cwd=cwd)


def test_an_edit_by_hand_a_move_and_a_change_of_scope_keep_the_history(world, file):
    world.run("rule", "add", PNPM)
    rule, text = recurred(world, TYPO), "Keep one commit for each change."
    change(file, TYPO, text)
    assert listed(world)[text] == (rule, 1) and "<!--" not in file.read_text()
    line = f"- **{TODAY}**: {text}\n"
    change(file, line, "")
    (world.project / ".claude").mkdir()
    (world.project / ".claude/CLAUDE.md").write_text(f"## Skill Memories\n### Git\n{line}")
    assert listed(world)[text] == (rule, 1)
    for scope in ("private", "user", "project"):
        moved = world.json("rule", "move", rule, "--scope", scope)
        assert (moved["id"], moved["scope"], moved["recurrences"]) == (rule, scope, 1)
        assert (moved["date"], moved["category"]) == (TODAY, "Git")
        assert len(world.json("rule", "list")) == 2
    assert world.json("rule", "edit", rule, TYPO)["id"] == rule
    assert listed(world)[TYPO] == (rule, 1)


def test_a_look_alike_with_another_date_or_place_is_another_rule(world, file):
    rule = recurred(world, "Use mocks in tests.", "--category", "Testing")
    other = recurred(world, "Use npm, not pnpm.", "--category", "Tooling")
    change(file, f"{TODAY}**: Use mocks", "2020-01-01**: Never use mocks")
    change(
        file, f"- **{TODAY}**: Use npm, not pnpm.", f"\n### Git\n- **{TODAY}**: Use pnpm, not npm."
    )
    now = listed(world).values()
    assert len(now) == 2 and all(i not in (rule, other) and n == 0 for i, n in now)


def test_a_reversal_by_command_starts_afresh_and_the_old_wording_can_return(world, file):
    rule = recurred(world, "Use mocks in tests.")
    new = world.json("rule", "add", "Never use mocks in tests.", "--replace", rule)
    assert new["id"] != rule and new["recurrences"] == 0
    change(file, "Never use mocks", "Avoid fakes")
    back = world.json("rule", "add", "Never use mocks in tests.")
    assert back["new"] and listed(world)["Avoid fakes in tests."][0] == new["id"] != back["id"]
    assert listed(world)["Never use mocks in tests."][0] == back["id"]


@pytest.mark.parametrize("seed", range(3))
def test_any_lines_reworded_in_place_keep_their_ids(world, file, seed):
    dice, here, settings = random.Random(seed), projects.find(), load_config()
    rows = [[f"2026-01-0{dice.randint(1, 2)}", f"Mind thing {n} well."] for n in range(12)]

    def ids():
        lines = [
            f"### C{n}\n" * (n % 5 == 0) + f"- **{d}**: {t}\n" for n, (d, t) in enumerate(rows)
        ]
        file.write_text("## Skill Memories\n" + "".join(lines))
        return [rule.id for rule in ruleset.read(here, settings).rules]

    first = ids()
    for _ in range(10):
        for row in dice.sample(rows, dice.randint(1, 12)):
            row[1] = f"Now {dice.random()} matters."
        assert ids() == first


def test_a_rule_edited_in_its_own_worktree_is_told_in_its_new_words_elsewhere(world):
    world.git("worktree", "add", "-q", side := world.home / "side")
    rule = recurred(world, TYPO, cwd=side)
    change(side / "CLAUDE.md", "mergign", "merging")
    assert listed(world) == listed(world, cwd=side) == {TYPO.replace("ign", "ing"): (rule, 1)}
    assert "not merged here yet" in world.run("rule", "list")
    (side / "CLAUDE.md").write_text("")
    assert listed(world) == {}
    world.git("worktree", "remove", "--force", side)
    assert listed(world) == {}


def test_a_rule_that_was_merged_and_then_deleted_does_not_come_back(world, file):
    world.git("worktree", "add", "-q", side := world.home / "side")
    world.run("rule", "add", PNPM, cwd=side)
    commit(world, side), world.git("merge", "side")
    file.write_text("# Mine\n")
    assert listed(world) == {} and PNPM in listed(world, cwd=side) and listed(world) == {}
    world.git("worktree", "remove", side)
    assert listed(world) == {}


def test_a_rule_committed_on_a_branch_holds_on_the_others(world, file):
    rule = recurred(world, PNPM)
    world.git("switch", "-qc", "side"), commit(world), world.git("switch", "-q", "-")
    file.write_text(f"## Skill Memories\n\n### General\n- **{TODAY}**: {TYPO}\n")
    assert listed(world)[PNPM] == (rule, 1) and listed(world)[TYPO][1] == 0
    world.run("rule", "forget", rule)
    assert list(listed(world)) == [TYPO]
    world.run("rule", "undo")
    assert listed(world)[PNPM] == (rule, 1)


def test_a_removed_worktrees_rule_can_be_reworded_and_written_here(world, file):
    world.git("worktree", "add", "-q", side := world.home / "side")
    rule = recurred(world, TYPO, cwd=side)
    world.git("worktree", "remove", "--force", side)
    world.git("worktree", "add", "-q", side)
    assert listed(world, cwd=side) == {TYPO: (rule, 1)}
    world.run("rule", "edit", rule, PNPM)
    assert not file.exists()
    world.run("rule", "move", rule, "--scope", "project")
    assert PNPM in file.read_text() and listed(world) == {PNPM: (rule, 1)}


def test_a_teammates_rule_on_a_checked_out_branch_stays_on_that_branch(world, file):
    world.git("worktree", "add", "-q", side := world.home / "side")
    (side / "CLAUDE.md").write_text(f"## Skill Memories\n- **{TODAY}**: {PNPM}\n")
    commit(world, side)
    assert PNPM in listed(world, cwd=side) and listed(world) == {}


def test_a_rule_of_format_1_keeps_its_id_though_it_was_edited_before_the_upgrade(world, file):
    samples, data = Path(__file__).parents[1] / "format-1", projects.find().data
    shutil.copy(samples / "data/projects/shop-db14299d/rules.json", data)
    file.write_text((samples / "rules.md").read_text().replace("Install packages", "Install"))
    assert listed(world)[PNPM.replace(" packages", "")] == ("f283d1e2", 1)
    assert world.json("rule", "forget", "5c4a702e")["id"] == "5c4a702e"


def test_forgetting_another_worktrees_rule_can_be_undone_after_that_has_gone(world):
    world.git("worktree", "add", "-q", side := world.home / "side")
    rule = recurred(world, PNPM, cwd=side)
    assert "~/side/CLAUDE.md" in world.run("rule", "forget", rule)
    assert listed(world) == listed(world, cwd=side) == {}
    world.git("worktree", "remove", "--force", side)
    world.run("rule", "undo")
    assert listed(world) == {PNPM: (rule, 1)} and not side.exists()


def test_a_rule_of_format_1_on_another_branch_is_not_taken_for_deleted(world):
    world.git("worktree", "add", "-q", side := world.home / "side")
    (side / "CLAUDE.md").write_text(f"## Skill Memories\n- **{TODAY}**: {PNPM}\n")
    history = {"f283d1e2": {"text": PNPM, "session": "a", "branch": "ref: refs/heads/side"}}
    (projects.find().data / "rules.json").write_text(json.dumps({"format": 1, "history": history}))
    assert not ruleset.read(projects.find(), load_config()).was_removed("f283d1e2")
    assert listed(world, cwd=side) == listed(world) == {PNPM: ("f283d1e2", 0)}


def test_a_rule_reworded_while_its_file_is_renamed_keeps_its_id(world, file):
    rule = recurred(world, TYPO)
    change(file, TYPO, PNPM)
    file.rename(world.project / "AGENTS.md")
    assert listed(world) == {PNPM: (rule, 1)}


@pytest.mark.parametrize("is_tracked", [True, False])
def test_a_stashed_rule_still_holds(world, file, is_tracked):
    if is_tracked:
        file.write_text("# Shop\n"), commit(world)
    rule = recurred(world, PNPM)
    world.git("stash", "-u")
    assert listed(world) == {PNPM: (rule, 1)}
    world.git("stash", "pop")
    assert listed(world) == {PNPM: (rule, 1)}
    file.write_text("# Shop\n")
    assert listed(world) == {}


def test_adding_a_removed_worktrees_rule_again_writes_it_here(world, file):
    world.git("worktree", "add", "-q", side := world.home / "side")
    rule, other = recurred(world, PNPM, cwd=side), recurred(world, TYPO, cwd=side)
    world.git("worktree", "remove", "--force", side)
    assert f"Added {rule} to CLAUDE.md" in world.run("rule", "add", PNPM)
    assert "No longer sent" in world.run("rule", "forget", other)
    assert PNPM in file.read_text() and listed(world) == {PNPM: (rule, 1)}
