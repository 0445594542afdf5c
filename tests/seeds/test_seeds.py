import resource
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from reflectd.seeds import anchors
from reflectd.store import projects
from tests.harness.api import Failure
from tests.harness.seeds import ODD, age, file_of
from tests.harness.session import Session


def test_the_same_seed_planted_twice_is_one_and_loses_nothing(world):
    first = world.plant("Cache ignores currency", rationale="Seen in the cart.")
    assert (
        world.plant("cache  ignores CURRENCY.", "--file", "src/cart.py", rationale="And here.")
        == first
    )
    assert world.plant("Cache ignores currency", rationale="And here.") == first
    [seed] = world.seeds()
    assert seed["rationale"] == "Seen in the cart.\n\nAnd here."
    assert [anchor["path"] for anchor in seed["anchors"]] == ["src/cart.py"]


def test_freshness_follows_age_and_nothing_is_deleted(world):
    for hours in (23, 25, 73, 9000):
        age(world, world.plant(f"{hours} hours"), hours)
    age(world, world.plant("An old fact", "--kind", "learning"), 9001)
    assert [s["freshness"] for s in world.seeds()] == [
        "fresh",
        "growing",
        "growing",
        "stale",
        "stale",
    ]
    assert [s["title"] for s in world.seeds("active")] == ["23 hours", "25 hours", "An old fact"]
    assert "💤" in world.run("seed", "list").splitlines()[-1]
    archived = world.json("seed", "archive", "--stale")
    assert [s["title"] for s in world.seeds("archived")] == ["73 hours", "9000 hours"]
    assert world.json("seed", "restore", archived[1]["id"][:6])[0]["freshness"] == "fresh"


def test_an_odd_title_is_stored_as_text_and_breaks_no_row(world):
    seed = world.plant(ODD, rationale=ODD)
    assert world.seeds()[0]["title"] == ODD
    listing = world.run("seed", "list")
    assert len(listing.splitlines()) == 2 and "#(touch ran) $HOME [red]缓存 | ;" in listing
    assert "Money" not in world.run("seed", "expand", seed, "--auto")
    assert "\x1b" not in listing + world.run("seed", "show", seed) + world.run("job", "list")
    assert not list(world.base.rglob("ran"))


def test_secrets_reach_no_part_of_a_seed(world):
    session, commit = Session(world), "9fceb02d0ae598e95dc970b74767f19372d61af8"
    session.prompt(f"export TOKEN=in-the-prompt-1 at {commit}")
    session.answer("Using https://bob:in-the-answer@example.com")
    options = ("--artifact", "API_KEY=in-the-artifact", "--kind", "learning")
    rationale = "Authorization: Bearer in-the-rationale"
    seed = world.plant("password=in-the-title", *options, rationale=rationale, env=session.env)
    assert "in-the-" not in world.stored()
    assert commit in world.json("seed", "show", seed)["turns"][0]["user"]


def test_twenty_writers_are_all_kept(world):
    def write(number):
        world.plant(f"Seed {number}")
        world.plant("Shared", rationale=f"<{number}>")

    with ThreadPoolExecutor(20) as pool:
        list(pool.map(write, range(20)))
    seeds = {seed["title"]: seed["rationale"] for seed in world.seeds()}
    assert len(seeds) == 21 and len(seeds["Shared"].split()) == 20


def test_cleaning_up_asks_and_touches_no_other_project(world):
    other = world.repository("elsewhere/shop")
    world.run("seed", "archive", world.plant("Theirs", cwd=other), cwd=other)
    world.plant("Also theirs", cwd=other)
    ours = world.plant("Ours")
    assert "--yes" in world.refusal("seed", "delete", ours)
    assert "nothing was changed" in world.refusal("seed", "archive", "--all", stdin="n\n")
    world.run("seed", "archive", "--all", "--yes")
    world.run("seed", "purge", "--yes")
    assert world.seeds() == []
    assert [seed["freshness"] for seed in world.seeds(cwd=other)] == ["fresh", "archived"]


def test_a_repository_is_one_project_wherever_it_is_reached(world):
    world.git("worktree", "add", "-q", world.home / "tree")
    (world.home / "link").symlink_to(world.project)
    here = projects.find().id
    assert {projects.find(world.home / name).id for name in ("shop/src", "tree/src", "link")} == {
        here
    }
    shutil.copytree(world.project, world.home / "copy")
    assert projects.find(world.home / "copy").id != here
    world.project.rename(world.home / "moved")
    assert projects.find(world.repository("shop")).id != here
    assert projects.find(world.home / "moved").id == here


def test_a_folder_keeps_its_seeds_when_it_becomes_a_repository(world):
    world.install()
    (world.home / "notes/sub").mkdir(parents=True)
    session = Session(world, cwd=world.home / "notes")
    session.start(), session.turn()
    world.plant("From a subfolder", cwd=world.home / "notes/sub", env=session.env)
    world.git("init", "-q", cwd=session.cwd)
    assert len(world.seeds(cwd=session.cwd)) == 1


@pytest.mark.parametrize("content", ['{"format": 1, "tit', '{"format": 99, "title": "Later"}'])
def test_a_record_that_does_not_parse_is_named_and_left_alone(world, content):
    world.plant("Sound")
    path = file_of(world, world.plant("Corrupt"))
    path.write_text(content)
    assert [seed["title"] for seed in world.seeds()] == ["Sound"]
    assert str(path) in world.json("status")["problems"][0]
    assert str(path) in world.refusal("seed", "add", "--title", "Corrupt")
    assert path.read_text() == content


def test_on_a_full_disk_the_file_is_named_and_its_content_survives(world):
    seed = world.plant("A seed", rationale="The old content.")
    full = lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))  # noqa: E731
    writer = world.spawn("reflectd", "seed", "archive", seed, preexec_fn=full)
    assert f"{seed}.json: File too large" in writer.communicate()[1].decode()
    assert [(s["rationale"], s["freshness"]) for s in world.seeds()] == [
        ("The old content.", "fresh")
    ]
    assert not list(world.data.rglob("*.reflectd-tmp"))


@pytest.mark.parametrize(
    ("arguments", "stdin", "cause"),
    [
        (["--title", " "], "", "needs a title"),
        (["--title", "x" * 2001], "", "over the limit of 2,000"),
        (["--title", "x"], "x" * 100_001, "over the limit of 100,000"),
        (["--title", "x"], b"caf\xe9", "not UTF-8"),
        (["--title", "x", "--file", "src/cart.py:9-3"], "", "FROM comes before TO"),
        (["--title", "Why not?", "--kind", "proposal"], "", "question"),
    ],
    ids=range(6),
)
def test_bad_input_is_refused_with_its_cause(world, arguments, stdin, cause):
    assert cause in world.refusal("seed", "add", *arguments, stdin=stdin)
    assert world.seeds() == []


@pytest.mark.parametrize(
    ("lines", "where", "state"),
    [
        ("a b c d e", "f:2-4", "same"),
        ("x y a b c d e", "f:4-6", "moved"),
        ("x a b C d e", "f:3-5", "changed"),
        ("a e", "f:2-4", "gone"),
        (None, "f:2-4", "gone"),
    ],
)
def test_an_anchor_follows_its_lines(world, lines, where, state):
    file, here = world.project / "f", projects.find()
    file.write_text("a\nb\nc\nd\ne\n")
    anchor = anchors.drop(here, "f:2-4")
    file.write_bytes(b"\r\n  ".join(lines.encode().split())) if lines else file.unlink()
    place = anchors.follow(here, anchor)
    assert (place.where, place.state) == (where, state)


def test_a_closing_brace_does_not_keep_a_deleted_function_alive(world):
    file, other = world.project / "f.js", "function b() {\n  two();\n}\n"
    file.write_text("function a() {\n  one();\n}\n" + other)
    anchor = anchors.drop(projects.find(), "f.js:1-3")
    file.write_text(other)
    assert anchors.follow(projects.find(), anchor).state == "gone"


def test_the_user_and_the_agent_are_told_that_anchored_code_has_changed(world):
    seed = world.plant("A seed", "--file", "cart.py:1-2", cwd=world.project / "src")
    (world.project / "src/cart.py").write_text("import x\ndef total(items):\n    return 0\n")
    assert "src/cart.py:2-3 (the code has changed)" in world.run("seed", "show", seed)
    world.run("seed", "expand", seed, "--auto")
    assert world.api.seen('"src/cart.py:2-3": "changed"')


def test_editing_an_anchored_file_brings_one_line_once(world):
    world.install()
    session, path = Session(world), str(world.project / "src/cart.py")
    session.prompt()
    session.call("Edit", file_path=path)
    world.plant("Totals ignore currency", "--file", "src/cart.py:1")
    session.call("Read", file_path=path)
    session.call("Edit", failed=True, file_path=path)
    assert session.hook("Stop") == {}
    session.call("Edit", file_path=path)
    assert session.turn() == {
        "user": "reflectd: the seed “Totals ignore currency” is about a file just edited (Ctrl-G)"
    }
    session.call("Edit", file_path=path)
    assert session.turn() == {}


def test_the_rationale_can_be_a_flag(world):
    world.plant("A seed", "--why", "It's `so`,\r\nand $HOME.")
    assert world.seeds()[0]["rationale"] == "It's `so`,\nand $HOME."


def test_a_failed_expansion_leaves_no_new_file(world):
    seed = world.plant("A seed")
    world.api.on("Expand", Failure(400, "no"))
    assert "no result" in world.refusal("seed", "expand", seed, "--auto", "--into", "new/a.md")
    assert not (world.project / "new").exists()
