"""What `rule undo` leaves behind."""

from tests.harness.replies import PNPM


def test_an_import_that_was_undone_can_be_repeated(world):
    for scope in ("project", "private", "user"):
        world.run("rule", "add", f"Mind the {scope} things.", "--scope", scope)
    world.run("rule", "add", PNPM, "--path", "web/**")
    export = world.base / "export.json"
    export.write_text(world.run("export", "--json"))
    (home := world.base / "other").mkdir()
    there = {"cwd": world.repository("../clone"), "env": {"HOME": str(home)}}

    for _ in range(2):
        world.run("import", export, "--yes", **there)
        assert len(world.json("rule", "list", **there)) == 4
        world.run("rule", "undo", **there)
        assert world.json("rule", "list", **there) == []

    world.run("import", export, "--yes", **there)
    forgotten = world.json("rule", "list", **there)[0]
    world.run("rule", "forget", forgotten["id"], **there)
    world.run("rule", "add", forgotten["text"], **there)
    world.run("rule", "undo", **there)
    world.run("import", export, "--yes", **there)
    assert len(world.json("rule", "list", **there)) == 3
