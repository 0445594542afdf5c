import shutil

from reflectd.hosts import transcripts
from reflectd.store import projects


def past_session(world, folder, name):
    slug = "".join(c if c.isalnum() else "-" for c in str(folder))
    path = world.home / f".claude/projects/{slug}/{name}.jsonl"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f'{{"type": "user", "sessionId": "{name}", "cwd": "{folder}"}}\n')
    return path


def test_a_project_that_is_moved_twice_keeps_its_past_sessions(world):
    world.plant("Before the move")
    sessions, place = set(), world.project
    for name in ("second", "third"):
        sessions.add(past_session(world, place / "src", name))
        place = place.rename(world.home / name)
        assert set(transcripts.of_project(projects.find(place))) == sessions


def test_another_project_in_the_old_place_is_not_taken_for_the_moved_one(world):
    projects.find()
    moved = projects.find(world.project.rename(world.home / "moved"))
    past_session(world, world.repository("shop"), "strangers")
    assert transcripts.of_project(moved) == []


def test_a_copy_has_no_past(world):
    projects.find()
    past_session(world, world.project, "original")
    copy = shutil.copytree(world.project, world.home / "copy")
    assert transcripts.of_project(projects.find(copy)) == []


def test_a_repository_in_the_home_folder_does_not_swallow_the_folders_below(world):
    world.git("init", "-q", cwd=world.home)
    (notes := world.home / "notes").mkdir()
    assert projects.find(notes).root == notes
    assert projects.find(world.home).root == world.home
    assert projects.find(world.project / "src").root == world.project


def test_a_damaged_marker_does_not_cost_the_project_its_seeds(world):
    seed = world.plant("Totals ignore currency")
    for damage in ("", "[" * 2000):
        (world.project / ".git/reflectd.json").write_text(damage)
        assert [one["id"] for one in world.seeds()] == [seed]
