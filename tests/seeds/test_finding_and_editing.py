import pytest

from tests.harness.seeds import ODD, age


def found(world, *options):
    return [(seed.get("project"), seed["title"]) for seed in world.json("seed", "list", *options)]


def test_a_search_wants_every_word_in_the_title_or_the_rationale(world):
    world.plant("Cart totals", rationale="Adds EUROS to a.*b in the Straße.")
    world.plant("Cart icon")
    age(world, world.plant("Old euros"), 100)
    assert found(world, "--search", "euros  cart STRASSE a.*b") == [(None, "Cart totals")]
    assert "1 seed not shown" in world.run(
        "seed", "list", "--search", "euros", "--filter", "active"
    )
    assert len(found(world, "--search", "euros", "--filter", "all")) == 2
    assert "No seed has the words “c.rt”" in world.run("seed", "list", "--search", "c.rt")


def test_all_projects_are_listed_but_the_excluded_and_a_listed_id_can_be_shown(world):
    blog, gone, secret = map(world.repository, ("blog", "gone", "secret"))
    for root in (secret, gone, blog, world.project):
        world.plant(f"In {root.name}", "--file", "src/cart.py:1", cwd=root)
    twice = [world.plant("Twice", cwd=root) for root in (blog, gone)]
    gone.rename(world.home / "elsewhere")
    world.configure(projects__exclude=[str(secret)])
    listed = world.json("seed", "list", "--all-projects", "--search", "in")
    assert [(seed["project"], seed["anchors"][0]["state"]) for seed in listed] == [
        ("shop", "same"),
        ("blog", "same"),
        ("gone", "gone"),
    ]
    assert "blog     In blog" in world.run("seed", "list", "--all-projects")
    assert len(world.json("seed", "list", "--all-projects", cwd=secret)) == 5
    assert found(world) == [(None, "In shop")]
    assert "In blog" in world.run("seed", "show", listed[1]["id"])
    assert "blog and gone each have" in world.refusal("seed", "show", twice[0])
    assert "no seed has" in world.refusal("seed", "delete", listed[1]["id"], "--yes")


def test_a_listed_seed_has_the_fields_of_a_shown_one(world):
    world.plant("Use pnpm, not npm, to install.", "--kind", "proposal", "--file", "src/cart.py")
    world.run("seed", "expand", world.plant(ODD, "--lens", "product"), "--auto")
    for seed in world.seeds():
        assert world.json("seed", "show", seed["id"]) == seed | {"turns": []}


def edit(world, seed, script, run=None):
    world.script("mine", script)
    return (run or world.run)("seed", "edit", seed, env={"EDITOR": "mine"})


def test_a_seed_is_edited_in_the_editor_or_by_flags_and_keeps_its_id(world):
    seed = world.plant(ODD, "--file", "src/cart.py", rationale="# One\n\nTwo")
    assert edit(world, seed, "true").startswith("Unchanged")
    edit(world, seed, 'perl -pi -e s/Two/Three/ "$1"')
    assert [(s["title"], s["rationale"]) for s in world.seeds()] == [(ODD, "# One\n\nThree")]
    edit(world, seed, r'''printf '\357\273\277\r\nNew\r\nTOKEN=swordfish1\r\nMore\r\n' > "$1"''')
    [edited] = world.seeds()
    assert (edited["id"], edited["title"], len(edited["anchors"])) == (seed, "New", 1)
    assert edited["rationale"].endswith("\nMore") and "swordfish" not in world.stored()
    edited = world.json("seed", "edit", seed[:5], "--title", "Newer", "--why", "")
    assert (edited["title"], edited["rationale"]) == ("Newer", "")


@pytest.mark.parametrize(
    ("script", "cause", "is_kept"),
    [
        ('echo Mine > "$1"; exit 1', "ended with status 1", True),
        (': > "$1"', "was empty", False),
        ('printf "Mine%03000d" 0 > "$1"', "over the limit", True),
        ('echo Mine > "$1"; reflectd seed add --title Old --why More', "changed meanwhile", True),
    ],
)
def test_a_refused_edit_changes_nothing_and_keeps_the_wording(world, script, cause, is_kept):
    seed = world.plant("Old", rationale="Why")
    assert cause in edit(world, seed, script, world.refusal)
    assert world.seeds()[0]["title"] == "Old"
    edit(world, seed, 'cp "$1" seen; echo Final > "$1"')
    assert (world.project / "seen").read_text().startswith("Mine" if is_kept else "Old")
    assert world.seeds()[0]["title"] == "Final"


def test_a_learning_from_a_file_is_edited_in_that_file(world):
    (folder := world.project / ".claude/learnings").mkdir(parents=True)
    (folder / "cache.md").write_text("# Cache\nIt is cold.\n")
    [seed] = world.seeds()
    edit(world, seed["id"], 'perl -pi -e s/cold/warm/ "$1"')
    assert "warm" in (folder / "cache.md").read_text()
    assert world.seeds()[0]["rationale"] == "It is warm."
    assert "edit that file" in world.refusal("seed", "edit", seed["id"], "--why", "Lost later")


def test_the_old_title_of_an_edited_seed_is_a_new_thought(world):
    edited = world.plant("The cart rounds twice")
    world.run("seed", "edit", edited, "--title", "Prices need a Money type")
    world.run("seed", "archive", edited)
    again = world.plant("The cart rounds twice")
    assert world.plant("the cart rounds twice.") == again != edited
    assert [seed["title"] for seed in world.seeds("active")] == ["The cart rounds twice"]


def test_only_the_edited_files_own_problem_is_raised(world):
    (folder := world.project / ".claude/learnings").mkdir(parents=True)
    (folder / "a.md").write_text("It is cold.")
    (folder / "data.md").write_bytes(b"caf\xe9")
    [seed] = world.seeds()
    assert edit(world, seed["id"], 'echo More >> "$1"').startswith("Changed")
    assert "a.md, line 1" in edit(world, seed["id"], r'''printf '\351' > "$1"''', world.refusal)
