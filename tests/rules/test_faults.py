"""A rule command that fails has changed nothing."""

from concurrent.futures import ThreadPoolExecutor

from reflectd.corrections import storage
from reflectd.corrections.record import Proposal
from reflectd.store import projects
from tests.harness.replies import PNPM


def test_a_command_that_fails_on_a_full_disk_has_changed_nothing(world, disk):
    rule = world.json("rule", "add", PNPM)["id"]
    users = world.json("rule", "add", "Answer in plain words.", "--scope", "user")["id"]
    world.run("rule", "add", "Squash before you merge.")
    seed = storage.put(projects.find(), Proposal(title="Run the linter first."))[0]

    def state():
        pages = {path: path.read_bytes() for path in world.home.rglob("*.md")}
        return pages, world.json("rule", "list"), world.seeds()

    before = state()
    disk.fill()
    for command in (
        ["clear", "--yes"],
        ["forget", users],
        ["undo"],
        ["edit", rule, "Use yarn for everything."],
        ["move", rule, "--scope", "user"],
        ["add", "Keep functions short.", "--replace", rule],
        ["add", "Keep functions short.", "--path", "*.py"],
        ["accept", seed.id],
    ):
        assert "No space left" in world.refusal("rule", *command)
        assert state() == before, command
    disk.mend()
    world.run("rule", "undo")
    assert len(world.json("rule", "list")) == 2


def test_two_projects_that_share_a_file_keep_every_rule(world):
    world.configure(rules__file="~/shared.md")
    folders = [world.project, world.repository("other")]

    def add(number):
        return world.run("rule", "add", f"Keep rule {number} safe.", cwd=folders[number % 2])

    with ThreadPoolExecutor(12) as pool:
        list(pool.map(add, range(12)))
    assert [len(world.json("rule", "list", cwd=folder)) for folder in folders] == [12, 12]
