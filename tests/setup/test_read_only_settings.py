"""A client's files that something else makes, as Nix does."""

import json

from tests.harness.checks import NO_NPM, PNPM, Checked, draft
from tests.harness.session import Session

THEIRS = {"model": "opus", "permissions": {"allow": ["Bash(ls:*)", "Skill(reflectd:plan)"]}}


def generate(path, text):
    """In a store of its own, with a link to it."""
    stored = path.parents[1] / "store" / path.name
    stored.parent.mkdir(exist_ok=True)
    stored.unlink(missing_ok=True), path.unlink(missing_ok=True)
    stored.write_text(text)
    stored.chmod(0o444)
    path.symlink_to(stored)


def printed(said):
    return json.loads(said.partition("wherever it is made:\n")[2])


def test_the_rest_installs_and_the_printed_entries_are_all_that_is_missing(world):
    generate(world.settings_file, before := json.dumps(THEIRS))
    world.configure(nudge__policy="every-turn")
    entries = printed(world.run("install", "--yes"))
    assert world.settings_file.read_text() == before and "model" in Session(world).turn()
    assert set(entries) == {"env", "permissions", "sandbox"}
    assert set(entries["permissions"]["allow"]).isdisjoint(THEIRS["permissions"]["allow"])
    [to_add] = world.json("install", "--yes")["to_add"].values()
    assert json.loads(to_add) == entries

    said = world.run("doctor", status=1)
    assert printed(said) == entries and "reflectd install" not in said
    assert "read-only" in " ".join(world.json("status")["problems"])

    entries["permissions"]["allow"] += THEIRS["permissions"]["allow"]
    generate(world.settings_file, after := json.dumps(THEIRS | entries))
    assert "read-only" not in world.run("doctor") + world.run("install", "--yes")
    said = world.exec("reflectd", "uninstall", "--yes").stderr
    assert "take reflectd's entries out yourself" in said
    assert world.settings_file.read_text() == after and not world.plugin.exists()


def test_a_check_of_the_users_own_names_the_hook_to_add(world):
    generate(world.settings_file, "{}")
    world.install()
    check = draft(world, NO_NPM, PNPM, "--scope", "user")
    said = world.refusal("check", "on", check, "--yes")
    assert not world.json("check", "show", check)["on"]
    generate(world.settings_file, said.partition("try again: ")[2])
    world.run("check", "on", check, "--yes")
    assert Checked(world).runs("npm install") == "deny"
    world.run("check", "off", check)
    assert Checked(world).runs("npm install") == "allow"


def test_so_it_is_with_the_files_of_codex(world, codex):
    generate(codex.folder / "hooks.json", "{}"), generate(codex.folder / ".env", "A=1\n")
    to_add = world.json("install", "--host", "codex", "--yes")["to_add"]
    assert (codex.folder / ".env").read_text() == "A=1\n"
    for name in ("hooks.json", ".env"):
        generate(codex.folder / name, to_add[str(codex.folder / name)] + "\n")
    failing = [each for each in world.json("doctor", status=1) if each["level"] != "ok"]
    assert ["until they are trusted" in each["detail"] for each in failing] == [True]
