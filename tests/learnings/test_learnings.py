import os

import pytest

from reflectd.learnings import adoption, learning_files
from reflectd.learnings.learn import learnings_in
from reflectd.seeds import storage
from reflectd.seeds.record import Seed
from reflectd.store import projects
from reflectd.system import files
from tests.harness.seeds import multiply
from tests.harness.session import Session
from tests.harness.world import eventually


@pytest.mark.parametrize(
    ("summary", "expected"),
    [
        (
            "<summary>s</summary><learnings>\n- One\n  wrapped.\n* Two\n</learnings>",
            ["One wrapped.", "Two"],
        ),
        ("<summary>s<learnings>- Inline</learnings></summary>", ["Inline"]),
        ("<analysis><learnings>\n- A draft\n</learnings></analysis><summary>s</summary>", []),
        ("<learnings></learnings>", []),
        ("<learnings>\n- No learnings from this session.\n</learnings>", []),
        ("<learnings>\n  - One:\n    - a part\n  - Two\n</learnings>", ["One: - a part", "Two"]),
        ("<learnings>\n- None.\n- Nothing worth keeping\n</learnings>", []),
        ("<learnings>\n- None of the tests run.\n</learnings>", ["None of the tests run."]),
        ("<learnings>\n- Cut off in mid", []),
        ("- A bullet of the summary", []),
    ],
)
def test_what_a_compaction_yields(summary, expected):
    assert learnings_in(summary) == expected


def test_repeats_over_compactions_are_stored_once_and_stay_archived(world):
    world.install(rules__capture=False)
    session = Session(world)
    assert session.start() == {}
    for bullets in (
        "- The cache is cold. TOKEN=swordfish1",
        "- the cache is cold. TOKEN=swordfish1\n- Another",
    ):
        session.hook("PostCompact", compact_summary=f"<learnings>\n{bullets}\n</learnings>")
        if bullets.endswith("1"):
            world.run("seed", "archive", world.seeds()[0]["id"])
    assert len(world.seeds()) == 2 and "swordfish" not in world.stored()
    told = session.hook("SessionStart", source="compact")["model"]
    assert "- Another" in told and "cache" not in told


def test_five_hundred_learnings_fit_the_cap_and_the_pile_is_mentioned_once_a_day(world):
    for number in range(500):
        seed = Seed(kind="learning", title=f"Fact {number}", rationale="詳細 " * 300)
        storage.plant(projects.find(), seed)
    world.run("task", "start", "A long title " * 50)
    world.install()
    first, second = Session(world).start(), Session(world).start()
    assert len(first["model"]) <= 2000
    assert "- Fact 499" in first["model"] and first["model"].endswith("gives one in full.")
    assert "500 learnings are waiting" in first["user"] and "user" not in second
    assert "of 500" not in Session(world, cwd=world.repository("other")).start()["model"]


def test_a_file_is_adopted_as_it_appears_and_followed(world):
    world.install()
    Session(world).start()
    folder = world.project / ".claude/learnings"
    folder.mkdir(parents=True)
    (folder / "README.md").write_text("About this folder.")
    (folder / "2026-01-02T10-00-price-cache.md").write_text("It is cold.")
    eventually(lambda: '"title": "price cache"' in world.stored())
    (folder / "saved").write_bytes("\ufeff# Price cache\r\n\r\nIt is warm.\r\n".encode())
    (folder / "saved").replace(folder / "2026-01-02T10-00-price-cache.md")
    eventually(lambda: "It is warm." in world.stored())
    [seed] = world.seeds()
    assert (seed["kind"], seed["title"], seed["rationale"]) == (
        "learning",
        "Price cache",
        "It is warm.",
    )

    assert "git would commit" in world.run("doctor")
    (world.project / ".gitignore").write_text(".claude/learnings/\n")
    assert "git would commit" not in world.run("doctor")
    world.run("seed", "delete", seed["id"], "--yes")
    assert world.seeds() == [] and len(list(folder.iterdir())) == 2


def test_a_file_that_cannot_be_read_is_named(world):
    (world.project / ".claude/learnings").mkdir(parents=True)
    (world.project / ".claude/learnings/old.MD").write_bytes(b"caf\xe9")
    [problem] = world.json("status")["problems"]
    assert "old.MD" in problem and "not UTF-8" in problem


@pytest.mark.parametrize(
    "text",
    [
        "# Cache\rIt is cold.\r",
        "\n\n#\u00a0Cache \n\nIt is cold.",
        "\x1b[1m# Cache\x1b[0m\nIt is cold.",
    ],
)
def test_a_file_as_people_save_it_gives_the_same_learning(world, text):
    (world.project / ".claude/learnings").mkdir(parents=True)
    (world.project / ".claude/learnings/a.md").write_bytes(text.encode())
    assert [(seed["title"], seed["rationale"]) for seed in world.seeds()] == [
        ("Cache", "It is cold.")
    ]


def test_archiving_deletes_no_text_that_the_seed_lacks(world):
    world.git("worktree", "add", "-q", side := world.home / "side")
    ours, theirs = (root / ".claude/learnings/notes.md" for root in (world.project, side))
    for path in (ours, theirs):
        path.parent.mkdir(parents=True)
        path.write_text("# Cache\nIt is cold.")
    assert len(world.seeds()) == len(world.seeds(cwd=side)) == 1
    theirs.write_text("# Queue\nIt is slow.")
    seeds = {seed["title"]: seed["id"] for seed in world.seeds(cwd=side)}
    world.run("seed", "archive", seeds["Queue"], "--outcome", "Mended")
    assert ours.read_text() == "# Cache\nIt is cold."

    ours.write_bytes(b"# Cache\nIt is cold.\ncaf\xe9")
    assert "not UTF-8" in world.refusal("seed", "archive", seeds["Cache"], "--outcome", "Mended")
    assert ours.exists() and [seed["title"] for seed in world.seeds("active")] == ["Cache"]


def test_a_file_that_holds_more_than_its_seed_stays_and_the_answer_says_why(world):
    (folder := world.project / ".claude/learnings").mkdir(parents=True)
    staying = {
        "body.md": ("# Staging\nLog in with API_TOKEN=swordfish1.", "looks like a secret"),
        "front.md": ("---\npassword: hunter2go\n---\n# Front\nA fact.", "looks like a secret"),
        "colours.md": ("# Colours\nRed is \x1b[31m.", "control characters"),
        "grown.md": ("# Grown\n" + "More. " * 20_000, "too long"),
    }
    (folder / "whole.md").write_text("---\ntags: [cache]\n---\n# Whole\nIt is cold.")
    (folder / "grown.md").write_text("# Grown\nIt was short.")
    world.seeds()
    for name, (text, _) in staying.items():
        (folder / name).write_text(text)
    seeds = {seed["title"]: seed["id"] for seed in world.seeds()}
    world.run("seed", "archive", seeds["Staging"], "--outcome", "Mended")
    assert (folder / "body.md").exists()

    ids = seeds.values()
    said = world.run("seed", "archive", *ids, "--outcome", "Mended").splitlines()
    assert {path.name: path.read_text() for path in folder.iterdir()} == {
        name: text for name, (text, _) in staying.items()
    }
    for name, (_, why) in staying.items():
        assert any(f"{name} stays" in line and why in line for line in said)
    assert len(said) == 5 and world.seeds("active") == []
    assert any("tags: [cache]" in seed["rationale"] for seed in world.seeds("archived"))
    again = world.json("seed", "archive", *ids, "--outcome", "Mended")
    assert sum(bool(seed["file_stays"]) for seed in again) == 4


@pytest.mark.parametrize("name", ["_template.md", "YYYY-MM-DD-template.md", "overview.md"])
def test_a_template_or_an_index_is_no_learning_and_is_never_deleted(world, name):
    (folder := world.project / ".claude/learnings").mkdir(parents=True)
    links = "# All\n- [One](template-caching.md)\n- [Two](missing-index.md): slow\n"
    (folder / name).write_text(links if name == "overview.md" else "# Title\nWhat you learned.")
    for learning in ("template-caching", "missing-index"):
        (folder / f"{learning}.md").write_text("It is slow.")
    assert {seed["title"] for seed in world.seeds()} == {"template caching", "missing index"}
    world.run("seed", "archive", "--all", "--yes", "--outcome", "Mended")
    assert [path.name for path in folder.iterdir()] == [name]


def test_a_name_with_a_subject_is_a_learnings():
    about = "TEMPLATE 00-index a.template new-learning-template template-learning README.de AGENTS"
    learnings = "template-caching jinja-template memory-leak notes 2026-01-02 索引-index"
    for name in f"{about} contents yyyy-mm-dd-slug {learnings}".split():
        assert learning_files.is_about_the_folder(f"{name}.md") != (name in learnings.split()), name


def test_a_hook_sees_learnings_files_as_they_are_now_and_stores_nothing(world):
    (folder := world.project / ".claude/learnings").mkdir(parents=True)
    for name in ("changed", "archived", "deleted"):
        (folder / f"{name}.md").write_text("Old.")
    ids = {seed["title"]: seed["id"] for seed in world.seeds()}
    world.run("seed", "archive", ids["archived"])
    world.run("seed", "delete", ids["deleted"], "--yes")
    (folder / "changed.md").write_text("New.")
    (folder / "unreadable.md").write_bytes(b"caf\xe9")
    for number in range(80):
        (folder / f"fact-{number}.md").write_text("New.")
    before = world.files()
    told = adoption.learnings(projects.find())
    assert world.files() == before
    assert len(told) == 81 and {card.rationale for card in told} == {"New."}
    assert {card.id for card in told} == {seed["id"] for seed in world.seeds("active")}


def test_a_learning_keeps_its_file_when_it_cannot_be_archived(world, disk):
    (folder := world.project / ".claude/learnings").mkdir(parents=True)
    (folder / "cache.md").write_text("It is cold.")
    [seed] = world.seeds()
    disk.fill()
    assert "No space left" in world.refusal("seed", "archive", seed["id"], "--outcome", "Mended")
    assert [path.name for path in folder.iterdir()] == ["cache.md"]
    disk.mend()
    folder.chmod(0o555)
    if not os.access(folder, os.W_OK):  # root may write anywhere
        assert "cache.md" in world.refusal("seed", "archive", seed["id"], "--outcome", "Mended")
    folder.chmod(0o755)
    assert world.seeds() == [seed]


def test_a_cold_daemon_sends_the_note_without_waiting_for_any_write(world):
    world.install()
    world.plant("The oldest fact", "--kind", "learning")
    world.run("seed", "archive", seed := world.plant("Old NUMBER", "--kind", "learning"))
    multiply(world, seed, 10_000)
    (folder := world.project / ".claude/learnings").mkdir(parents=True)
    for number in range(80):
        (folder / f"{number}.md").write_text(f"# Fact {number}")
    world.run("daemon", "stop")
    data = projects.find().data
    with files.lock(data / "seeds.lock"), files.lock(data / "adopted.lock"):
        told = Session(world).start()["model"]
    assert "- Fact 79" in told and "The oldest fact" in told and "Old " not in told
    eventually(lambda: len(storage.learnings(projects.find())) == 81)


def test_a_long_prompt_of_the_users_own_leaves_room_for_learnings(world):
    (folder := world.config_file.parent / "prompts").mkdir(parents=True)
    (folder / "capture.md").write_text("Listen for corrections. " * 80)
    world.install()
    world.plant("Prices are in cents", "--kind", "learning")
    told = Session(world).start()["model"]
    assert "Listen for corrections" in told and "Prices are in cents" in told
