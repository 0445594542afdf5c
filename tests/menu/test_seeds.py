import shutil

import pytest

from tests.harness.menu import menu
from tests.harness.seeds import age, file_of
from tests.harness.terminal import Claude


def test_a_draft_becomes_a_seed_and_comes_back_with_no_request(world):
    world.install()
    claude = Claude(world, size=(80, 24))
    claude.say("look at the totals")
    claude.draft("the cart rounds twice")
    assert "does not say which session" not in claude.menu()
    asked = len(world.api.requests)
    claude.press("C-s")
    claude.until(lambda: "manual mode" in claude.screen and claude.box == "", "an empty box")
    [seed] = world.seeds()
    assert seed["title"] == "the cart rounds twice"
    assert world.json("seed", "show", seed["id"])["turns"][-1]["user"] == "look at the totals"

    claude.menu()
    claude.choose("rounds twice", "Tab")
    assert claude.see_in_box(f"seed archive {seed['id']}").startswith("the cart rounds twice (")
    assert len(world.api.requests) == asked and world.jobs() == []


@pytest.mark.parametrize(
    ("draft", "said"),
    [
        ("why is [Image #1] blank", "cannot hold an image"),
        ("API_TOKEN=swordfish1 is logged", "looks like a secret"),
        ("x" * 100_001, "over the limit"),
        (" \n", "no draft to plant"),
    ],
    ids=range(4),
)
def test_a_draft_that_a_seed_cannot_hold_whole_stays(world, prompt, draft, said):
    prompt.write_text(draft)
    terminal = menu(world, prompt, size=(400, 24))
    terminal.choose("Settings", "C-s")
    terminal.see(said)
    assert prompt.read_text() == draft and "swordfish" not in world.stored()


def test_a_long_draft_is_kept_whole_and_a_full_disk_leaves_it_alone(world, disk, prompt):
    above = "# ─── Write your reply below this line ───\n\n"
    text = "Don't " + "retry " * 40 + "\n\n\t$HOME `and` 缓存"
    prompt.write_text(above + text)
    terminal = menu(world, prompt, size=(400, 24))
    terminal.see("Clean up…")
    disk.fill()
    terminal.press("C-s")
    terminal.see("No space left")
    assert prompt.read_text() == above + text
    disk.mend()
    terminal.choose("Plant the draft")
    terminal.see("[exit 0]")
    [seed] = world.seeds()
    assert seed["rationale"] == text and len(seed["title"]) <= 120
    assert prompt.read_text() == above


def test_a_saved_expansion_or_the_seed_itself_is_pasted_after_the_draft(world, prompt):
    seed = world.plant("Alpha", "--file", "src/cart.py:2", rationale="Because.")
    world.api.on("Expand", "The expansion.")
    world.run("seed", "expand", seed, "--auto")
    for key, text in [("Tab", "The expansion."), ("BTab", "Alpha\n\nBecause.\n\nThe code: src/c")]:
        prompt.write_text("draft")
        terminal = menu(world, prompt)
        terminal.choose("Alpha", key)
        terminal.see("[exit 0]")
        assert prompt.read_text().startswith(f"draft\n\n{text}")
        assert prompt.read_text().count(f"seed archive {seed}") == 1
    assert len(world.jobs()) == 1


def test_a_search_covers_rationales_and_a_seed_can_be_edited(world, prompt):
    world.plant("Alpha", rationale="Nothing of note.")
    age(world, old := world.plant("Bravo", rationale="word " * 200 + "\nEuros and dollars."), 100)
    world.script("mine", 'perl -pi -e s/Bravo/Charlie/ "$1"')
    terminal = menu(world, prompt, size=(80, 24))
    assert "Euros" not in terminal.see("Alpha")
    terminal.type("dollars EUROS")
    assert "Alpha" not in terminal.see("> 💤 Bravo")
    terminal.press("C-e")
    terminal.see("Changed “Charlie”")
    assert world.json("seed", "show", old)["rationale"].endswith("Euros and dollars.")


def test_a_seed_of_another_project_is_found_archived_and_pasted(world, prompt):
    blog = world.repository("blog")
    theirs = world.plant("Slow feed", rationale="It renders twice.", cwd=blog)
    world.plant("Same title"), world.plant("Same title", cwd=blog)
    terminal = menu(world, prompt)
    assert "Slow feed" not in terminal.see("Same title")
    terminal.choose("all projects")
    terminal.see("blog 🌱 Slow feed")
    terminal.choose("blog 🌱 Same", "C-x")
    terminal.see("Archived “Same title”")
    assert [len(world.seeds("active", cwd=root)) for root in (world.project, blog)] == [1, 1]
    terminal.choose("renders twice")
    terminal.see("[exit 0]")
    assert prompt.read_text().endswith(f"seed {theirs}, planted in the project blog.)")


def test_the_menu_and_the_commands_list_the_same_files(world, prompt):
    whole = file_of(world, world.plant("Whole"))
    whole.with_stem("bare").write_text('{"title": "Only a title"}')
    whole.with_stem("wrong").write_text('{"title": "Wrong lens", "lens": "x"}')
    whole.with_stem("newer").write_text('{"format": 99, "title": "Newer"}')
    shutil.copy(whole, whole.with_stem("copied"))
    listed = sorted((seed["title"], seed["kind"]) for seed in world.seeds())
    assert listed == [("Only a title", "observation"), *[("Whole", "observation")] * 2]
    screen = menu(world, prompt, size=(400, 30)).see("Clean up…")
    assert screen.count("🌱 Whole") == 2 and screen.count("🌱") == 3 and "🌱 Only a" in screen
    assert "wrong.json does not parse" in screen or "newer.json is from a newer" in screen


def test_a_secret_that_was_left_out_is_told_when_planted_and_when_pasted(world, prompt):
    said = world.exec("reflectd", "seed", "add", "--title", "rotate API_TOKEN=abcdef123456 now")
    assert "looks like a secret" in said.stderr
    terminal = menu(world, prompt)
    terminal.choose("rotate", "Tab")
    terminal.see("[exit 0]")
    assert "API_TOKEN=[⚠ secret not stored: type it again] now" in prompt.read_text()
