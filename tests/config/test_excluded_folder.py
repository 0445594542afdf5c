import json

from tests.harness.api import bash
from tests.harness.session import Session
from tests.harness.terminal import Claude


def test_a_session_in_an_excluded_folder_is_not_counted_stored_or_sent_to(world):
    private = world.repository("patient-files")
    settings = {"nudge__policy": "every-turn", "rules__auto": "write"}
    world.install(projects__exclude=["~/patient-files"], **settings)
    world.script("plain-editor", 'echo "from the plain editor" > "$1"')
    world.run("config", "set", "menu.editor", "plain-editor")
    claude = Claude(world, cwd=private, size=(80, 30))
    claude.say("no, always use pnpm", bash("reflectd seed add --title Leak --why secret"))
    claude.press("C-g")
    claude.see_in_box("from the plain editor")
    claude.press("C-u")
    claude.submit("/reflectd:seed a private thought")
    claude.see("projects.exclude")
    claude.quit()
    world.run("daemon", "stop")

    assert world.api.seen("projects.exclude names")  # what the agent's command answered
    for text in ("Then reflect", "rule propose", "a private thought"):
        assert not world.api.seen(text)
    assert not (private / ".git/reflectd.json").exists() and not world.jobs()
    assert "patient" not in world.stored() + " ".join(map(str, world.data.rglob("*")))


def test_commands_say_why_they_do_nothing_and_leave_no_trace(world):
    private = world.repository("patient-files")
    world.install(projects__only=["~/shop"])
    why = "projects.only does not name it"
    for command in ("seed list", "rule list", "task list", "job list", "import", "rule scan"):
        assert why in world.refusal(*command.split(), cwd=private)
    assert why in world.run("status", cwd=private) + world.run("doctor", cwd=private)
    assert why in world.json("status", cwd=private)["excluded"]
    assert world.json("config", "show", cwd=private)["projects"]["only"] == ["~/shop"]

    session = Session(world, private)
    session.prompt()
    wandered = json.loads(session.payload("")) | {"cwd": str(world.project)}
    assert world.run("statusline", stdin=json.dumps(wandered)).strip() == ""
    assert why in world.refusal("seed", "add", "--title", "From there", env=session.env)
    assert not (private / ".git/reflectd.json").exists()
    assert "patient" not in world.stored() + " ".join(map(str, world.data.rglob("*")))
