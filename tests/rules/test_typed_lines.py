"""Lines that a person types into one of reflectd's own rules files."""

import pytest

from reflectd.config.loading import load_config
from reflectd.rules import ruleset, sameness
from reflectd.store import projects
from tests.harness.checks import NO_NPM, flags
from tests.harness.replies import PNPM

TABS = "Indent with tabs."
LONG = "never run the migrations against the production database from a laptop"
HEAD = f"## Skill Memories\n\n### General\n- **2026-03-04**: {PNPM}\n"
PAGES = {
    f"{HEAD}- {TABS}\n": [PNPM, TABS],
    f"{HEAD}{TABS}": [PNPM, TABS],
    f"{HEAD}use tabs\nno mocks\n": [PNPM, "use tabs", "no mocks"],
    f"\ufeff{TABS}\r\n\r\n{HEAD}": [TABS, PNPM],
    f"# Mine\n\n* {TABS}\n\n---\n1. [ ] Be brief.\n• Be kind.\n-\n": [
        TABS,
        "Be brief.",
        "Be kind.",
    ],
    f"Mine\n====\n\n\t{TABS}\n<!-- not\nthis -->\n": [TABS],
    f"- **2026-03-04**: {PNPM}\r<div> is banned.\r": [PNPM, "<div> is banned."],
    "- Use tabs,\nnot spaces:\n  - in Go\n": ["Use tabs, not spaces: - in Go"],
    "Run this:\n```sh\n# lint\nmake\n```\n": ["Run this: ```sh ⏎ # lint ⏎ make ```"],
    f"{LONG}, and do not\nuse root\n": [f"{LONG}, and do not use root"],
    "Use tabs\n---\n<!-- mine --> No mocks.\n": ["Use tabs", "<!-- mine --> No mocks."],
    f'---\npaths:\n  - "web/**"\n---\n{TABS}\n': [TABS],
    "タブを使うこと。\n": ["タブを使うこと。"],
}


@pytest.fixture
def page(world):
    path = projects.find().data / "private-rules/reflectd.md"
    path.parent.mkdir(parents=True)
    return path


def texts(world):
    return [rule["text"] for rule in world.json("rule", "list")]


def test_however_it_is_typed_it_is_a_rule(world, page):
    for typed, wanted in PAGES.items():
        page.write_bytes(typed.encode())
        rules = ruleset.peek(projects.find(), load_config(), None).rules
        assert [rule.text for rule in rules] == wanted, typed
    page.write_text(TABS, "utf-16")
    assert "save it as UTF-8" in world.refusal("rule", "list")


def test_a_new_rule_does_not_part_another_from_its_code_block(world, page):
    page.write_text(f"{HEAD}Before a release run this:\n```sh\nmake dist\n```\n")
    before = texts(world)
    assert sameness.identity(before[1]) == sameness.identity(before[1].replace("⏎", ""))
    world.run("rule", "add", TABS, "--scope", "private")
    assert texts(world) == [*before, TABS]


def test_it_is_sent_and_every_command_takes_it(world, page):
    world.install()
    typed = f"\ufeff{TABS}\r\n- Never install with npm.\r\n".encode()
    page.write_bytes(typed)
    world.api.on("hello", "done")
    world.exec("claude", "-p", "hello")
    assert TABS in world.api.requests[-1].text
    tabs, npm = (rule["id"] for rule in world.json("rule", "list"))
    assert TABS in world.run("export") and TABS in world.run("export", "--json")
    assert world.json("check", "add", npm, *flags(NO_NPM))["scope"] == "private"
    for command, wanted in (
        (["forget", tabs], ["Never install with npm."]),
        (["edit", tabs, "Indent with spaces."], ["Indent with spaces.", "Never install with npm."]),
        (["move", npm, "--scope", "user"], [TABS, "Never install with npm."]),
        (["add", PNPM, "--scope", "private"], [TABS, "Never install with npm.", PNPM]),
        (["clear", "--scope", "private", "--yes"], []),
    ):
        world.run("rule", *command)
        assert texts(world) == wanted
        world.run("rule", "undo")
        assert page.read_bytes() == typed
    page.write_bytes(typed.replace(b"with npm", b"with yarn"))
    assert [rule["id"] for rule in world.json("rule", "list")] == [tabs, npm]
