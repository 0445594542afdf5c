from contextlib import closing

from tests.harness import checks
from tests.harness.codex import Codex, CodexHome


def test_the_menu_goes_on_where_codex_does_not_tell_the_session(world):
    with closing(CodexHome(world)) as home:
        home.install()
        world.plant(checks.PNPM, "--kind", "proposal")
        other = Codex(home, trusts=True, size=(80, 24))
        codex = Codex(home, size=(80, 24))
        codex.draft("the cart rounds twice")
        assert "does not say which session this is" in codex.menu()
        codex.choose("Install packages")
        codex.see("Added ")
        codex.choose("Rules and checks")
        codex.see("📏 project Install packages")
        codex.press("C-s")
        codex.see("Ask Codex to do anything")
        [seed] = world.seeds("active")
        assert (seed["title"], seed["origin"]["session"]) == ("the cart rounds twice", "")
        assert seed["origin"]["host"] == "codex"

        codex.menu()
        codex.choose("rounds twice", "Tab")
        codex.see_in_box(f"seed archive {seed['id']}")
        assert "rounds twice" not in other.screen and home.api.requests == []
