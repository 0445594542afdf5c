"""The installer itself, on files that the commands' tests do not cover."""

import json

import pytest

from reflectd import hosts
from reflectd.hosts import call_hook, installer
from reflectd.hosts.host import SHELL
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
    assert call_hook.put_in(host, None, frozenset([SHELL]))
    assert not [line for line in installer.preview(host, folder) if "It changes" in line]
    call_hook.take_out_all(host)
    installer.uninstall(host, folder)
    assert (folder / file).read_text() == theirs


@pytest.mark.parametrize("installs_again", [False, True])
def test_with_its_receipt_lost_uninstall_still_takes_out_what_is_ours(world, installs_again):
    theirs = {
        "permissions": {"allow": ["Bash(ls)"]},
        "sandbox": {"filesystem": {"allowWrite": [f"{world.data}/spool/"]}},
    }
    folder = world.settings_file.parent
    world.settings_file.write_text(json.dumps(theirs))
    installer.install(hosts.DEFAULT, folder)
    assert json.loads(world.settings_file.read_text())["sandbox"] == theirs["sandbox"]
    paths.receipt(folder).unlink()
    if installs_again:
        installer.install(hosts.DEFAULT, folder)
    installer.uninstall(hosts.DEFAULT, folder)
    assert json.loads(world.settings_file.read_text()) == theirs | {"env": {}}


def test_a_file_that_was_replaced_between_two_installs_keeps_its_last_line_end(world):
    codex, folder = hosts.named("codex"), world.home / ".codex"
    folder.mkdir()
    for text in ("A=1", "B=2\n"):
        (folder / ".env").write_text(text)
        installer.install(codex, folder)
    installer.uninstall(codex, folder)
    assert (folder / ".env").read_text() == "B=2\n"
