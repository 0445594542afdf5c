"""`reflectd statusline`, from a caller that never closes its input."""

import json
import subprocess

import pytest


@pytest.mark.parametrize("sent", ["whole", "half", "nothing"])
def test_it_prints_and_exits_with_its_input_left_open(world, sent):
    world.plant("A seed", cwd=(other := world.repository("other")))
    given = json.dumps({"cwd": str(other)}).encode()
    with world.spawn("reflectd", "statusline", stdin=subprocess.PIPE) as command:
        command.stdin.write({"whole": given, "half": given[:9], "nothing": b""}[sent])
        command.stdin.flush()
        assert command.wait(60) == 0
        line = command.stdout.read().decode()
    assert line.startswith("🎲") and ("🌱 1" in line) == (sent == "whole")
