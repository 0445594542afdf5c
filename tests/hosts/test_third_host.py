"""A host needs only its own package and a line in the table."""

import json
import sys

from tests.harness.checks import NO_NPM, PNPM, switch_on
from tests.setup.test_hook_script import environment_of

THEIRS = '{ "hooks": {"stop": [ {"hooks": [{"command": "mine"}]} ], "call": [ ]} }'


def with_the_third_host(world):
    """Every Python of this environment imports it as it starts, the daemon's too."""
    reflectd = environment_of(world, sys._base_executable)
    [packages] = world.base.glob("env/lib/*/site-packages")
    (packages / "third.pth").write_text("import tests.hosts.third\n")
    world.script("reflectd", f'exec {" ".join(map(str, reflectd))} "$@"')
    world.script("third", "true")
    world.warm = None
    return world.home / ".third"


def test_a_host_with_only_the_required_members_works_from_install_to_uninstall(world):
    folder = with_the_third_host(world)
    folder.mkdir()
    (settings := folder / "settings.json").write_text(THEIRS)

    def talk():
        with (folder / "one.jsonl").open("a") as transcript:
            for kind in ("prompt", "answer"):
                row = {"third": kind, "text": "hello", "cwd": str(world.project)}
                print(json.dumps(row), file=transcript)

    def hook(event, **fields):
        [command] = json.loads(settings.read_text())["hooks"][event][-1]["hooks"]
        payload = {"event": event, "session": "one", "cwd": str(world.project), **fields}
        return json.loads(world.exec(command["command"], stdin=json.dumps(payload)).stdout)

    world.configure(nudge__policy="every-turn", rules__auto="propose")
    said = world.run("install", "--yes", "--host", "third")
    assert "It gets 2 hooks" in said and "!keep keeps it" in said
    assert "cannot run reflectd's agents" in said and "no Ctrl-G menu" in said

    switch_on(world, NO_NPM, PNPM, "--scope", "private")
    assert PNPM in hook("start")["to_model"]
    talk()
    assert "Then reflect" in hook("stop")["to_model"]
    assert [hook("call", command=each)["verdict"] for each in ("npm install", "ls")] == [
        "stop",
        None,
    ]

    [warning] = (each for each in world.json("doctor") if each["level"] != "ok")
    assert "background extraction skips it" in warning["detail"]
    (draft := world.home / "draft.md").write_text("a draft")
    refusal = world.refusal("enhance", draft, "--auto", env={"THIRD_SESSION": "one"})
    assert "Third cannot run reflectd's agents" in refusal

    world.run("uninstall", "--yes")
    assert sorted(path.name for path in folder.iterdir()) == ["one.jsonl", "settings.json"]
    assert settings.read_text() == THEIRS and not world.jobs()
