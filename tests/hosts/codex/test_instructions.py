"""In each layout, a new rule reaches Codex once, and takes the place of nothing."""

import pytest

RULE = "Install packages with pnpm, because the lockfile is its own."
FALLBACK = 'project_doc_fallback_filenames = ["CLAUDE.md"]'
LAYOUTS = {
    "neither": ({}, ""),
    "claude": ({"CLAUDE.md": "- For Claude."}, ""),
    "agents": ({"AGENTS.md": "- KEPT for all."}, ""),
    "both": ({"CLAUDE.md": "- For Claude.", "AGENTS.md": "- KEPT for Codex."}, ""),
    "fallback": ({"CLAUDE.md": "- KEPT through the fallback."}, FALLBACK),
    "override": ({"AGENTS.md": "- Hidden.", "AGENTS.override.md": "- KEPT instead."}, ""),
    "empty-override": ({"AGENTS.md": "- Hidden.", "AGENTS.override.md": ""}, ""),
    "full": ({"AGENTS.md": "- KEPT first.\n" + "filler é\n" * 4000}, ""),
    "nearly-full": ({"AGENTS.md": "x" * 32_740, "src/AGENTS.md": "- KEPT below."}, ""),
}


def first_request(codex, **options):
    return codex.exec("hello", **options)[0].text


@pytest.mark.parametrize(("files", "setting"), LAYOUTS.values(), ids=LAYOUTS)
def test_a_rule_loads_once(world, codex, files, setting):
    for name, text in files.items():
        (world.project / name).write_text(text)
    codex.prepend(setting)
    world.run("install", "--host", "claude", "--host", "codex", "--yes")
    assert world.json("rule", "add", RULE)["loads"]
    sent = first_request(codex, cwd=world.project / "src")
    assert sent.count(RULE) == 1
    assert ("- KEPT" in sent) == any("KEPT" in text for text in files.values())


def test_the_note_carries_what_no_file_of_codexs_can(world, alone):
    alone.install()
    rules = {
        "Name every migration by its date, because they run in order.": ("--scope", "private"),
        "Answer in British English, because the docs are.": ("--scope", "user"),
        "Keep prices in whole cents, because floats drift.": ("--path", "src/**/*.py"),
    }
    for text, options in rules.items():
        world.run("rule", "add", text, *options)
    sent = first_request(alone)
    assert [sent.count(text) for text in rules] == [1, 1, 1] and "src/**/*.py" in sent
    assert not (world.home / ".claude").exists()


def test_a_project_that_the_user_distrusts_loads_no_file(world, alone):
    alone.config.write_text(alone.config.read_text().replace('"trusted"', '"untrusted"'))
    (world.project / "AGENTS.md").write_text("- From the file.\n")
    alone.install()
    world.run("rule", "add", RULE)
    sent = first_request(alone)
    assert sent.count(RULE) == 1 and "From the file" not in sent
