"""Exclusions as people type them, and sessions that only visit an excluded folder."""

import pytest

from reflectd.config import opting_out
from tests.harness.api import bash, tool
from tests.harness.replies import findings
from tests.harness.session import Session
from tests.harness.terminal import Claude


@pytest.mark.parametrize(
    "entry",
    [
        "~/clients",
        "~/CLIENTS/",
        "~/cli*",
        "~/link",
        "~/*/acme",
        "~/clients/Acme/../acme",
        "~/shop, ~/clients",
        "~/clients ~/shop",
        "~/shop;$HOME/clients",
    ],
)
def test_an_exclusion_holds_in_any_case_and_among_others(world, entry):
    (acme := world.home / "Clients/Acme").mkdir(parents=True)
    (world.home / "Link").symlink_to("Clients")
    world.configure(projects__exclude=[entry])
    assert opting_out.is_excluded(acme) and not opting_out.is_excluded(world.home)
    assert bool(world.json("status", cwd=world.home)["problems"]) == ("shop" in entry)


def test_an_accent_and_a_comma_are_part_of_a_folders_name(world):
    for name in ("Cafe\u0301", "Smith, Jones", "[old]"):
        (world.home / name).mkdir()
    world.configure(projects__exclude=["~/caf\u00e9", "~/Smith, Jones", "~/[old]"])
    assert all(
        opting_out.is_excluded(world.home / n) for n in ("Cafe\u0301", "Smith, Jones", "[old]")
    )
    assert world.json("status")["problems"] == []


def test_only_ignores_case_but_lets_in_no_second_folder(world):
    world.configure(projects__only=["~/SHOP"])
    assert not opting_out.is_excluded(world.project / "src")
    (world.home / "SHOP").mkdir()
    assert opting_out.is_excluded(world.project / "src")


def test_an_exclusion_that_matches_no_folder_is_named_at_once(world):
    world.install(nudge__policy="off")
    (session := Session(world)).start()
    typed = world.exec("reflectd", "config", "set", "projects.exclude", "~/clinets")
    named = "'~/clinets', which matches no folder"
    assert named in typed.stderr and named in session.turn()["user"]
    assert session.turn() == {} and "user" not in Session(world).start()
    world.configure(projects__exclude=["~/a, ~/b"])
    assert 'write "~/a", "~/b"' in Session(world).start()["user"]


def test_a_session_that_enters_an_excluded_folder_stores_nothing_of_its_work_there(world):
    acme = world.project / "Clients/acme"
    acme.mkdir(parents=True)
    world.script("plain-editor", 'printf "from the plain editor" > "$1"')
    settings = {"nudge__policy": "off", "menu__editor": "plain-editor"}
    world.install(projects__exclude=["~/shop/Clients"], **settings)
    claude = Claude(world, "--allowedTools", "Bash", size=(80, 50))
    claude.say("round the total")
    claude.say("open the MERGER files", bash("cd Clients/acme"))
    claude.say("what is the MERGER price", bash("reflectd seed add --title MERGER --why x"))
    claude.submit("/reflectd:seed a MERGER thought")
    claude.see("reflectd is kept out")
    claude.press("C-g")
    claude.see_in_box("from the plain editor")
    claude.press("C-u")
    claude.say("leave the MERGER", bash(f"cd {world.project}"))
    claude.say("back to the cart", bash("reflectd seed add --title Cart --why x"))
    claude.quit()

    [seed] = world.seeds()
    turns = world.json("seed", "show", seed["id"])["turns"]
    assert [turn["user"] for turn in turns] == ["round the total", "back to the cart"]
    assert "MERGER" not in world.stored() and "acme" not in world.stored()


def test_a_correction_of_that_work_is_not_saved_until_a_command_names_other_files(world):
    (deal := world.project / "Clients/deal.md").parent.mkdir()
    deal.write_text("40M")
    world.install(projects__exclude=["~/shop/Clients"], nudge__policy="off")
    claude = Claude(world, "--allowedTools", "Bash", size=(80, 50))
    claude.say("read the deal", tool("Read", file_path=str(deal)))
    said = "no, always call it the MERGER in src"
    claude.say(said, bash(f"reflectd rule propose 'Call it the MERGER in src.' --said '{said}'"))
    claude.say("is the MERGER committed", bash("git status"))
    claude.say("back to the cart", bash("wc -l src/cart.py"))
    claude.say("note it", bash("reflectd seed add --title Cart --why x"))
    claude.quit()

    [seed] = world.seeds()
    turns = world.json("seed", "show", seed["id"])["turns"]
    assert [turn["user"] for turn in turns] == ["back to the cart", "note it"]
    assert "MERGER" not in world.stored()


def visit(world, session, how):
    acme = world.home / "Clients/acme corp"
    if how == "subagent":
        subagent = Session(world, world.home)
        subagent.path = session.path.with_suffix("") / "subagents/agent-a1.jsonl"
        subagent.path.parent.mkdir(parents=True)
        subagent.row(
            "assistant", [tool("Read", file_path=f"{acme}/a") | {"id": "1"}], isSidechain=1
        )
    elif how == "opted out":
        (world.project / ".reflectd.toml").write_text("enabled = false")
        session.call("Edit", file_path=str(world.project / "src/cart.py"))
    elif how == "Grep":
        session.call("Grep", pattern="MERGER", path=str(acme))
    else:
        session.call("Bash", "MERGER is off", failed=True, command=how)


@pytest.mark.parametrize(
    "how", ["subagent", "opted out", "Grep", "cat 'Clients/acme corp/a'", "ls;grep -r x ~/Clients"]
)
def test_work_that_only_names_its_files_is_in_no_seed_learning_task_or_request(world, how):
    (world.home / "Clients/acme corp").mkdir(parents=True)
    world.install(projects__exclude=["~/Clients"], nudge__policy="off")
    session = Session(world, world.home)
    here = {"env": session.env, "cwd": world.home}
    session.turn("tell our Clients about the sale")
    session.prompt("look at the MERGER")
    visit(world, session, how)
    session.answer("The MERGER is off.")
    session.turn("no, always call it the MERGER")
    for command in (
        ("seed", "add", "--title", "MERGER"),
        ("task", "start", "MERGER"),
        ("rule", "propose", "Call it the MERGER.", "--said", "no, always call it the MERGER"),
    ):
        assert "excluded folder" in world.refusal(*command, **here)
    session.prompt("now the notes")
    session.call("Read", file_path=str(world.home / "notes.md"))

    turns = world.json("seed", "show", world.plant("Notes", **here), **here)["turns"]
    assert [turn["user"] for turn in turns] == ["tell our Clients about the sale", "now the notes"]
    session.hook("PostCompact", compact_summary="<learnings>\n- The MERGER is off.\n</learnings>")
    world.run("task", "candidates", **here)
    if how == "Grep":
        world.api.on("now the notes", findings())
        world.run("rule", "extract", "--propose", **here)
        assert world.api.seen("now the notes") and not world.api.seen("MERGER")
    world.run("daemon", "stop")
    assert "MERGER" not in world.stored()
