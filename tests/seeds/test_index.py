import json
import shutil
import sys

import pytest

from reflectd.seeds import cards, inbox
from reflectd.seeds.record import Seed
from reflectd.seeds.snapshot import Snapshot, Turn
from reflectd.store import projects
from reflectd.system.errors import NotWritten
from tests.harness.seeds import file_of, multiply

COUNT_READS = """
import os, sys
from reflectd.seeds import cards
from reflectd.store import projects
project, touched, stat = projects.find(), [], os.stat
sys.addaudithook(lambda event, arguments: touched.append(event))
os.stat = lambda *a, **k: touched.append("open") or stat(*a, **k)
titles = [card.title for card in cards.unarchived(project)]
print(titles, touched.count("open") + 1000 * touched.count("os.listdir"), "pydantic" in sys.modules)
"""


def titles(read=cards.read):
    return sorted(card.title for card in read(projects.find()))


def edit_in_place(path, **fields):
    path.write_text(json.dumps(json.loads(path.read_text()) | fields))


@pytest.mark.parametrize("read", [cards.read, cards.unarchived])
def test_files_that_were_edited_copied_or_removed_by_hand_show_as_they_are(world, read):
    edited, removed = (file_of(world, world.plant(title)) for title in ("Old", "Removed"))
    assert titles() == ["Old", "Removed"]
    edited.write_text(edited.read_text().replace("Old", "New"))
    assert titles(read) == ["New", "Removed"]
    shutil.copy2(edited, edited.with_stem("my-copy"))
    removed.unlink()
    world.plant("Later")
    assert titles(read) == ["Later", "New", "New"]
    world.run("seed", "archive", "my-copy")
    assert [seed["id"] for seed in world.seeds("archived")] == ["my-copy"]


def test_a_seed_taken_out_of_the_archive_by_hand_is_listed(world):
    world.run("seed", "archive", seed := world.plant("Back"))
    assert titles() == ["Back"] and titles(cards.unarchived) == []
    edit_in_place(file_of(world, seed), archived=None)
    assert [card.archived for card in cards.read(projects.find())] == [False]
    assert titles(cards.unarchived) == ["Back"]


@pytest.mark.parametrize(
    "damage", [b"", b'["0', b"[1,2,3,4]\n\xff\n{}\n", b"[" * 3000, None], ids=range(5)
)
def test_a_damaged_index_costs_only_time(world, damage):
    world.plant("First")
    index = projects.find().data / "seeds.index/active"
    index.unlink() if damage is None else index.write_bytes(damage)
    world.plant("Second")
    assert titles(cards.unarchived) == titles() == ["First", "Second"]


def test_a_hook_touches_as_many_files_with_an_archive_as_without(world):
    world.plant("Open")
    without = world.exec(sys.executable, "-c", COUNT_READS).stdout
    world.run("seed", "archive", seed := world.plant("Old NUMBER"))
    multiply(world, seed, 300)
    assert titles(cards.unarchived) == ["Open"]
    cards.catch_up(projects.find())
    assert world.exec(sys.executable, "-c", COUNT_READS).stdout == without
    world.run("seed", "restore", "0000000001", "0000000002")
    assert titles(cards.unarchived) == ["Old 1", "Old 2", "Open"] and len(titles()) == 301
    world.run("seed", "archive", "--all", "--yes")
    world.plant("Open")
    assert world.exec(sys.executable, "-c", COUNT_READS).stdout == without
    assert without.startswith("['Open']") and without.endswith("False\n")


def test_a_deleted_seed_leaves_no_text_behind(world):
    world.run("seed", "archive", seed := world.plant("Embarrassing"))
    assert titles() == ["Embarrassing"]
    world.run("seed", "delete", seed, "--yes")
    assert "Embarrassing" not in world.stored()


def test_seeds_are_listed_from_a_full_disk(world, disk):
    multiply(world, world.plant("Seed NUMBER"), 100)
    disk.fill()
    assert len(world.seeds()) == len(titles()) == 100
    assert not list(world.data.rglob("*.reflectd-tmp"))


def test_a_change_to_several_files_that_fails_changes_none(world, monkeypatch):
    project, turns = projects.find(), Snapshot(turns=[Turn(user="Hello")])
    ids = [inbox.plant(project, Seed(title=title), turns)[0].id for title in ("One", "Two")]
    before, save = world.files(), Seed.save

    def save_only_one(seed, path):
        if seed.title != "One":
            raise NotWritten("write", path, OSError(28, "No space left on device"))
        save(seed, path)

    monkeypatch.setattr(Seed, "save", save_only_one)
    with pytest.raises(NotWritten):
        inbox.plant(project, Seed(title="Three"), turns)
    with pytest.raises(NotWritten), inbox.editing_many(project, ids) as seeds:
        for seed in seeds:
            inbox.archive(seed)
    assert world.files() == before and titles(cards.unarchived) == ["One", "Two"]

    (stuck := project.data / f"snapshots/{ids[1]}.json").unlink()
    stuck.mkdir()
    with pytest.raises(NotWritten):
        inbox.delete(project, *ids)
    assert titles() == ["One", "Two"] and stuck.with_stem(ids[0]).exists()


def test_a_hurried_reading_of_a_large_inbox_follows_every_command_and_new_file(world):
    multiply(world, world.plant("Seed NUMBER"), 600)
    project = projects.find()

    def hurried():
        return cards.read(project, hurry=True)

    first, second, third = (card.id for card in hurried()[:3])
    world.run("seed", "archive", first, second), world.run("seed", "delete", second, "--yes")
    world.run("seed", "edit", third, "--title", "Edited"), world.plant("New")
    assert hurried() == cards.read(project) and len(hurried()) == 600
    world.run("seed", "restore", first)
    assert hurried() == cards.read(project)
    (cards.folder(project) / f"{third}.json").unlink()
    assert len(hurried()) == 599
