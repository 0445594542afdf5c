import json
import os

import pytest

from tests.harness.codex import Codex, CodexHome
from tests.harness.responses import shell

THEIRS = {"hooks": [{"type": "command", "command": "true"}]}
FILES = {
    "none": {},
    "blank": {"hooks.json": "\n", ".env": ""},
    "theirs": {
        "hooks.json": json.dumps({"hooks": {"Stop": [THEIRS], "SessionEnd": []}}, indent="\t"),
        ".env": "A=1\nexport VISUAL='code --wait' # mine",
        "rules/default.rules": 'prefix_rule(pattern=["ls"])\n',
        "skills/mine/SKILL.md": "mine",
    },
    "windows": {
        "hooks.json": "\ufeff" + json.dumps({"description": "é"}, indent=2).replace("\n", "\r\n"),
        ".env": "\ufeffA=é\r\n",
    },
}


def content(folder):
    return {
        path: path.is_file() and path.read_bytes()
        for path in folder.rglob("*")
        if "packages" not in path.parts
    }


def fill(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text.encode())


def failing(world):
    findings = json.loads(world.exec("reflectd", "doctor", "--json", status=None).stdout)
    return {each["check"]: each["detail"] for each in findings if each["level"] == "fail"}


@pytest.mark.parametrize("files", FILES.values(), ids=FILES)
def test_install_can_be_repeated_and_uninstall_restores_every_byte(world, codex, files):
    fill(codex.folder, files)
    before = content(codex.folder)
    assert "trust the hooks" in codex.install()
    installed = content(codex.folder)
    assert installed[codex.folder / ".env"].startswith(files.get(".env", "").encode())
    codex.install()
    assert content(codex.folder) == installed
    world.run("uninstall", "--host", "codex", "--yes")
    assert content(codex.folder) == before


def test_what_the_user_added_since_stays(world, codex):
    codex.install()
    hooks = json.loads((codex.folder / "hooks.json").read_text())
    hooks["hooks"]["Stop"][0]["hooks"] += THEIRS["hooks"]
    added = (codex.folder / ".env").read_text() + "VISUAL=nano\n"
    fill(codex.folder, {"hooks.json": json.dumps(hooks), ".env": added})
    assert "is not the one that opens the menu" in failing(world)["editor"]
    world.run("uninstall", "--host", "codex", "--yes")
    assert json.loads((codex.folder / "hooks.json").read_text()) == {"hooks": {"Stop": [THEIRS]}}
    assert (codex.folder / ".env").read_text() == "VISUAL=nano\n"


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("hooks.json", '{"hooks": {,}}', "line 1: not valid JSON"),
        ("hooks.json", '{"hooks": {"Stop": {}}}', "hooks.Stop has the wrong type"),
        ("rules/reflectd.rules", "# mine\n", "was not written by reflectd"),
        ("skills/reflectd/SKILL.md", "mine", "was not written by reflectd"),
    ],
)
def test_a_file_that_is_not_safe_to_change_is_named(world, codex, name, text, cause):
    fill(codex.folder, {name: text})
    before = content(codex.folder)
    assert cause in world.refusal("install", "--host", "codex", "--yes")
    assert content(codex.folder) == before


@pytest.mark.parametrize("world", ["Ada's $home é"], indirect=True)
def test_trust_is_asked_once_and_outlives_an_upgrade_in_any_folder(world):
    home = CodexHome(world, world.home / "work account")
    try:
        fill(home.folder, FILES["theirs"] | {".env": "VISUAL='perl -pi -e s/draft/edited/'"})
        home.install(nudge__policy="every-turn")
        assert list(failing(world)) == ["trust"]
        Codex(home, "--no-daemon", trusts=True)
        assert failing(world) == {}

        (world.data / "hook-codex").write_text("#!/bin/sh\n# an older release\n")
        os.remove(home.folder / "skills/reflectd/reflect/SKILL.md")
        home.install(nudge__policy="every-turn")
        codex = Codex(home, "--no-daemon")
        assert "Then reflect" in codex.say(
            "hello", shell(f"{home.reflectd} seed add --title 'A find'")
        )
        assert len(world.seeds()) == 1
        codex.draft("a draft")
        codex.menu()
        codex.press("Enter")
        codex.see_in_box("a edited")
        assert not (world.home / ".codex").exists()

        world.exec("codex", "features", "disable", "hooks")
        assert "switched off" in failing(world)["trust"]
    finally:
        home.close()
