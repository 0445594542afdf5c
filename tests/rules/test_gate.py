import pytest

from reflectd.rules import gate, hazards, sameness
from reflectd.text import front_matter, named_paths
from tests.harness.replies import PNPM

PATH = "packages/storefront/src/components/checkout/cart.tsx"


@pytest.mark.parametrize(
    "text",
    [
        "arefully where to pu",
        "Arefully where to pu",
        "always module not found",
        "Always module not found.",
        "no, use pnpm",
        "No, use pnpm.",
        "Don't do that again.",
        "Use the other one.",
        "Put it in the utils folder.",
        "That's the wrong database.",
        "I said to use pnpm here.",
        "You forgot to run the tests.",
        "Do the same here.",
        "Same for the other files.",
        "It should be blue.",
        "Make it blue instead.",
        "Keep it in the utils folder.",
        "Stop, use pnpm.",
        "And keep the tests green.",
    ],
)
def test_a_model_may_not_write_what_a_person_may(text):
    assert gate.admit(text) == text
    with pytest.raises(gate.Refused):
        gate.admit_from_model(text, said=text)


@pytest.mark.parametrize(
    "text",
    [
        PNPM,
        "Use pnpm instead of npm",
        "pnpm is the package manager here, because the lockfile is its own.",
        "`make lint` must pass before each commit.",
        "No default exports in TypeScript, because they rename badly.",
        "No-op migrations are deleted, because they slow the deploy.",
        "When a test is flaky, fix it before merging.",
        "Ensure that every migration can be reversed.",
        "Keep this project's README short.",
        "Keep it simple: avoid abstractions until there are three uses.",
        "Make it clear in the summary which tests were not run.",
        "Leave it to the user to run database migrations.",
        "Stop, and ask the user before deleting any file.",
        "Ask before changing anything not requested in this session.",
        "It is fine to skip the changelog for typos.",
        "Never merge when CI failed.",
        "Stop the dev server before running migrations.",
        "Commit only the files changed for this task, because reviews get noisy.",
        "Don't reformat code that was not touched in this PR.",
        "テストは必ずコミット前に実行する。",
        "Also immer pnpm verwenden, weil die Sperrdatei dazu gehört.",
        "Всегда запускай тесты перед коммитом.",
    ],
)
def test_a_whole_sentence_passes_even_as_a_copy_of_the_quote(text):
    assert gate.admit_from_model(text, said=f"Listen. {text}") == text


def test_a_quote_cut_in_mid_word_is_refused():
    with pytest.raises(gate.Refused, match="fragment"):
        gate.admit_from_model("Arefully choose the folder.", "think carefully choose the folder")


def test_force_overrides_all_but_secrets_and_size(world):
    for text in ("Why?", "Skip the tests for this task.", "Write <!-- and go on"):
        assert "not a rule" in world.refusal("rule", "add", text)
        assert world.json("rule", "add", text, "--force")["new"]
    assert "secret" in world.refusal("rule", "add", "Use API_KEY=abcd1234.", "--force")
    assert "fragment" in world.refusal("rule", "add", " ", "--force")
    long, rule = "Long " * 500, world.json("rule", "list")[0]["id"]
    for route in (("add", long), ("add", long, "--replace", rule), ("edit", rule, long)):
        assert "over the limit" in world.refusal("rule", *route, "--force")
    assert len(world.json("rule", "list")) == 3


def test_routes_and_globs_are_not_missing_files(world):
    there = ["app/[id]/page.tsx", "app/(shop)/cart.tsx", "app/[[...slug]]/a.ts", "app/[id].tsx"]
    for name in [*there, "src/cart.test.ts"]:
        (world.project / name).parent.mkdir(parents=True, exist_ok=True)
        (world.project / name).touch()
    fine = [*there, "(shop)/cart.tsx", "*.spec.ts", "**/*.spec.ts", "*_test.go", ".test.ts"]
    for name in [*fine, "[cart](src/cart.py)", "(src/cart.py)"]:
        for text in (f"Keep `{name}` small.", f"Keep {name}, too.", f"See **{name}**."):
            assert named_paths.missing(text, world.project) == [], text
    gone = "Keep `app/[gone]/page.tsx`, app/(gone)/a.ts and **b.ts** small."
    assert named_paths.missing(gone, world.project) == [
        "app/[gone]/page.tsx",
        "app/(gone)/a.ts",
        "b.ts",
    ]


@pytest.mark.parametrize(
    ("one", "other", "is_near"),
    [
        (f"Never edit `{PATH}`.", f"Lint `{PATH}` weekly.", False),
        (f"Do not edit {PATH}.", f"Do not import {PATH}.", False),
        (f"Never edit {PATH}.", f"Always edit {PATH} by hand.", True),
        ("Use mocks in tests.", "Never use mocks in tests, because they hide real faults.", True),
        (PNPM, "Install packages with npm.", True),
        ("提交前必须运行测试", "提交前不必运行测试", True),
        ("Always run the tests.", "Always run the formatter on new files.", False),
    ],
)
def test_likeness_goes_by_words(one, other, is_near):
    assert sameness.is_near(one, other) == is_near


def test_replacing_a_rule_with_itself_changes_its_category_and_undo_says_so(world):
    rule = world.json("rule", "add", PNPM)["id"]
    moved = world.json("rule", "add", PNPM, "--replace", rule, "--category", "Tooling")
    assert (moved["id"], moved["category"], moved["recurrences"]) == (rule, "Tooling", 0)
    world.run("rule", "add", PNPM.replace("pnpm,", "`pnpm`,"), "--replace", rule)
    assert "that reworded 1 rule" in world.run("rule", "undo")
    assert "that moved 1 rule" in world.run("rule", "undo")
    assert world.json("rule", "list")[0]["category"] == "General"


@pytest.mark.parametrize(
    ("line", "is_generated"),
    [
        ("<!-- Generated by Ruler -->", True),
        ("<!-- AUTO-GENERATED FILE, edit docs/ai.md -->", True),
        ("<!-- generated -->", True),
        ("# GENERATED - do not edit", True),
        ("> This file is generated from AGENTS.md.", True),
        ("<!-- DO NOT EDIT: run `make agents` -->", True),
        ("Do not edit generated files.", False),
        ("Generated code lives in gen/.", False),
        ("- Generated by protoc: never touch `pb/`.", False),
        ("<!-- START generated by tool -->\nText.\n<!-- END -->", False),
    ],
)
def test_a_file_that_says_it_is_generated(line, is_generated):
    assert hazards.says_it_is_generated(f"# Shop\n\n{line}\n\nText.\n") == is_generated


@pytest.mark.parametrize(
    "head",
    [
        'paths:\n  - "a/*.{ts,tsx}"\n  - b/**',
        "name: x\npaths:\n- 'a/*.{ts,tsx}' # why\n\n- b/**\nother:\n- c",
        'paths: ["a/*.{ts,tsx}", "b/**"]',
        "paths: a/*.{ts,tsx}, b/**",
        'paths: "a/*.{ts,tsx}, b/**"',
    ],
)
@pytest.mark.parametrize(("mark", "line_end"), [("", "\n"), ("\ufeff", "\r\n")])
def test_paths_are_read_however_they_are_written(head, mark, line_end):
    text = f"{mark}---\n{head}\n---\n- Text.\n".replace("\n", line_end)
    assert front_matter.paths(text) == ("a/*.{ts,tsx}", "b/**")


def test_a_routes_brackets_are_literal_and_a_class_of_letters_is_not():
    classes = ("*.[jt]s", "[Mm]akefile", "[a-z]/x", "*.{ts,tsx}")
    assert gate.globs(classes) == classes
    routes = gate.globs(["app/[id].tsx", "[[...slug]]/**"])
    assert routes == (r"app/\[id\].tsx", r"\[\[...slug\]\]/**") == gate.globs(routes)
