"""In both real clients: a rule is stored once, reaches each once, and hides nothing in either."""

import pytest

from tests.harness.replies import PNPM
from tests.rules.test_loading import OURS, lay_out, marks, request

FILLER = "Words that fill the file.\n\n" * 1210


@pytest.fixture
def both(world, codex):
    world.install(), codex.install()
    return lambda: (request(world), codex.exec("hello", "ok")[0].text)


def ways(rule):
    return [host["by"] for host in rule["hosts"].values()]


LAYOUTS = {
    "neither": ({}, "AGENTS.md", ["file", "file"]),
    "CLAUDE.md": ({"CLAUDE.md": "MARK_c"}, "CLAUDE.md", ["file", "note"]),
    "AGENTS.md": ({"AGENTS.md": "MARK_a"}, "AGENTS.md", ["file", "file"]),
    "both": ({"CLAUDE.md": "MARK_c", "AGENTS.md": "MARK_a"}, "CLAUDE.md", ["file", "note"]),
    "import": ({"CLAUDE.md": "@AGENTS.md", "AGENTS.md": "MARK_a"}, "AGENTS.md", ["file", "file"]),
    "at the cut": ({"AGENTS.md": f"{FILLER}MARK_last\n"}, OURS, ["file", "note"]),
}


@pytest.mark.parametrize(("files", "expected", "by"), LAYOUTS.values(), ids=list(LAYOUTS))
def test_a_rule_reaches_both_hosts(world, both, files, expected, by):
    lay_out(world.project, files)
    before = [marks(sent) for sent in both()]
    assert {*before[0], *before[1]} == set(marks(" ".join(files.values())))
    added = world.json("rule", "add", PNPM)
    assert (added["file"], ways(added)) == (str(world.project / expected), by)
    assert sum(path.read_text().count(PNPM) for path in world.project.rglob("*.md")) == 1
    assert [(sent.count(PNPM), marks(sent)) for sent in both()] == [(1, had) for had in before]


def test_every_scope_reaches_codex_and_paths_are_put_in_words(world, codex, both):
    (codex.folder / "AGENTS.md").write_text("MARK_own\n")
    for scope in ("private", "user"):
        world.run("rule", "add", f"Mind MARK_{scope} at all times.", "--scope", scope)
    world.run("rule", "add", "Mind MARK_paths at all times.", "--path", "web/**")
    in_claude, in_codex = both()
    assert marks(in_claude) == ["MARK_private", "MARK_user"]
    assert marks(in_codex) == ["MARK_own", "MARK_paths", "MARK_private", "MARK_user"]
    assert "match `web/**`: Mind MARK_paths" in in_codex


def test_a_line_typed_into_the_users_file_or_a_file_for_paths_reaches_both_once(world, both):
    places = {"user": "--scope=user", "paths": "--path=web/**", "private": "--scope=private"}
    for name, where in places.items():
        file = world.json("rule", "add", f"Mind the {name} things at all times.", where)["file"]
        with open(file, "a") as opened:
            opened.write(f"Mind MARK_{name} too.\n")
    assert len(world.json("rule", "list")) == len(world.json("rule", "list", "--all")) == 6
    counts = [[sent.count(f"MARK_{name}") for name in places] for sent in both()]
    assert counts == [[1, 0, 1], [1, 1, 1]]  # Claude Code waits for a matching file


def test_a_rule_past_codexs_cut_is_sent_by_note_and_that_is_said(world, both):
    world.run("rule", "add", PNPM)
    file = world.project / "AGENTS.md"
    file.write_text(FILLER * 2 + file.read_text())
    assert [sent.count(PNPM) for sent in both()] == [1, 1]
    assert "cuts its file off" in world.run("rule", "list")
    assert "cuts its instructions off before 1 rule" in world.run("doctor", status=None)


def test_a_rule_at_the_top_pushes_no_packages_instructions_past_the_cut(world, codex, both):
    lay_out(world.project, {"AGENTS.md": "MARK_a\n", "src/AGENTS.md": f"{FILLER}MARK_last\n"})
    world.run("rule", "add", PNPM)
    sent = codex.exec("hello", "ok", cwd=world.project / "src")[0].text
    assert sent.count(PNPM) == 1 and marks(sent) == ["MARK_a", "MARK_last"]


def test_with_codex_alone_rules_go_into_its_own_files(world, codex):
    codex.install()
    project = world.json("rule", "add", PNPM)
    user = world.json("rule", "add", "Mind MARK_user at all times.", "--scope", "user")
    assert project["file"] == str(world.project / "AGENTS.md")
    assert user["file"] == str(codex.folder / "AGENTS.md") and list(user["hosts"]) == ["codex"]
    sent = codex.exec("hello", "ok")[0].text
    assert sent.count(PNPM) == 1 and marks(sent) == ["MARK_user"]


def test_a_hand_written_line_that_the_other_host_was_corrected_on_reaches_it(world, both):
    (world.project / "CLAUDE.md").write_text(page := f"- {PNPM}\n- Keep MARK_rest short.\n")
    assert "not sent to Codex" in world.run("rule", "list", "--all")
    assert ways(world.json("rule", "add", PNPM)) == ["file", "note"]
    assert [(sent.count(PNPM), marks(sent)) for sent in both()] == [(1, ["MARK_rest"]), (1, [])]
    assert (world.project / "CLAUDE.md").read_text() == page
