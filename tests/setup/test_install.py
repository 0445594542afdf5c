import json
import os

import pytest

from reflectd import hosts
from reflectd.hosts import setup
from tests.harness.session import Session
from tests.harness.terminal import Terminal

ALLOWED = [
    "Skill(reflectd:reflect)",
    "Skill(reflectd:plan)",
    "Bash(reflectd seed add:*)",
    "Bash(reflectd seed list:*)",
    "Bash(reflectd seed show:*)",
    "Bash(reflectd seed archive:*)",
    "Bash(reflectd rule list:*)",
    "Bash(reflectd rule propose:*)",
    "Bash(reflectd check add:*)",
    "Bash(reflectd check test:*)",
    "Bash(reflectd check list:*)",
    "Bash(reflectd check show:*)",
    "Bash(reflectd task start:*)",
    "Bash(reflectd task phase:*)",
    "Bash(reflectd task defect:*)",
    "Bash(reflectd task fix:*)",
    "Bash(reflectd task show:*)",
]
THEIRS = {
    "hooks": {"Stop": [{"hooks": [{"type": "command", "command": "echo é"}]}]},
    "env": {"VISUAL": "code --wait", "OTHER": "1"},
    "permissions": {"allow": ["Bash(ls:*)", "Skill(reflectd:plan)"], "deny": []},
}


@pytest.mark.parametrize(
    "content",
    [
        None,
        "{}",
        "\n",
        json.dumps(THEIRS),
        json.dumps(THEIRS, indent="\t", ensure_ascii=False) + "\n\n",
        "\ufeff" + json.dumps({"model": "opus"}, indent=4).replace("\n", "\r\n"),
        '{\n  "permissions": { "allow": [] },\n\n  "env": {}, "n": 1.50\n}\n',
        "{ \n}",
        '{"env": { }, "permissions": {"allow": [\n]}}',
        '{"env": {"VISUAL": null}}',
        '{"env": {"VISUAL": ["vi"]}}',
        '{"env": {"VISUAL": "\\u00e9d \\/a"}}',
    ],
    ids=range(12),
)
def test_install_twice_then_uninstall_leaves_every_byte_as_it_was(world, content):
    real = world.home / "dotfiles.json"
    if content:
        real.write_bytes(content.encode())
        world.settings_file.symlink_to(real)
    world.install(), world.install()
    seed = world.plant("Kept")
    installed = json.loads(world.settings_file.read_text("utf-8-sig"))
    before = json.loads((content or "").strip("\ufeff\n") or "{}")
    allowed = before.get("permissions", {}).get("allow", [])
    visual = installed["env"]["VISUAL"]
    assert visual.endswith(" reflectd menu") and str(world.home) not in json.dumps(installed)
    assert installed == before | {
        "env": before.get("env", {}) | {"VISUAL": visual},
        "permissions": before.get("permissions", {})
        | {"allow": allowed + [rule for rule in ALLOWED if rule not in allowed]},
        "sandbox": {"filesystem": {"allowWrite": ["~/.local/share/reflectd/spool"]}},
    }
    world.run("uninstall", "--yes")
    assert [path.name for path in world.settings_file.parent.iterdir()] == ["settings.json"] * bool(
        content
    )
    assert not content or (
        world.settings_file.is_symlink() and real.read_bytes() == content.encode()
    )
    assert world.daemon_pid is None and world.seeds()[0]["id"] == seed


def test_uninstall_keeps_what_the_user_changed_since(world):
    world.install()
    changed = json.loads(world.settings_file.read_text())
    changed["env"]["VISUAL"] = "emacs"
    changed["permissions"]["allow"].insert(3, "Bash(ls)")
    world.settings_file.write_text(json.dumps(changed))
    world.run("uninstall", "--yes")
    expected = {"env": {"VISUAL": "emacs"}, "permissions": {"allow": ["Bash(ls)"]}}
    assert json.loads(world.settings_file.read_text()) == expected


def test_a_stray_comma_a_no_or_a_foreign_folder_changes_nothing(world):
    assert "nothing was changed" in world.refusal("install", stdin="n\n")
    world.settings_file.write_text(broken := '{\n  "a": 1,,\n  "b": 2\n}')
    for command in ("install", "uninstall"):
        assert "settings.json, line 2" in world.refusal(command, "--yes")
    assert world.settings_file.read_text() == broken and not world.plugin.exists()
    world.settings_file.write_text("{}")
    world.plugin.mkdir(parents=True)
    (world.plugin / "SKILL.md").write_text("Mine")
    assert "not written by reflectd" in world.refusal("install", "--yes")
    world.run("uninstall", "--yes")
    assert os.listdir(world.plugin) == ["SKILL.md"]


def test_an_interactive_install_says_what_it_changes_and_offers_extraction(world):
    terminal = Terminal(world, "reflectd", "install")
    assert "Bash(reflectd seed add:*)" in terminal.see("Go ahead?")
    terminal.press("Enter")
    assert "$1.00 a day" in terminal.see("Switch that on?")
    terminal.press("y", "Enter")
    assert "To try first" in terminal.see("[exit 0]")
    assert world.json("config", "show")["rules"]["auto"] == "propose"


@pytest.mark.parametrize(
    ("permissions", "may"),
    [
        ({"allow": ["Bash(reflectd rule propose:*)"]}, True),
        ({"allow": ["Bash(reflectd *)"]}, True),
        ({"allow": ["Bash(reflectd rule list:*)", {}]}, False),
        ({"allow": ["Bash"], "ask": ["Bash(reflectd rule:*)"]}, False),
        ({"allow": ["Bash(reflectd:*)"], "deny": ["Bash"]}, False),
    ],
)
def test_whether_the_agent_may_propose_a_rule_follows_the_users_rules(world, permissions, may):
    world.settings_file.write_text(json.dumps({"permissions": permissions}))
    assert setup.agent_may_run(hosts.DEFAULT, "rule propose", world.env) == may


def test_claude_config_dir_is_honoured(world):
    world.env["CLAUDE_CONFIG_DIR"] = str(world.home / "work")
    world.install(nudge__policy="every-turn")
    assert not world.settings_file.exists()
    world.plugin = world.home / "work/skills/reflectd"
    assert "model" in Session(world).turn()


def test_the_shell_completes_commands_and_settings(world):
    assert "complete -o nosort" in world.run(env={"_REFLECTD_COMPLETE": "bash_source"})
    for words, expected in (
        ("see", "seed"),
        ("seed exp", "expand"),
        ("config set dice.l", "dice.loaded"),
    ):
        env = {"COMP_WORDS": f"reflectd {words}", "COMP_CWORD": str(len(words.split()))}
        assert world.run(env=env | {"_REFLECTD_COMPLETE": "bash_complete"}) == f"plain,{expected}\n"
