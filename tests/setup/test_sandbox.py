"""What install lets the Bash sandbox write, and what doctor makes of it."""

import json

from tests.harness.session import Session
from tests.harness.world import CHECKOUT

SPOOL = "~/.local/share/reflectd/spool"


def set_filesystem(world, **filesystem):
    content = json.loads(world.settings_file.read_text())
    content["sandbox"] = {"enabled": True, "filesystem": filesystem}
    world.settings_file.write_text(json.dumps(content))


def verdict(world):
    findings = world.json("doctor", status=None)
    return [(each["level"], each["detail"]) for each in findings if each["check"] == "sandbox"]


def test_install_narrows_an_entry_for_the_whole_data_folder_and_uninstall_gives_it_back(world):
    filesystem = {"allowWrite": ["~/.cache", f"{world.data}/", "/opt"]}
    before = json.dumps({"sandbox": {"enabled": True, "filesystem": filesystem}}, indent=3)
    world.settings_file.write_text(before)
    assert "no longer write in all of the data folder" in world.run("install", "--yes")
    assert "sandbox" not in world.run("install", "--yes")
    sandbox = json.loads(world.settings_file.read_text())["sandbox"]
    assert sandbox == {"enabled": True, "filesystem": {"allowWrite": ["~/.cache", SPOOL, "/opt"]}}
    assert verdict(world)[0][0] == "ok" and "user" not in Session(world).start()
    world.run("uninstall", "--yes")
    assert world.settings_file.read_text() == before

    world.settings_file.write_text('{"sandbox": {"filesystem": {"allowWrite": "~/.cache"}}}')
    assert "allowWrite has the wrong type" in world.refusal("install", "--yes")


def test_doctor_and_the_session_name_a_sandbox_that_is_too_tight_or_too_wide(world):
    world.install(nudge__policy="off")
    set_filesystem(world)
    session = Session(world)
    told = "the Bash sandbox keeps the agent from saving; run `reflectd install`"
    assert session.start()["user"] == f"reflectd: {told}" and verdict(world) == [("fail", told)]
    assert session.turn() == {} and "user" not in session.hook("SessionStart", source="compact")

    set_filesystem(world, allowWrite=[str(world.data)])
    assert "hook, rules and checks; run `reflectd install`" in Session(world).start()["user"]

    set_filesystem(world, allowWrite=["~/.local", str(CHECKOUT), "~/.cache"])
    data, code = (detail for level, detail in verdict(world) if level == "fail")
    assert '"~/.local" lets' in data and "change reflectd's code; narrow it" in code
    assert "user" not in Session(world).start()


def test_doctor_says_that_the_sandbox_of_a_session_in_the_home_folder_holds_reflectd(world):
    world.install()
    set_filesystem(world, allowWrite=[SPOOL])
    assert verdict(world)[0][0] == "ok"
    assert "starts here can change reflectd's hook" in world.run("doctor", cwd=world.home)
