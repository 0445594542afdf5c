import json
import shutil
import sys

import pytest

from reflectd.corrections import inbox, tend
from reflectd.seeds import storage
from reflectd.seeds.record import Seed
from reflectd.seeds.snapshot import Snapshot, Turn
from reflectd.store import projects
from reflectd.system.errors import NotWritten
from tests.harness.seeds import file_of, multiply
from tests.rules.test_killed import killed_at_each_write

COUNT_READS = """
import os, sys
from reflectd.corrections import inbox
from reflectd.store import projects
project, touched, stat = projects.find(), [], os.stat
inbox.unarchived(project)
sys.addaudithook(lambda event, arguments: touched.append(event))
os.stat = lambda *a, **k: touched.append("stat") or stat(*a, **k)
print([seed.title for seed in inbox.unarchived(project)], len(touched))
"""


def titles(read=inbox.listed):
    return sorted(seed.title for seed in read(projects.find()))


def edit_in_place(path, **fields):
    path.write_text(json.dumps(json.loads(path.read_text()) | fields))


@pytest.mark.parametrize("read", [inbox.listed, inbox.unarchived])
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


def test_an_edit_in_place_shows_at_once_in_a_large_inbox(world):
    multiply(world, world.plant("Seed NUMBER"), 600)
    assert len(titles(inbox.unarchived)) == 600
    edit_in_place(file_of(world, "0000000007"), title="Edited")
    assert titles(inbox.unarchived)[0] == "Edited"


def test_a_seed_taken_out_of_the_archive_by_hand_is_listed(world):
    world.run("seed", "archive", seed := world.plant("Back"))
    assert titles() == ["Back"] and titles(inbox.unarchived) == []
    edit_in_place(file_of(world, seed), archived=None)
    assert [seed["title"] for seed in world.seeds("active")] == ["Back"]
    assert titles(inbox.unarchived) == ["Back"]


def test_a_copy_under_the_name_of_an_archived_seed_overwrites_nothing(world):
    path = file_of(world, seed := world.plant("First"))
    copy = path.read_text().replace("First", "Second")
    world.run("seed", "archive", seed)
    path.write_text(copy)
    world.run("seed", "archive", seed)
    assert titles() == ["First", "Second"]


def test_reading_the_open_seeds_touches_as_many_files_with_an_archive_as_without(world):
    world.plant("Open")
    without = world.exec(sys.executable, "-c", COUNT_READS).stdout
    world.run("seed", "archive", seed := world.plant("Old NUMBER"))
    multiply(world, seed, 300)
    assert world.exec(sys.executable, "-c", COUNT_READS).stdout == without
    assert without.startswith("['Open']")
    world.run("seed", "restore", "0000000001", "0000000002")
    assert titles(inbox.unarchived) == ["Old 1", "Old 2", "Open"] and len(titles()) == 301


def test_a_killed_archive_leaves_each_seed_once(world):
    ids = [world.plant("One"), world.plant("Keep functions short.", "--kind", "proposal")]
    project = projects.find()
    for _ in killed_at_each_write(world, "seed", "archive", *ids):
        open_at_a_hook = sorted(seed.title for seed in inbox.unarchived(project))
        assert sorted(seed["title"] for seed in world.seeds("active")) == open_at_a_hook
        assert sorted(seed["id"] for seed in world.seeds()) == sorted(ids)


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
    ids = [storage.plant(project, Seed(title=title), turns)[0].id for title in ("One", "Two")]
    ids.append(world.plant("Keep functions short.", "--kind", "proposal"))
    before, save = world.files(), Seed.save

    def save_only_two(seed, path):
        if seed.title not in ("One", "Two"):
            raise NotWritten("write", path, OSError(28, "No space left on device"))
        save(seed, path)

    with monkeypatch.context() as full:
        full.setattr(Seed, "save", save_only_two)
        with pytest.raises(NotWritten):
            storage.plant(project, Seed(title="Three"), turns)
        with pytest.raises(NotWritten):
            tend.archive(project, ids)
    assert world.files() == before and len(titles(inbox.unarchived)) == 3

    (stuck := project.data / f"snapshots/{ids[1]}.json").unlink()
    stuck.mkdir()
    with pytest.raises(NotWritten):
        tend.delete(project, *ids)
    assert len(titles(inbox.unarchived)) == 3 and stuck.with_stem(ids[0]).exists()
