"""The installer itself, on files that the commands' tests do not cover."""

import json

import pytest

from reflectd import hosts
from reflectd.hosts import call_hook, installer
from reflectd.system import paths


@pytest.mark.parametrize(
    ("name", "file", "theirs"),
    [
        ("claude", "settings.json", '{"env": null, "permissions": {"allow": null}, "hooks": { }}'),
        ("codex", "hooks.json", "{ }"),
        ("codex", "hooks.json", '{"hooks": null}'),
        ("codex", "hooks.json", '{"hooks": {"Stop": [ ], "PreToolUse": [\n]}}'),
    ],
)
def test_null_and_empty_containers_come_back_as_they_were_written(world, name, file, theirs):
    host = hosts.named(name)
    folder = host.setup.folder(world.env)
    folder.mkdir(exist_ok=True)
    (folder / file).write_text(theirs)
    installer.install(host, folder)
    assert call_hook.put_in(host, None)
    assert not [line for line in installer.preview(host, folder) if "It changes" in line]
    call_hook.take_out_all(host)
    installer.uninstall(host, folder)
    assert (folder / file).read_text() == theirs


def test_with_its_receipt_lost_uninstall_still_takes_out_what_is_ours(world):
    theirs = {
        "permissions": {"allow": ["Bash(ls)"]},
        "sandbox": {"filesystem": {"allowWrite": [f"{world.data}/spool/"]}},
    }
    folder = world.settings_file.parent
    world.settings_file.write_text(json.dumps(theirs))
    installer.install(hosts.DEFAULT, folder)
    assert json.loads(world.settings_file.read_text())["sandbox"] == theirs["sandbox"]
    paths.receipt(folder).unlink()
    installer.uninstall(hosts.DEFAULT, folder)
    assert json.loads(world.settings_file.read_text()) == theirs | {"env": {}}
