import pytest

from tests.harness.terminal import Terminal
from tests.setup.test_uninstall import enhancing, tree


def examined(world):
    findings = world.json("doctor", status=None)
    return {f["host"] for f in findings} - {None}, [f for f in findings if f["level"] != "ok"]


def test_a_plain_install_offers_codex_and_touches_it_only_after_a_yes(world, codex):
    before = tree(codex.folder)
    assert "run `reflectd install --host codex`" in world.run("install", "--yes")
    assert "run `reflectd install --host codex`" in world.run("install", stdin="y\n")
    assert tree(codex.folder) == before and examined(world) == ({"claude"}, [])

    terminal = Terminal(world, "reflectd", "install", size=(80, 50))
    terminal.see("Go ahead?"), terminal.press("Enter")
    assert "hooks.json" in terminal.see("Hook reflectd into Codex as well?")
    terminal.press("y", "Enter")
    terminal.see("Switch that on?"), terminal.press("Enter")
    screen = terminal.see("[exit 0]")
    assert "ask once to trust the hooks" in screen and "In Codex, type $reflectd" in screen
    hosts, [untrusted] = examined(world)
    assert hosts == {"claude", "codex"} and untrusted["host"] == "codex"
    assert list(world.json("install", "--yes")["hosts"]) == ["claude", "codex"]

    world.run("uninstall", "--yes")
    assert tree(codex.folder) == before and not tree(world.home / ".claude")
    assert world.daemon_pid is None


def test_with_codex_alone_nothing_asks_for_claude_code(world, codex):
    (world.bin / "claude").unlink(), (world.home / ".claude").rmdir()
    said = world.run("doctor", status=1) + world.run("install", "--yes")
    said += world.run("doctor", status=1) + world.run("import") + world.run("uninstall", "--yes")
    assert "To try first, in a new Codex session" in said
    assert "claude" not in said.lower() and not (world.home / ".claude").exists()


@pytest.mark.parametrize(("going", "staying"), [("claude", "codex"), ("codex", "claude")])
def test_uninstalling_one_host_leaves_the_others_job_and_hook(world, codex, going, staying):
    world.run("install", "--yes", "--host", "codex", "--host", "claude")
    for name in ("claude", "codex"):
        world.script(name, "exec sleep 600")
    enhancing(world, "one.md"), enhancing(world, "two.md", {"CODEX_SESSION_ID": "a-session"})
    daemon = world.daemon_pid
    world.run("uninstall", "--yes", "--host", going)
    assert {job["host"]: job["state"] == "cancelled" for job in world.jobs()} == {
        going: True,
        staying: False,
    }
    hooks = [f for f in world.json("doctor", status=None) if f["check"] == "hook"]
    assert [(f["host"], f["level"]) for f in hooks] == [(staying, "ok")]
    assert world.daemon_pid == daemon


def test_if_the_second_host_cannot_be_written_the_first_is_as_it_was(world, codex):
    (codex.folder / "rules").symlink_to("/dev/fd/nothing-can-be-made-here")
    before = tree(codex.folder)
    assert "could not write" in world.refusal("install", "-y", "--host=claude", "--host=codex")
    assert tree(codex.folder) == before and not tree(world.home / ".claude")
