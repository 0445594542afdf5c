import json
from datetime import UTC, datetime, timedelta

import pytest

from tests.harness.menu import EDITOR, menu
from tests.harness.replies import PNPM, answers
from tests.harness.seeds import ODD, age
from tests.harness.terminal import Terminal


def test_the_list_has_editors_then_seeds_freshest_first_with_a_preview(world, prompt):
    for name in ("cursor", "zed", "nvim"):
        world.script(name, EDITOR)
    age(world, world.plant("Older"), 30)
    age(world, world.plant("Forgotten"), 100)
    world.plant(ODD, "--file", "src/cart.py:1-2", rationale="Because of reasons.")
    terminal = menu(world, prompt, env={"FZF_DEFAULT_OPTS": "--tac --select-1 --query=zzz"})
    screen = terminal.see("Clean up…")
    order = [
        "> 📝 Edit the prompt in mine",
        "Neovim",
        "Cursor",
        "Zed",
        "Enhance",
        "🌱 Don't retry",
        "💭 Older",
        "💤 Forgotten",
    ]
    assert [screen.index(text) for text in order] == sorted(screen.index(text) for text in order)
    assert "Model" not in screen
    terminal.type("retry parse")
    assert "src/cart.py:1-2" in terminal.see("Because of reasons.")
    terminal.choose("Cursor")
    terminal.see("[exit 0]")
    assert prompt.read_text() == f"draft +cursor --wait {prompt}"
    assert not list(world.base.rglob("ran"))


def test_settings_are_kept_and_skipping_permissions_asks(world, prompt):
    world.configure(agents__model="claude-own-1")
    terminal = menu(world, prompt)
    for row, shown in [
        ("Model:", "Model: opus"),
        ("Mode: i", "Mode: auto"),
        ("Filter", "Filter: stale"),
        ("Context", "Context depth: 5"),
        ("Permissions", "Permissions: ask"),
    ]:
        terminal.choose(row)
        terminal.see(shown)
    terminal.press("Enter")
    terminal.see("without asking?")
    terminal.press("Enter")
    assert "Not skipping" in terminal.see("Permissions: read-only")
    settings = world.json("config", "show")
    assert settings["agents"] == {
        "model": "opus",
        "mode": "auto",
        "place": "pane",
        "permissions": "read-only",
        "context": 5,
    }
    assert settings["menu"]["filter"] == "stale"


def test_cleaning_up(world, prompt):
    world.configure(menu__filter="all")
    world.plant("Alpha"), world.plant("Bravo"), age(world, world.plant("Stale one"), 100)
    terminal = menu(world, prompt)
    for row, key, confirms, said in [
        ("Alpha", "C-x", False, "📦 Alpha"),
        ("Alpha", "C-x", False, "Restored “Alpha”"),
        ("Bravo", "C-d", True, "Deleted “Bravo”"),
        ("Archive the stale", "Enter", False, "Archived 1 seed."),
        ("Delete the archived", "Enter", True, "Deleted 1 seed."),
        ("Archive all", "Enter", True, "Archived 1 seed."),
    ]:
        terminal.choose(row, key)
        if confirms:
            terminal.see("n  No")
            terminal.press("y")
        terminal.see(said)
    assert [(seed["title"], seed["freshness"]) for seed in world.seeds()] == [("Alpha", "archived")]
    assert prompt.read_text() == "draft"


def test_a_proposal_is_accepted_edited_or_rejected_with_a_key(world, prompt):
    for title in (PNPM, "Deploy only on Mondays, for safety.", "Write tests first, for focus."):
        world.plant(title, "--kind", "proposal")
    world.script("mine", 'perl -pi -e s/Mondays/Tuesdays/ "$1"')
    terminal = menu(world, prompt)
    terminal.choose("Install pack")
    terminal.see("Added ")
    terminal.choose("Write tests", "C-x")
    terminal.see("Rejected")
    terminal.choose("Deploy", "C-e")
    terminal.see("Added ")
    assert [rule["text"] for rule in world.json("rule", "list")] == [
        PNPM,
        "Deploy only on Tuesdays, for safety.",
    ]
    assert world.seeds("active") == []


def test_resolving_a_check_seed_offers_to_retire_the_rule(world, prompt):
    for session in "abc":
        world.run("rule", "add", PNPM, env={"CLAUDE_CODE_SESSION_ID": session})
    terminal = menu(world, prompt)
    terminal.choose("Make this rule", "C-x")
    terminal.see("Forget it")
    terminal.press("y")
    terminal.see("forgot the rule")
    assert world.json("rule", "list") == []


def test_an_original_comes_back_after_an_edited_rewrite_and_older_drafts_do_not(world, prompt):
    session = {"CLAUDE_CODE_SESSION_ID": "s1"}
    for text in ("an older prompt", "fix the cart"):
        world.script("claude", answers(f"Please {text} today."))
        prompt.write_text(text)
        world.run("enhance", prompt, "--auto", env=session)
    prompt.write_text("Please fix the cart tomorrow.")
    for job, hours in zip(world.jobs(), (4, 3), strict=True):
        created = (datetime.now(UTC) - timedelta(hours=hours)).isoformat()
        (world.data / f"jobs/{job['id']}.json").write_text(json.dumps(job | {"created": created}))
    (world.home / ".claude/sessions").mkdir()
    as_client = """echo '{"sessionId": "s1"}' > ~/.claude/sessions/$$.json; reflectd menu "$0"; :"""
    terminal = Terminal(world, "sh", "-c", as_client, prompt)
    assert "an older prompt" not in terminal.see("original: fix the cart (3h ago)")
    terminal.type("Restore the orig")
    terminal.see("add this draft after")
    terminal.press("Enter")
    terminal.see("[exit 0]")
    assert prompt.read_text() == "Please fix the cart tomorrow.\n\nfix the cart"


def test_from_a_shell_the_result_is_printed(world):
    world.plant("Alpha")
    world.api.on("Expand", "The expansion.")
    terminal = Terminal(world, "reflectd", "menu", size=(80, 24))
    terminal.choose("Alpha", "C-o")
    assert "The expansion." in terminal.see("[exit 0]")


@pytest.mark.parametrize("name", ["COMMIT_EDITMSG", "CLAUDE.md", "bold-plan.md"])
def test_any_other_file_goes_straight_to_the_real_editor(world, prompt, name):
    world.script("code", EDITOR)
    world.settings_file.write_text(json.dumps({"env": {"VISUAL": "code --wait -n"}}))
    world.install()
    ours = json.loads(world.settings_file.read_text())["env"]["VISUAL"]
    Terminal(world, "sh", "-c", f"{ours} {name}", env={"VISUAL": ours, "EDITOR": ours}).see(
        "[exit 0]"
    )
    assert (world.project / name).read_text() == f" +code --wait -n {name}"


@pytest.mark.parametrize(
    ("editor", "command"),
    [
        ("codium", "codium --wait"),
        ("code-insiders -n", "code-insiders -n --wait"),
        ("mate", "mate --wait"),
        ("mate -w", "mate -w"),
        ("gvim", "gvim -f"),
        ("gvim -w keys.log", "gvim -w keys.log -f"),
        ("gvim --nofork", "gvim --nofork"),
    ],
)
def test_an_editor_with_a_window_is_told_to_wait(world, editor, command):
    world.script(editor.split()[0], 'echo "$(basename "$0")" "$@"')
    done = world.exec("reflectd", "menu", "notes.md", env={"VISUAL": editor})
    assert done.stdout == f"{command} notes.md\n"


@pytest.mark.parametrize(
    ("fault", "said"),
    [
        ("fzf", "fzf is missing"),
        ("crash", "fzf failed"),
        ("toml", "not valid TOML"),
        ("value", "menu.filter should be"),
    ],
)
def test_when_the_menu_cannot_open_the_user_still_edits(world, prompt, fault, said):
    world.configure(menu__filter="nonsense" if fault == "value" else "all")
    if fault == "toml":
        world.write_config("a = 1,")
    if fault == "crash":
        world.script("fzf", "exit 2")
    screen = menu(world, prompt, env=world.without(fault), size=(250, 20)).see("[exit 0]")
    assert said in screen
    assert prompt.read_text().startswith("draft +mine")


def test_a_terminal_left_raw_and_drawn_on_is_made_usable_and_given_back(world, prompt):
    world.script("mine", 'stty -a > "$1"')
    host = (
        r"""stty raw -echo; printf '\\033[?1049h\\033[99BA footer'; reflectd menu "$0"; stty -a"""
    )
    terminal = Terminal(world, "sh", "-c", f"{host} > after", prompt, size=(80, 50))
    assert "A footer" not in terminal.see("Clean up…")
    terminal.press("Enter")
    terminal.see("[exit 0]")
    assert {"opost", "onlcr", "icrnl", "icanon", "echo", "-isig"} <= set(prompt.read_text().split())
    assert {"-opost", "-icanon", "-echo"} <= set((world.project / "after").read_text().split())


def test_with_no_terminal_or_no_tmux_one_line_says_so(world, prompt):
    assert "no terminal" in world.exec("reflectd", "menu", prompt).stderr
    terminal = menu(world, prompt, env=world.without("tmux"))
    assert "tmux is missing" in terminal.see("Edit the prompt in mine")
    terminal.press("Enter")
    terminal.see("[exit 0]")
    assert prompt.read_text().count("+mine") == 2


def test_where_reflectd_is_off_ctrl_g_is_the_editor(world, prompt):
    (world.project / ".reflectd.toml").write_text("enabled = false")
    menu(world, prompt).see("[exit 0]")
    assert "+mine" in prompt.read_text()


def test_in_an_excluded_folder_ctrl_g_is_the_editor_and_nothing_is_stored(world, prompt):
    world.configure(projects__exclude=[str(world.project)])
    menu(world, prompt, cwd=world.project / "src").see("[exit 0]")
    assert "+mine" in prompt.read_text()
    assert not (world.project / ".git/reflectd.json").exists()
    assert not (world.data / "projects").exists()


def test_enter_is_the_editor_even_when_a_result_waits(world, prompt):
    world.script("claude", answers("The expansion."))
    world.run("seed", "expand", world.plant("Alpha"), "--auto")
    [job] = world.jobs()
    (world.data / f"jobs/{job['id']}.json").write_text(json.dumps(job | {"collected": False}))
    world.run("daemon", "stop")
    terminal = menu(world, prompt, size=(80, 24))
    assert "ctrl-r puts it in the prompt" in terminal.see("  📬 Result ready: Alpha")
    terminal.press("Enter")
    terminal.see("[exit 0]")
    assert prompt.read_text() == f"draft +mine {prompt}"
    terminal = menu(world, prompt)
    terminal.choose("Enhance", "C-r")
    terminal.see("[exit 0]")
    assert "\n\nThe expansion." in prompt.read_text()


def test_the_empty_menu_is_short_and_says_what_to_try(world, prompt):
    terminal = menu(world, prompt, size=(80, 24))
    screen = terminal.see("/reflectd:reflect looks back")
    assert "No seeds yet" in screen and screen.count("🔧") == screen.count("🧹") == 1
    terminal.choose("Settings")
    terminal.see("> 🔧 Model: opus")
    terminal.press("Escape")
    terminal.see("> 🔧 Settings…")
    terminal.type("no such row")
    terminal.see("< 0/")
    terminal.press("Enter")
    terminal.see("> 📝 Edit")
    terminal.press("Escape")
    terminal.see("[exit 0]")
    assert prompt.read_text() == "draft"
