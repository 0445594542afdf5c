from reflectd.corrections import storage
from reflectd.corrections.record import Proposal
from reflectd.store import projects
from tests.harness import checks
from tests.harness.menu import menu
from tests.harness.session import Session

TABS = "Indent with tabs, because the formatter does."


def rules_page(world, prompt):
    terminal = menu(world, prompt, size=(80, 24))
    terminal.choose("Rules and checks")
    terminal.see("Rules and checks: type")
    return terminal


def scopes(world):
    return {rule["text"]: rule["scope"] for rule in world.json("rule", "list")}


def answer(terminal, question, key):
    terminal.see(question)
    terminal.press(key)


def test_rules_of_every_scope_are_seen_edited_moved_and_forgotten(world, prompt):
    (world.project / "CLAUDE.md").write_text("- Keep functions short and plain.\n")
    world.run("rule", "add", checks.LINT)
    world.run("rule", "add", checks.PNPM, "--scope", "private")
    tabs = world.json("rule", "add", TABS, "--scope", "user")["id"]
    world.script("mine", 'perl -pi -e s/tabs/spaces/ "$1"')
    terminal = rules_page(world, prompt)
    screen = terminal.see("by hand Keep functions")
    assert all(row in screen for row in ("project Run `make", "private Install", "user    Indent"))

    terminal.choose("Indent")
    terminal.see(f"Changed {tabs} in ~/.claude/")
    terminal.choose("Install", "C-o")
    answer(terminal, "u  user: only me, in all my projects", "u")
    terminal.see("It holds in all your projects.")
    terminal.choose("make lint", "C-d")
    answer(terminal, "Forget it", "y")
    terminal.see("Removed from CLAUDE.md")
    terminal.choose("Keep functions", "C-d")
    terminal.see("never changes a line that you wrote")
    assert scopes(world) == {checks.PNPM: "user", TABS.replace("tabs", "spaces"): "user"}
    assert "Keep functions short" in (world.project / "CLAUDE.md").read_text()


def test_a_proposal_shows_its_quote_and_is_accepted_in_any_scope(world, prompt):
    for title, scope in [(checks.PNPM, "project"), (checks.LINT, "private"), (TABS, "user")]:
        proposal = Proposal(title=title, scope=scope, said="no, we use pnpm here")
        storage.put(projects.find(), proposal)
    terminal = menu(world, prompt, size=(80, 24))
    terminal.see("Proposed rule: Install")
    terminal.type("Install")
    terminal.see("You said: “no, we use pnpm here”")
    terminal.press("C-o")
    answer(terminal, "m  private", "m")
    terminal.see("It is yours alone")
    terminal.choose("Indent", "C-o")
    answer(terminal, "p  project", "p")
    terminal.see("to CLAUDE.md")
    terminal.choose("make lint")
    terminal.see("It is yours alone")
    assert scopes(world) == {checks.PNPM: "private", checks.LINT: "private", TABS: "project"}


def test_a_check_is_backtested_switched_edited_and_removed(world, prompt):
    world.install()
    past = Session(world)
    past.prompt(), past.call("Bash", command="npm install left-pad")
    name = checks.draft(world, checks.NO_NPM)
    terminal = rules_page(world, prompt)

    terminal.choose(name, "C-t")
    terminal.see("q  Back")  # the row's own preview shows the hit too
    answer(terminal, "npm install left-pad", "q")
    terminal.see("Rules and checks: type")
    terminal.choose(name)
    assert "This writes .reflectd/checks/" in terminal.see("It would have stopped 1 call")
    terminal.press("Enter")
    terminal.see("⚪ off")
    terminal.choose(name)
    answer(terminal, "Switch it on", "y")
    terminal.see("🛑 on")
    session = checks.Checked(world)
    assert [session.runs("npm install"), session.runs("yarn add x")] == ["deny", "allow"]

    world.script("mine", """perl -pi -e 's/npm install/yarn add/' "$1" """)
    terminal.choose(name, "C-e")
    answer(terminal, "enforced as it was", "y")
    terminal.see(f"{name} is on")
    assert [session.runs("npm install"), session.runs("yarn add x")] == ["allow", "deny"]
    world.script("mine", 'echo "nonsense = 1" >> "$1"')
    terminal.choose(name, "C-e")
    terminal.see("is broken")

    terminal.choose(name)
    terminal.see(f"{name} is off")
    terminal.choose(name, "C-d")
    answer(terminal, "Remove it", "y")
    terminal.see(f"Removed {name}.")
    assert world.json("check", "list") == [] and prompt.read_text() == "draft"


def test_a_check_whose_file_was_deleted_says_what_each_key_will_do(world, prompt):
    name = checks.switch_on(world, checks.NO_NPM)
    (file := world.project / f".reflectd/checks/{name}.toml").unlink()
    terminal = rules_page(world, prompt)
    assert "approve" not in terminal.see("ctrl-o write its file again")
    terminal.choose(name, "C-e")
    terminal.see(f"the file of {name} is gone")
    terminal.press("C-o")
    answer(terminal, "Switch it on", "y")
    terminal.see(f"{name} is on")
    assert file.exists()
