"""The home, runtime and temporary folders lie behind a link, as /tmp and /var do on macOS."""

import json

import pytest

from tests.harness.api import tool
from tests.harness.replies import Held, write_result
from tests.harness.terminal import Claude, Terminal
from tests.hosts.codex.test_agents import write_result as patch_result


@pytest.fixture
def linked(world):
    link = world.base / "link"
    link.symlink_to(world.base)
    world.home = link / world.home.name
    world.env |= {
        "HOME": str(world.home),
        "XDG_RUNTIME_DIR": str(link / "run"),
        "TMPDIR": str(link / "tmp"),
    }


def test_claude_codes_agent_hands_in_keeps_to_its_denials_and_is_announced(world, linked):
    (world.project / "secret.txt").write_text("the combination")
    (world.project / "CLAUDE.md").write_text("@secret.txt\n")
    world.settings_file.write_text(
        json.dumps({"permissions": {"deny": ["Read(~/shop/secret.txt)"]}})
    )
    world.install()
    peek = tool("Read", file_path=str(world.project / "secret.txt"))
    world.api.on("Enhance this draft", peek, held := Held(write_result("Round once.")), "Sent.")
    world.break_the_mod()
    claude = Claude(world, size=(80, 24))
    claude.draft("fix the cart")
    claude.menu()
    claude.choose("Enhance")
    assert held.reached.wait(60)
    claude.see("Your session is waiting · ctrl-q steps out, and then b releases it")
    claude.press("C-q")
    claude.see("b background")
    claude.press("b")
    claude.see_in_box("fix the cart")

    held.released.set()
    claude.see("is ready: press Ctrl-G")
    assert [job["result"] for job in world.jobs_over()] == ["Round once."]
    assert not world.api.seen("the combination")


def test_codexs_agent_hands_in(world, codex, linked):
    (world.bin / "claude").unlink()
    codex.install()
    (draft := world.base / "draft.md").write_text("fix the cart")
    codex.api.on("Enhance this draft", patch_result("Round once."), "Sent.")
    Terminal(world, "reflectd", "enhance", draft, "--interactive").see("[exit 0]")
    assert draft.read_text() == "Round once."
