"""The ways of installing, from a copy of the checkout and the wheels that scripts/test keeps."""

import shutil
import sys
from pathlib import Path

import pytest

from tests.harness.replies import EXPANSION
from tests.harness.session import Session
from tests.harness.world import CHECKOUT


@pytest.fixture
def source(world):
    world.env |= {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": str(Path(sys.prefix) / "wheels")}
    world.env |= {"PIP_CONFIG_FILE": "/dev/null", "PIP_NO_COMPILE": "0"}
    world.warm = None
    (world.bin / "reflectd").unlink()
    (world.bin / "python3").symlink_to(sys._base_executable)
    return shutil.copytree(
        CHECKOUT, world.base / "source", ignore=shutil.ignore_patterns(".*", "__pycache__")
    )


def assert_works(world):
    assert str(CHECKOUT) not in " ".join(world.hook_command)
    world.configure(nudge__policy="every-turn")
    assert "Then reflect" in Session(world).turn()["model"]
    world.api.on("Expand this seed", EXPANSION)
    assert "Use a Money type." in world.run("seed", "expand", world.plant("A seed"), "--auto")


@pytest.mark.parametrize("route", ["wheel", "git"])
def test_an_installed_package_nudges_and_expands(world, source, route):
    if route == "wheel":  # `build` makes the sdist, and then the wheel from that
        world.exec(sys.executable, "-m", "build", "--no-isolation", "--outdir", world.base, source)
        [package] = world.base.glob("*.whl")
    else:
        for command in ("init -q", "add .", "commit -qm Release"):
            world.git(*command.split(), cwd=source)
        package = f"git+file://{source}"
    environment = world.base / "env"
    world.exec("python3", "-m", "venv", "--without-pip", environment)
    world.exec(sys.executable, "-m", "pip", "--python", environment, "install", package)
    shutil.rmtree(source)
    for_release_2 = environment.glob("lib/*/site-packages/reflectd/actions/*.py")
    assert {path.stem for path in for_release_2} == {"enhance", "expand", "scan"}
    (world.bin / "reflectd").symlink_to(environment / "bin/reflectd")
    world.script("systemctl", "true")
    world.run("install", "--yes", "--service")
    assert_works(world)


def test_the_install_script_gets_what_is_missing_and_leaves_the_daemon_running(world, source):
    world.script("apt-get", f'echo "$*" >> {world.base}/apt.log')
    world.script("sudo", 'exec "$@"')
    for wrong in (["--host"], ["--host", "--yes"], ["--host=vim"]):
        assert "usage:" in world.exec(source / "scripts/install", *wrong, status=2).stderr
    said = world.exec(
        source / "scripts/install", "--host", "claude", "--yes", env=world.without("fzf", "claude")
    ).stdout
    assert "install -y -qq fzf" in (world.base / "apt.log").read_text()
    assert "is not on your PATH" in said and "claude.com" in said and "To try first" in said
    world.env["PATH"] = f"{world.home}/.local/bin:{world.env['PATH']}"
    assert world.json("status")["daemon"]["running"]
    assert world.json("config", "show")["rules"]["auto"] == "off"
    assert_works(world)
