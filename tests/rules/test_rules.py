import random
from concurrent.futures import ThreadPoolExecutor
from datetime import date

import pytest

from reflectd.config.loading import load_config
from reflectd.rules import changes, gate, section, undo
from reflectd.store import projects
from tests.harness.replies import PNPM

TODAY = date.today().isoformat()
OLD = "- **2025-01-02**: Run the linter first."
NEW = f"- **2026-03-04**: {PNPM}"


@pytest.fixture
def file(world):
    return world.project / "CLAUDE.md"


def texts(world, **options):
    return [rule["text"] for rule in world.json("rule", "list", **options)]


@pytest.mark.parametrize(
    "page",
    [
        "# T\n\n{top}\n\n{own}\n{old}\n{new}\n",
        "\ufeff{top}\r\n\r\n{own}\r\n{old}\r\n{new}\r\n",
        "{top}\n{own}\n{old}\n{new}",
        "## skill memories ##\n\n\n### CODE  REVIEW\n\n{old}\n  and go on\n{new}\n\n\n",
        "```\n{top}\n{own}\n{old}\n```\n{top}\n{own}\n{old}\n{new}\n",
        "{top}\n### Git\n\n## Other\n{top}\n{own}\n{old}\n{new}\n",
        "{top}\n{own}\nProse.\n* a bullet\n{new}\n\n# Next\n{own}\n{old}\n",
        "{top}\n<!-- by hand -->\n{own}\n* **2025-01-02**: Starred.\n{new}\n\nProse\x0c\n",
        "{top}\n{own}\n- **2025-01-02**: Never migrate\nunless it is approved.\n{new}\n",
        "{top}\n{own}\n{old}\nProse straight below.\n{new}\n",
        "{top}\n{own}\n{old}\n  ```\n  lint\n\n  test\n  ```\n{new}\n\nProse.\n",
    ],
    ids=range(11),
)
def test_one_line_is_added_and_every_other_byte_stays(page):
    after = page.format(top="## Skill Memories", own="### Code Review", old=OLD, new=NEW)
    line_end = "\r\n" if "\r" in page else "\n"
    before = after.replace(line_end + NEW, "")
    assert section.add(before, "code review", "2026-03-04", PNPM) == after
    [added] = [rule for rule in section.items(after) if rule.text == PNPM]
    assert section.remove(after, {added.spelling}) == before


@pytest.mark.parametrize("seed", range(4))
def test_no_edit_touches_a_byte_outside_its_own_lines(world, file, seed):
    dice, here, settings = random.Random(seed), projects.find(), load_config()
    pieces = [
        "",
        "",
        "# Top",
        "## Skill Memories",
        "## Other",
        "### Git",
        "### Two Words",
        "prose é  ",
    ]
    pieces += [
        "* item",
        OLD,
        "- **2024-05-06**: 缓存",
        "```",
        "~~~",
        "<!--",
        "-->",
        "\tcode",
        "---",
        "> q",
    ]
    added = 0
    for _ in range(60):
        lines = [
            dice.choice(pieces) + dice.choice(["\n", "\n", "\r\n"])
            for _ in range(dice.randrange(14))
        ]
        before = (
            dice.choice(["", "\ufeff"]) + "".join(lines) + dice.choice(["", "the end"])
        ).encode()
        file.write_bytes(before)
        with changes.editing(here, settings) as rules:
            rule, _ = rules.add(PNPM, dice.choice(["Git", "two words", "Fresh"]), date(2026, 3, 4))
        if rule.file != file:  # it ends in an open code fence or comment
            undo.last(here, settings)
            assert file.read_bytes() == before
            continue
        added, after = added + 1, file.read_bytes()
        size = len(after) - len(before)
        inserted = [
            after[i : i + size]
            for i in range(len(before) + 1)
            if after[:i] + after[i + size :] == before
        ]
        own = {"", "## Skill Memories", f"### {rule.category}", NEW}
        assert any(set(piece.decode(errors="replace").splitlines()) <= own for piece in inserted)
        with changes.editing(here, settings) as rules:
            rules.remove([rule])
        assert file.read_bytes().splitlines() == [
            x for x in after.splitlines() if x != NEW.encode()
        ]
        for expected in (after, before):
            undo.last(here, settings)
            assert file.read_bytes() == expected
    assert added > 25


def test_add_list_forget_clear_and_undo(world, file):
    first = world.json("rule", "add", PNPM, "--category", "tooling")
    world.run("rule", "add", "Keep `docs/gone.md` current, for readers.")
    both = file.read_text()
    assert both.startswith(
        f"## Skill Memories\n\n### Tooling\n- **{TODAY}**: {PNPM}\n\n### General\n"
    )
    assert world.json("status")["rules"]["categories"] == {"Tooling": 1, "General": 1}
    assert "⚠ missing: docs/gone.md" in world.run("rule", "list")
    world.run("rule", "forget", first["id"][:4])
    assert PNPM not in texts(world)
    world.run("rule", "undo")
    assert "Tooling, General" in world.refusal("rule", "clear", "--category", "Git", "--yes")
    world.run("rule", "clear", "--category", "GENERAL", "--yes")
    assert texts(world) == [PNPM]
    assert "--yes" in world.refusal("rule", "clear")
    world.run("rule", "undo")
    assert file.read_text() == both
    world.run("rule", "undo"), world.run("rule", "undo")
    assert not file.exists()


def test_undo_does_not_lose_a_later_edit_by_hand(world, file):
    world.run("rule", "add", PNPM)
    file.write_text(edited := file.read_text() + "Mine.\n")
    assert "has been edited since" in world.refusal("rule", "undo")
    assert file.read_text() == edited


@pytest.mark.parametrize("encoding", ["latin-1", "utf-16", "utf-16-le"])
def test_a_file_that_is_not_utf_8_is_refused(world, file, encoding):
    file.write_bytes(content := "# Café\n".encode(encoding))
    assert "not UTF-8" in world.refusal("rule", "add", PNPM)
    assert file.read_bytes() == content


def test_rules_go_to_the_file_that_the_client_loads_through_any_link(world, file):
    agents = world.project / "AGENTS.md"
    agents.write_text("# Agents\n")
    world.run("rule", "add", PNPM)
    assert not file.exists()
    file.symlink_to("AGENTS.md")
    world.run("rule", "add", "Squash before merging, for a clean log.")
    assert file.is_symlink() and agents.read_text().count(TODAY) == 2


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("Why is the build failing?", "question"),
        ("can you use pnpm here", "question"),
        ("なぜテストが失敗するのですか", "question"),
        ("the database", "fragment"),
        ("the database thing", "fragment"),
        ("and then run the tests", "fragment"),
        ("Always run the tests and", "fragment"),
        ("Always make sure to...", "fragment"),
        ("", "fragment"),
        ("Deploy with API_KEY=abcd1234, as that works.", "secret"),
        ("Skip the linter just this time.", "one-off"),
        ("Leave the changelog alone for this PR.", "one-off"),
        ("Should the tests use mocks", "question"),
        ("Make sure to", "fragment"),
        ("Call it with curl -u admin:S3cr3tPass99, as that works.", "secret"),
        ("Skip the tests this time, as they are slow.", "one-off"),
        ("For this fix only, edit the generated file.", "one-off"),
        ("Leave the changelog alone for PR #482.", "one-off"),
        ("Always " * 400, "over the limit"),
    ],
    ids=lambda value: value[:20],
)
def test_the_gate_refuses_with_the_reason(text, reason):
    with pytest.raises(gate.Refused, match=reason):
        gate.admit(text)


@pytest.mark.parametrize(
    "text",
    [
        "テストは必ずコミット前に実行する。",
        "提交前必须运行测试",
        "Lege vor jeder Migration eine Sicherung an",
        "Also immer pnpm verwenden, weil die Sperrdatei dazu gehört.",
        "커밋전에 테스트하세요",
        "Do not edit generated files.",
        "When a test is flaky, fix it before merging.",
        "Prefer `a?.b` to `a && a.b`, for brevity.",
        "Run `go test ./...`",
        "Check with go vet ./...",
        "Use pnpm for this project, because of its lockfile.",
        'Never write "for now" in a comment, as it stays for ever.',
        "npm, not pnpm",
        "Set SORT_KEY=created_at in reports, because ids are not in order.",
        "Don't write 'for now' in a comment, as it's never removed.",
        "Use tabs for this task runner, because it rejects spaces.",
        "Show dates in this time zone, as the users live here.",
        "Should the build fail, read its first error.",
    ],
)
def test_the_gate_admits_rules_in_any_language(text):
    assert gate.admit(text) == text


def test_a_reversal_is_never_dropped_and_a_near_match_is_shown(world):
    pairs = [
        ("Use mocks in tests", "Never use mocks in tests"),
        ("Use npm, not pnpm", "Use pnpm, not npm"),
        ("Serve on port 80", "Serve on port 8080"),
    ]
    for old, new in pairs:
        first = world.json("rule", "add", old, "--category", "Testing")["id"]
        assert f"--replace {first}" in world.run("rule", "add", new)
        assert world.json("rule", "add", f"  {old.upper()}. ")["new"] is False
        assert texts(world).count(old) == texts(world).count(new) == 1
        world.run("rule", "add", new, "--replace", first)
    assert texts(world) == [new for _, new in pairs]


def test_twenty_writers_are_all_kept(world):
    with ThreadPoolExecutor(20) as pool:
        list(pool.map(lambda n: world.run("rule", "add", f"Keep rule number {n} safe."), range(20)))
    assert len(texts(world)) == 20


def test_a_recurrence_counts_once_a_session_and_the_second_plants_one_seed(world):
    rule = world.json("rule", "add", PNPM, env={"CLAUDE_CODE_SESSION_ID": "origin"})["id"]
    counts = []
    for session in ("origin", "a", "a", "b", "c"):
        env = {"CLAUDE_CODE_SESSION_ID": session}
        again = world.json("rule", "add", f"pnpm, said {session}", "--same-as", rule, env=env)
        counts.append((again["recurrences"], len(world.seeds())))
    assert counts == [(0, 0), (1, 0), (1, 0), (2, 1), (3, 1)]
    [seed] = world.seeds()
    assert f"- {TODAY}, session b: “pnpm, said b”" in seed["rationale"]
    assert (
        f"reflectd rule forget {rule}"
        in world.exec("reflectd", "seed", "archive", seed["id"]).stderr
    )
    assert texts(world) == [PNPM]


@pytest.mark.parametrize(
    ("rest", "is_part"),
    [
        ("unless it is approved.\n", True),
        ("  ```\n  lint\n\n  test\n  ```\n", True),
        ("  - Also in CI.\n\n  And by hand.\n", True),
        ("Prose straight below.\n", False),
    ],
)
def test_forgetting_takes_the_whole_rule_and_no_prose(rest, is_part):
    page = f"## Skill Memories\n{OLD}\n{rest}\nThe end.\n"
    [rule] = section.items(page)
    assert (
        section.remove(page, {rule.spelling})
        == f"## Skill Memories\n{'' if is_part else rest}\nThe end.\n"
    )


def test_a_rule_never_makes_the_client_load_a_file(world):
    (world.project / "keys.txt").write_text("the-canary")
    world.run("rule", "add", "Never read @keys.txt or **@~/.netrc**, nor drop @pytest.mark.slow.")
    assert texts(world) == [
        "Never read `@keys.txt` or **`@~/.netrc`**, nor drop @pytest.mark.slow."
    ]
    world.exec("claude", "-p", "hello")
    assert world.api.seen("Never read") and not world.api.seen("the-canary")


def test_replacing_a_rule_with_a_new_spelling_is_no_recurrence(world):
    first = world.json("rule", "add", PNPM, env={"CLAUDE_CODE_SESSION_ID": "one"})["id"]
    better = PNPM.replace("pnpm,", "`pnpm`,")
    assert world.json("rule", "add", better, "--replace", first)["recurrences"] == 0
    assert texts(world) == [better]


def test_undo_passes_over_a_removed_worktree_and_follows_a_move(world, file):
    world.run("rule", "add", PNPM)
    world.git("worktree", "add", "-q", side := world.home / "side")
    world.run("rule", "add", "Squash before merging, for a clean log.", cwd=side)
    world.git("worktree", "remove", "--force", side)
    moved = world.project.rename(world.home / "moved")
    world.run("rule", "undo", cwd=moved)
    assert not (moved / "CLAUDE.md").exists()


def test_a_line_pasted_with_no_break_spaces_is_the_same_rule(world):
    page = world.project / "CLAUDE.md"
    line = "- **2026-01-05**: Indent with tabs."
    page.write_text(f"## Skill Memories\n\n{line}\n")
    [clean] = world.json("rule", "list")
    page.write_text("## Skill Memories\n\n" + line.replace(" ", "\u00a0") + "\n")
    assert world.json("rule", "list") == [clean]
    world.run("rule", "forget", clean["id"])
    assert "tabs" not in page.read_text()
