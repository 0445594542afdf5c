import json
import shlex
from datetime import UTC, date, datetime, timedelta
from pathlib import Path

import pytest

from reflectd import hosts
from reflectd.config.loading import load_config
from reflectd.corrections import storage
from reflectd.corrections.record import Proposal
from reflectd.rules import changes, health, reach
from reflectd.rules.ledger import Recurrence
from reflectd.rules.note import write
from reflectd.rules.recur import recur
from reflectd.store import projects
from tests.harness.replies import PNPM

SCOPES = ("project", "private", "user")
BY_HAND = """\
---
description: no instruction
---
# Shop

Never push to main.
Ask before adding a dependency. It costs us audits.

- Use npm to install packages, and
  commit the lockfile.
  - **Run the linter first.**

Before each commit, run:

```sh
make lint
make test
```

<!-- Nobody sees this comment. -->
@docs/more.md
"""


@pytest.fixture
def file(world):
    return world.project / "CLAUDE.md"


def scopes(world, **options):
    return [rule["scope"] for rule in world.json("rule", "list", **options)]


def one_in_each_scope(world):
    return [world.json("rule", "add", f"Mind the {s} things.", "--scope", s) for s in SCOPES]


def note(world):
    return write(projects.find(), load_config(), hosts.DEFAULT, world.project, world.env).text


def test_each_answer_names_the_file_and_clear_keeps_to_its_scope(world):
    for added in one_in_each_scope(world):
        name = added["file"].replace(f"{world.project}/", "").replace(str(world.home), "~")
        assert added["text"] in Path(added["file"]).read_text()
        for command in (["add", added["text"]], ["list"], ["forget", added["id"]], ["undo"]):
            assert name in world.run("rule", *command)
    world.run("rule", "clear", "--yes")
    assert scopes(world) == ["private", "user"]
    world.run("rule", "clear", "--scope", "USER", "--yes")
    assert scopes(world) == ["private"] and not list(world.home.glob(".claude/rules/*"))
    world.run("rule", "undo", "--scope", "project")
    assert scopes(world) == ["project", "private"]


def test_undo_takes_back_only_what_was_done_from_this_project(world):
    other = world.repository("other")
    world.run("rule", "add", PNPM, "--scope", "user")
    assert "no change to undo" in world.refusal("rule", "undo", cwd=other)
    world.run("rule", "add", "Answer in plain words.", "--scope", "user", cwd=other)
    world.run("rule", "undo")
    assert [rule["text"] for rule in world.json("rule", "list")] == ["Answer in plain words."]
    assert "no change to undo" in world.refusal("rule", "undo")
    world.run("rule", "undo", "--scope", "user")
    assert scopes(world) == []


def test_a_move_is_one_step_to_undo(world, file):
    rule, before = world.json("rule", "add", PNPM)["id"], file.read_bytes()
    moved = world.json("rule", "move", rule, "--scope", "user", "--path", "web/**")
    assert moved["paths"] == ["web/**"] and PNPM not in file.read_text()
    assert "moved 1 rule" in world.run("rule", "undo")
    assert file.read_bytes() == before and scopes(world) == ["project"]
    assert not Path(moved["file"]).exists()


def test_the_same_rule_in_a_second_project_brings_an_offer(world):
    other = world.repository("other")
    assert "--scope user" not in world.run("rule", "add", PNPM)
    offer = world.run("rule", "add", "Always install packages with pnpm.", cwd=other)
    assert "same rule in shop" in offer
    world.run(*offer.split("reflectd ")[-1].split(), cwd=other)
    assert scopes(world, cwd=other) == ["user"]
    assert not world.json(
        "rule", "add", "always install packages with pnpm", cwd=world.repository("third")
    )["new"]


def test_a_projects_copy_of_a_user_rule_is_pointed_out_and_can_be_dropped(world):
    other, rule = world.repository("other"), world.json("rule", "add", PNPM)["id"]
    world.run("rule", "add", PNPM, cwd=other)
    assert "copy in shop" in world.run("rule", "move", rule, "--scope", "user", cwd=other)
    assert f"forget this copy: reflectd rule forget {rule}" in world.run("rule", "list")
    world.run("rule", "forget", rule)
    assert scopes(world) == scopes(world, cwd=other) == ["user"]


def test_a_narrower_rule_is_no_duplicate_of_a_wider_one(world, file):
    (folder := world.project / ".claude/rules").mkdir(parents=True)
    (folder / "web.md").write_text(f"---\npaths: web/**\n---\n{PNPM}\n")
    assert not world.json("rule", "add", PNPM, "--path", "web/**")["new"]
    assert world.json("rule", "add", PNPM)["new"] and PNPM in file.read_text()
    text, later = "Keep functions short.", {"CLAUDE_CODE_SESSION_ID": "later"}
    world.run("rule", "add", text, "--scope", "private", "--path", "*.py")
    hint = world.run("rule", "add", text, "--scope", "project", env=later)
    moved = world.json(*shlex.split(hint.split("To move it: reflectd ")[1]))
    assert (moved["scope"], moved["paths"], moved["recurrences"]) == ("project", [], 0)


def test_a_proposal_is_accepted_in_any_scope_and_its_quote_stays_with_the_rule(world):
    for number, (proposed, chosen) in enumerate([("user", []), ("user", ["--scope", "private"])]):
        said, text = f"no, it's `{number}`", f"Mind thing {number} well."
        seed = Proposal(title=text, scope=proposed, paths=["*.ts"], said=said)
        seed = storage.put(projects.find(), seed)[0]
        rule = world.json("rule", "accept", seed.id, *chosen)
        assert (rule["scope"], rule["paths"]) == ([proposed, *chosen][-1], ["*.ts"])
        assert world.json("rule", "move", rule["id"], "--scope", "project")["said"] == said
    assert world.seeds("active") == []


@pytest.mark.parametrize("glob", ["", "/etc/*", "../x", "~/x", "a\nb: c", "a\x1b[2J"])
def test_a_path_that_is_no_glob_in_the_project_is_refused(world, glob):
    assert "no glob" in world.refusal("rule", "add", PNPM, "--path", glob)
    assert world.git("status", "--short") == ""


def test_hand_written_lines_have_ids_and_count_but_are_never_edited(world, file):
    file.write_text(BY_HAND)
    (world.project / "docs").mkdir()
    (world.project / "docs/more.md").write_text("Deploy with API_KEY=abcd1234 set.")
    listed = {rule["text"]: rule for rule in world.json("rule", "list", "--all")}
    *own, imported = listed
    assert own == [
        "Never push to main.",
        "Ask before adding a dependency. It costs us audits.",
        "Use npm to install packages, and commit the lockfile.",
        "**Run the linter first.**",
        "Before each commit, run: `make lint; make test`",
    ]
    assert imported.startswith("Deploy with") and "abcd1234" not in imported
    assert scopes(world) == [] and all(rule["loads"] for rule in listed.values())
    push, ask, npm, lint = (listed[text]["id"] for text in own[:4])
    assert world.json("rule", "add", "ask before adding a dependency")["id"] == ask
    assert world.json("rule", "add", "Run the linter first.")["id"] == lint
    for session in "ab":
        env = {"CLAUDE_CODE_SESSION_ID": session}
        told = world.run("rule", "add", "not main!", "--same-as", push[:5], env=env)
    assert f"/reflectd:enforce {push}" in told and len(world.seeds()) == 1
    for command in (["forget", push], ["edit", push, PNPM], ["move", push, "--scope", "user"]):
        assert "CLAUDE.md, line 6" in world.refusal("rule", *command)
    assert file.read_text() == BY_HAND
    reversal = "Use pnpm to install packages, and commit the lockfile."
    assert world.json("rule", "add", reversal)["similar"] == [npm]
    assert "still says otherwise" in world.run("rule", "add", reversal, "--replace", npm)
    assert file.read_text().startswith(BY_HAND)


def test_a_correction_older_than_its_rule_is_no_recurrence(world, file):
    file.write_text("Never push to main.\n")
    world.run("rule", "add", PNPM)
    now, project = datetime.now(UTC), projects.find()
    moments = [
        {"date": date.today() - timedelta(1)},
        {"date": date.today(), "at": now - timedelta(minutes=5)},
        {"date": date.today(), "at": now + timedelta(seconds=5)},
    ]
    with changes.editing(project, load_config()) as rules:
        for rule in rules.everything:
            for number, moment in enumerate(moments):
                recur(project, rules, rule, Recurrence(session=str(number), **moment))
    counted = [rule["evidence"] for rule in world.json("rule", "list", "--all")]
    assert [[each["session"] for each in evidence] for evidence in counted] == [["2"], ["2"]]


def test_a_file_in_conflict_is_refused_with_the_cause_and_loses_no_rule(world, file):
    world.run("rule", "add", "Run the linter first.")
    world.git("add", "."), world.git("commit", "-qm", "Rules"), world.git("branch", "side")
    for branch in ("side", "-"):
        world.git("switch", "-q", branch)
        world.run("rule", "add", f"Mind the things of {branch} well.")
        world.git("commit", "-qam", "A rule")
    world.exec(
        "git", "-c", "user.name=T", "-c", "user.email=t@x.invalid", "merge", "side", status=1
    )
    before = file.read_text()
    assert "CLAUDE.md, line 5: a merge conflict" in world.refusal("rule", "add", PNPM)
    assert "merge conflict" in health.problems(projects.find(), load_config())[0]
    assert file.read_text() == before and len(scopes(world)) == 3
    world.git("checkout", "--ours", "CLAUDE.md")
    assert world.json("rule", "add", PNPM)["new"]


def test_a_rule_in_a_generated_place_is_named_and_can_be_moved_out(world, file):
    rule = world.json("rule", "add", PNPM)["id"]
    file.write_text(block := f"<!-- tool:begin -->\n{file.read_text()}<!-- tool:end -->\n")
    [problem] = health.problems(projects.find(), load_config())
    world.run(*problem.split("`")[1].split()[1:])
    assert health.problems(projects.find(), load_config()) == []
    assert file.read_text().index(PNPM) > block.index("tool:end") - len(PNPM) and rule in problem
    file.write_text("# Shop\n\nThis file is auto-generated from .ruler/.\n")
    assert "CLAUDE.md says that it is generated" in world.run(
        "rule", "add", "Run the linter first."
    )
    world.configure(rules__file="CLAUDE.md")
    (world.project / ".gitignore").write_text("CLAUDE.md")
    assert "git ignores CLAUDE.md" in world.run("rule", "add", "Keep functions short.")
    assert "may be overwritten" in world.run("rule", "add", "Squash before you merge.")


def test_the_note_has_a_cap_and_what_is_left_out_is_reported(world):
    assert not world.json("rule", "add", PNPM, "--scope", "private")["loads"]
    assert "reflectd install" in world.run("rule", "list")
    world.install()
    for number in range(4):
        last = world.json("rule", "add", f"Mind {number} " + "well " * 350, "--scope", "private")
    assert [rule["loads"] for rule in world.json("rule", "list")] == [True] * 4 + [False]
    assert len(note(world)) <= reach.NOTE_CHARACTERS and "1 more did not fit" in note(world)
    assert "⚠ not sent to Claude Code" in world.run("rule", "list")
    for command in ("status", "doctor"):
        assert last["id"] in world.run(command, status=None)


def test_the_note_says_which_loaded_rule_a_new_one_replaces(world):
    rule = world.json("rule", "add", "Use mocks in tests.")["id"]
    world.git("add", "."), world.git("commit", "-qm", "Rules")
    assert note(world) == ""
    world.git("worktree", "add", "-q", side := world.home / "side")
    world.run("rule", "add", "Never use mocks in tests.", "--replace", rule, cwd=side)
    assert "Never use mocks in tests. (This replaces" in note(world)
    assert "Use mocks in tests. ⚠ replaced by" in world.run("rule", "list")


def test_the_note_brings_nothing_that_the_user_excluded(world, file):
    file.write_text(f"## Skill Memories\n- **2025-01-01**: {PNPM}\n")
    world.settings_file.write_text(json.dumps({"claudeMdExcludes": [str(file)]}))
    world.install()
    assert note(world) == "" and not world.json("rule", "list")[0]["loads"]
    assert world.json("rule", "add", PNPM)["loads"] and PNPM in note(world)


def test_a_shared_rules_folder_is_not_written_in_and_a_category_imports_nothing(world, file):
    (shared := world.home / "shared").mkdir()
    (world.project / ".claude").mkdir()
    (world.project / ".claude/rules").symlink_to(shared)
    world.run("rule", "add", PNPM, "--path", "web/**")
    assert PNPM in note(world) and not list(shared.iterdir())
    world.run("rule", "add", "Keep functions short.", "--category", "@src/cart.py")
    assert "### `@src/cart.py`" in file.read_text()


def test_a_ledger_that_does_not_parse_is_named_and_silences_no_rule(world):
    world.run("rule", "add", PNPM, "--scope", "private")
    (projects.find().data / "rules.json").write_text("{")
    assert PNPM in note(world) and "rules.json does not parse" in world.run("status")
