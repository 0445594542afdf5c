import pytest

from tests.harness.replies import PNPM
from tests.harness.session import Session

MOCKS = "Never mock the database in tests"


@pytest.fixture
def memory(world):
    folder = Session(world).path.with_name("memory")
    folder.mkdir()
    notes = {
        "pnpm": f"description: pnpm\nmetadata:\n  type: feedback\n---\n\n{PNPM}\n**Why:** Told.\n",
        "mocks": f'description: "{MOCKS}"\ntype: feedback\n---\nno, not like that\n',
        "vague": "description: that one\nmetadata:\n  type: feedback\n---\n",
        "role": "description: Write for an expert.\nmetadata:\n  type: user\n---\nKnows Go well.\n",
    }
    for name, text in notes.items():
        (folder / f"{name}.md").write_text(f"---\nname: {name}\n{text}")
    (folder / "MEMORY.md").write_text("- [pnpm](pnpm.md): type: feedback\n")
    return folder


@pytest.mark.parametrize(
    "saved", [lambda b: b, lambda b: b"\xef\xbb\xbf" + b.replace(b"\n", b"\r\n")]
)
def test_import_offers_feedback_once_and_changes_no_file(world, memory, saved):
    before = {path: saved(path.read_bytes()) for path in memory.iterdir()}
    for path, content in before.items():
        path.write_bytes(content)
    moved = world.json("import")
    assert len(moved["brought"]) == 2 and moved["left"][0]["what"].endswith("vague.md")
    assert {(s["kind"], s["title"]) for s in world.seeds()} == {
        ("proposal", PNPM),
        ("proposal", MOCKS),
    }
    assert world.json("import")["brought"] == [] and world.json("rule", "list") == []
    assert {path: path.read_bytes() for path in memory.iterdir()} == before


def test_scan_offers_them_with_no_model_but_not_what_is_settled(world, memory):
    world.run("rule", "add", PNPM)
    [offered] = world.json("rule", "scan")["memories"]
    assert f"{MOCKS} (from Claude Code's memory)" in world.run("rule", "scan")
    world.run("seed", "delete", offered["seed"], "--yes")
    assert world.json("rule", "scan")["memories"] == [] and world.api.requests == []


def test_a_title_is_no_rule_and_a_memory_stays_private(world, memory):
    head = "---\ndescription: Testing preferences of the user\ntype: feedback\n---\n"
    (memory / "pnpm.md").write_text(head + "When writing tests:\n\n- use pytest\n- be brief\n")
    (memory / "mocks.md").write_text(head + "no, not like that\n")
    world.run("import")
    [seed] = world.seeds()
    kept = world.json("rule", "accept", seed["id"])
    assert (kept["text"], kept["scope"]) == ("When writing tests: use pytest; be brief", "private")
