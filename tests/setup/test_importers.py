import hashlib
import json

from tests.harness.session import Session


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(content if isinstance(content, str) else json.dumps(content))


def test_import_is_repeatable_changes_none_of_their_files_and_says_what_it_left(world):
    base, ours = (
        world.home / ".claude/reflections",
        hashlib.md5(bytes(world.project)).hexdigest()[:12],
    )

    def seed(folder, number, title, **fields):
        usual = {"id": f"seed-{number}", "title": title, "created_at": "2020-01-02T03:04:05.678Z"}
        write(base / f"seeds/{folder}/seed-{number}.json", usual | fields)

    anchor = {"path": "src/cart.py", "context_start_text": "def total", "context_end_text": "sum("}
    expansion = {
        "timestamp": "2020-01-03T00:00:00Z",
        "conclusion": "Yes.",
        "result_path": "/old/r.md",
    }
    why = "It drifts. Artifact: a lint rule."
    seed(
        "s1",
        1,
        "Expanded",
        project_hash=ours,
        rationale=why,
        anchors=[anchor, {}],
        expansions=[expansion],
    )
    seed("s1", 2, "No hash", status="archived")
    seed("s2", 3, "Another project's", project_hash="0" * 12)
    write(base / "seeds/s2/seed-4.json", "{broken")
    write(base / "results/r.md", "The whole result.")
    write(
        base / "config.json",
        {"ttl_hours": 96, "model": "sonnet", "skip_permissions": True, "context_turns": 5},
    )
    write(
        world.home / ".claude/dice/slots.json",
        {"reflection": {"die": 12, "accumulationRate": 5}, "stretch": {}},
    )
    lines = "# M\n\n## Learnings\n\n- **2021-02-03**: Review every migration twice\n"
    lines += "- **2021-02-03**: Why not?\n"
    write(world.project / ".specweave/skill-memories/code-review.md", lines)
    world.configure(agents__context=10)
    theirs = [p for p in world.home.rglob("*") if p.is_file() and p != world.config_file]
    before = [path.read_bytes() for path in theirs]

    left = {entry["what"]: entry["why"] for entry in world.json("import")["left"]}
    assert (
        "another project" in left["seed “Another project's”"]
        and "question" in left["rule “Why not?”"]
    )
    assert {
        "setting skip_permissions",
        "cc-dice slot stretch",
        "setting agents.context = 5",
    } < left.keys()
    assert str(base / "seeds/s2/seed-4.json") in left
    first, second = world.seeds()
    assert (first["title"], first["freshness"], first["artifact"]) == (
        "Expanded",
        "stale",
        "a lint rule.",
    )
    assert first["anchors"] == [{"path": "src/cart.py", "start": 1, "end": 2, "state": "same"}]
    assert [(e["conclusion"], e["result"]) for e in first["expansions"]] == [
        ("Yes.", "The whole result.")
    ]
    assert (second["title"], second["freshness"]) == ("No hash", "archived")
    settings = world.json("config", "show")
    assert settings["agents"] == {
        "model": "sonnet",
        "mode": "interactive",
        "place": "pane",
        "permissions": "read-only",
        "context": 10,
    }
    assert (
        settings["dice"]["sides"],
        settings["dice"]["turns_per_die"],
        settings["seeds"]["stale_hours"],
    ) == (12, 5, 96)
    [rule] = world.json("rule", "list")
    assert (rule["category"], rule["date"]) == ("Code Review", "2021-02-03")

    world.run("seed", "purge", "--yes"), world.run("rule", "forget", rule["id"])
    assert world.json("import")["brought"] == []
    assert world.json("import", "--all")["brought"] == ["seed “Another project's”"]
    assert [path.read_bytes() for path in theirs] == before


def cc_seed(world, folder, number, **fields):
    seed = {"id": f"seed-{number}", "title": f"Seed {number}", "created_at": "2020-01-02T03:04:05Z"}
    write(world.home / f".claude/reflections/seeds/{folder}/seed-{number}.json", seed | fields)


def test_a_seed_goes_by_its_sessions_folder_and_an_impossible_one_stops_no_other(world):
    session = Session(world)
    session.prompt()
    cc_seed(world, session.id, 1, created_at="0001-01-01T00:00:00+09:00")
    cc_seed(world, session.id, 2, anchors=[{"path": "a\0b"}])
    cc_seed(world, session.id, 3)
    write(world.home / ".claude/reflections/config.json", "[" * 2000)
    done = world.json("import")
    assert done["brought"][-1] == "seed “Seed 3”" and len(done["left"] + done["brought"]) == 4


def test_an_import_that_cannot_be_saved_changes_nothing(world, disk):
    write(world.home / ".claude/reflections/config.json", {"ttl_hours": 96})
    cc_seed(world, "s1", 1)
    rule = "- **2021-02-03**: Review every migration twice\n"
    write(world.project / ".specweave/skill-memories/review.md", rule)
    world.configure()
    world.seeds()
    disk.fill()
    assert "No space left" in world.refusal("import", "--all")
    assert world.config_file.read_text() == "" and not (world.project / "CLAUDE.md").exists()
    disk.mend()
    assert len(world.json("import", "--all")["brought"]) == 3


def test_rules_that_were_undone_come_again_and_none_goes_above_all_projects(world):
    rule = "- **2021-02-03**: Review every migration twice\n"
    for folder in (world.project, world.home, world.base):
        write(folder / ".specweave/skill-memories/review.md", rule)
    for folder in (world.base, world.home):
        done = world.json("import", cwd=folder)
        assert not (folder / "CLAUDE.md").exists()
        assert done["brought"] == [] and "all your projects" in done["left"][0]["why"]
    for _ in range(2):
        assert len(world.json("import")["brought"]) == 1
        world.run("rule", "undo")
