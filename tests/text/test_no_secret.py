"""A text that looks like a secret is kept out, until the user says in person that it is none."""

import json

from tests.harness.checks import NO_NPM, PNPM, draft, switch_on
from tests.harness.menu import menu
from tests.harness.session import Session
from tests.harness.terminal import Terminal

RULE = "Log in to the local database with MYSQL_PWD=dev4all, because the fixtures expect it."
KEY = "gsk_" + "aB3dE5fG7hJ9kL1mN2pQ4rS6tU8vW0xYz123"
QUESTION = "Is it safe to store?"


def answered(world, answer, *arguments):
    terminal = Terminal(world, "reflectd", *arguments, size=(80, 24))
    terminal.see("looks like a secret")
    terminal.type(f"{answer}\n")
    return terminal.see("[exit")


def test_labels_and_values_decide_what_a_seed_keeps(world):
    ordinary = "CORS_ALLOW_CREDENTIALS=true on the branch sk-1234-fix-cart-rounding"
    world.plant(ordinary, rationale=f"{KEY}\nDB_PASS: Tr0ub4dor-horse")
    [seed] = world.seeds()
    assert (seed["title"], seed["rationale"]) == (ordinary, "[redacted]\nDB_PASS: [redacted]")


def test_only_the_user_at_a_terminal_can_clear_a_text_and_then_it_stays_whole(world):
    assert "secret" in world.refusal("rule", "add", RULE, "--force", stdin="y\n")
    agents = Terminal(world, "reflectd", "rule", "add", RULE, env=Session(world).env)
    assert QUESTION not in agents.see("[exit 1]")
    assert "[exit 1]" in answered(world, "", "rule", "add", RULE, "--force")
    assert "dev4all" not in world.stored()

    assert "[exit 0]" in answered(world, "y", "rule", "add", RULE)
    rule = world.json("rule", "list")[0]["id"]
    world.run("rule", "edit", rule, reworded := RULE.replace("Log in", "Connect"))
    world.run("rule", "move", rule, "--scope", "private")
    assert world.json("check", "add", rule, "--run", "mysql -pdev4all")["says"] == reworded
    world.install()
    assert reworded in json.dumps(Session(world).start())
    assert "secret" in world.refusal("rule", "add", RULE.replace("dev4all", "prod4me"))


def test_a_typed_seed_keeps_what_the_user_clears_and_leaves_out_the_rest(world):
    answered(world, "y", "seed", "add", "--title", "The demo has TOKEN=demo4all")
    answered(world, "n", "seed", "add", "--title", "Staging has TOKEN=stage4me")
    titles = {seed["title"] for seed in world.seeds()}
    assert titles == {"The demo has TOKEN=demo4all", "Staging has TOKEN=[redacted]"}


def test_no_secret_gets_into_a_check_by_a_flag_an_import_or_a_file(world):
    rule = world.json("rule", "add", PNPM)["id"]
    for flag in (
        f"--run=deploy {KEY}",
        rf"--text=\b{KEY}\b",
        r"""--text=password\s*=\s*["']hunter2go["']""",
    ):
        refusal = world.refusal("check", "add", rule, flag)
        assert "looks like a secret" in refusal and KEY not in refusal

    exported = {"format": 2, "projects": [{"checks": [{"id": "a", "says": "No.", "text": KEY}]}]}
    done = world.exec("reflectd", "import", "-", "--yes", stdin=json.dumps(exported), status=None)
    assert "looks like a secret" in done.stdout + done.stderr
    assert world.json("check", "list") == []

    (folder := world.project / ".reflectd/checks").mkdir(parents=True)
    (folder / "leak.toml").write_text(f'says = "No."\ntext = "{KEY}"\n')
    assert "looks like a secret" in world.refusal("check", "on", "leak", "--yes")
    assert "or of a check that is off" in world.refusal("keep", "leak")
    assert KEY not in world.stored() + world.run("export", "--json")
    assert "[exit 0]" in answered(world, "y", "check", "on", "leak", "--yes")

    assert "[exit 0]" in answered(world, "y", "check", "add", rule, "--run", "mysql -pdev4all")


def test_a_private_check_takes_no_secret_into_the_repository(world):
    check = switch_on(world, NO_NPM, PNPM, "--scope", "private")
    for path in world.data.glob(f"projects/*/checks/*/{check}.*"):
        path.write_text(path.read_text().replace("npm install", f"deploy {KEY}"))
    [rule] = world.json("rule", "list")
    assert "secret" in world.refusal("rule", "move", rule["id"], "--scope", "project")
    assert world.git("status", "--porcelain") == ""


def test_the_menu_asks_too_and_a_refused_edit_reaches_no_file(world):
    name = draft(world, NO_NPM)
    world.script(
        "mine", """perl -pi -e 's/npm install/mysql -pdev4all/; s/pnpm,/TOKEN=a1b2c3,/' "$1" """
    )
    (prompt := world.base / "claude-prompt-1.md").write_text("draft")
    terminal = menu(world, prompt, size=(80, 24), env={"EDITOR": "mine"})
    terminal.choose("Rules and checks")
    terminal.see("Rules and checks: type")

    terminal.choose("project", "C-e")
    terminal.see(QUESTION), terminal.see("a1b2c3")
    terminal.press("y")
    terminal.see("Changed")
    assert "TOKEN=a1b2c3" in (world.project / "CLAUDE.md").read_text()

    terminal.choose(name, "C-e")
    terminal.see(QUESTION), terminal.see("dev4all")
    terminal.press("n")
    terminal.see("next edit")
    assert "dev4all" not in world.stored()
