import json
from datetime import date, timedelta

from tests.harness.menu import menu
from tests.harness.seeds import age
from tests.harness.session import Session


def test_once_a_week_a_start_names_the_oldest_stale_seed(world):
    world.install()
    world.plant("Fresh")
    assert "user" not in Session(world).start()
    for title, days in (("Old", 4), ("Oldest", 9)):
        age(world, world.plant(title), 24 * days)
    assert "user" not in Session(world).start(env={"CLAUDE_CODE_SESSION_ATTENDED": "0"})
    line = "reflectd: 💤 “Oldest” (9d ago) is the oldest of 2 stale seeds; Ctrl-G has them"
    session = Session(world)
    assert session.start()["user"] == line
    session.settle()

    [notices] = [path for path in world.files() if path.name == "notices.json"]
    for days, told in ((0, None), (6, None), (7, line)):
        posted = {"last_posted": {"stale": str(date.today() - timedelta(days))}}
        notices.write_text(json.dumps(json.loads(notices.read_text()) | posted))
        assert Session(world).start().get("user") == told


def test_the_preview_shows_the_anchored_code_and_seed_show_does_not(world):
    seed = world.plant("Totals", "--file", "src/cart.py:2")
    cart = world.project / "src/cart.py"
    cart.write_bytes(b"\xef\xbb\xbf# caf\xe9\r\n" + cart.read_bytes().replace(b"\n", b"\r\n"))
    (prompt := world.base / "claude-prompt-1.md").touch()
    terminal = menu(world, prompt, size=(80, 24))
    terminal.see("Totals")
    terminal.type("Totals")
    screen = terminal.see("3     return sum(items)")
    assert "src/cart.py:3 (moved)" in screen and "def total" not in screen
    assert "sum(items)" not in world.run("seed", "show", seed)


def test_an_agent_that_archives_unasked_deletes_no_file_and_empties_no_inbox(world):
    (folder := world.project / ".claude/learnings").mkdir(parents=True)
    (folder / "cache.md").write_text("# The cache is shared\n\nBy all workers.\n")
    archive = ("seed", "archive", world.seeds()[0]["id"], "--outcome", "Mended")
    session = Session(world)
    session.prompt()
    assert "name the seeds" in world.refusal("seed", "archive", "--all", "--yes", env=session.env)
    assert "only /reflectd:learnings" in world.run(*archive, env=session.env)
    assert (folder / "cache.md").exists()
    session.skill("reflectd:learnings")
    world.run(*archive, env=session.env)
    assert not (folder / "cache.md").exists()
