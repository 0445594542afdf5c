import threading

import pytest

from reflectd.store import disk as data_disk
from reflectd.system import files
from reflectd.system.errors import NotWritten


def tree(folder):
    return {
        path: path.is_file() and (path.read_bytes(), path.stat().st_mode, path.stat().st_mtime_ns)
        for path in folder.rglob("*")
    }


def change_much(folder):
    files.write(folder / "kept", "second")
    files.write(folder / "kept", "third")
    files.write(folder / "new/deep/file", "new")
    files.delete(folder / "gone")
    files.delete(folder / "link")
    files.delete(folder / "never there")


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "kept").write_text("first")
    (tmp_path / "gone").write_text("old")
    (tmp_path / "link").symlink_to("kept")
    return tmp_path


def test_a_block_reads_its_own_changes_and_leaves_no_spare_file(folder):
    with files.all_or_nothing():
        change_much(folder)
        assert (folder / "kept").read_text() == "third" and not (folder / "gone").exists()
    assert sorted(path.name for path in tree(folder)) == ["deep", "file", "kept", "new"]


@pytest.mark.parametrize("fault", ["fill", "make_read_only"])
def test_a_disk_that_fails_the_last_write_undoes_the_others(world, disk, folder, fault):
    before = tree(folder)
    assert data_disk.problem() == ""
    getattr(disk, fault)()
    with pytest.raises(NotWritten, match=r"record\.json"), files.all_or_nothing():
        with files.all_or_nothing():
            change_much(folder)
        files.write(world.data / "record.json", "{}")
    assert tree(folder) == before and (folder / "link").is_symlink()
    assert ("is full" if fault == "fill" else "is read-only") in data_disk.problem()
    disk.mend()
    assert data_disk.problem() == "" and not world.files()


def test_an_inner_block_fails_alone(folder):
    with files.all_or_nothing():
        files.write(folder / "kept", "outer")
        with pytest.raises(KeyboardInterrupt), files.all_or_nothing():
            files.write(folder / "kept", "inner")
            raise KeyboardInterrupt
    assert (folder / "kept").read_text() == "outer"


def test_what_another_wrote_meanwhile_is_not_undone(folder):
    with pytest.raises(KeyError), files.all_or_nothing():
        files.write(folder / "kept", "mine")
        other = threading.Thread(target=files.write, args=(folder / "kept", "the other's"))
        other.start(), other.join()
        raise KeyError
    assert (folder / "kept").read_text() == "the other's"
    assert not list(folder.glob(".*"))


def test_rules_that_cannot_be_recorded_as_cleared_stay(world, disk):
    world.run("rule", "add", "Use pnpm, not npm, to install packages.")
    before = (world.project / "CLAUDE.md").read_bytes()
    disk.fill()
    assert "No space left" in world.refusal("rule", "clear", "--yes")
    assert (world.project / "CLAUDE.md").read_bytes() == before
