"""The ways of installing, from a copy of the checkout and the wheels that scripts/test keeps."""

import shutil
import sys
from pathlib import Path

import pytest

from tests.harness.replies import EXPANSION
from tests.harness.session import Session
from tests.harness.world import CHECKOUT

UV = Path(sys.executable).with_name("uv")

OTHER_PYTHONS = ("python", *(f"python3.{minor}" for minor in range(11, 15)))


@pytest.fixture
def source(world):
    wheels = str(Path(sys.prefix) / "wheels")
    world.env |= {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": wheels, "PIP_CONFIG_FILE": "/dev/null"}
    (world.base / "uv.toml").write_text(f"no-index = true\nfind-links = [{wheels!r}]\n")
    world.env |= {"UV_CONFIG_FILE": str(world.base / "uv.toml"), "UV_PYTHON_DOWNLOADS": "never"}
    world.env |= {"PIP_NO_COMPILE": "0", "UV_COMPILE_BYTECODE": "0"}  # to pip, 0 is "no compile"
    world.warm = None
    (world.bin / "reflectd").unlink()
    (world.bin / "python3").symlink_to(sys._base_executable)
    return shutil.copytree(
        CHECKOUT, world.base / "my source", ignore=shutil.ignore_patterns(".*", "__pycache__")
    )


def assert_works(world):
    assert str(CHECKOUT) not in " ".join(world.hook_command)
    world.configure(nudge__policy="every-turn")
    assert "Then reflect" in Session(world).turn()["model"]
    world.api.on("Expand this seed", EXPANSION)
    assert "Use a Money type." in world.run("seed", "expand", world.plant("A seed"), "--auto")


@pytest.mark.parametrize("route", ["wheel", "git"])
def test_an_installed_package_nudges_and_expands(world, source, route):
    if route == "wheel":  # this makes the sdist, and then the wheel from that
        world.exec(UV, "build", "--out-dir", world.base, source)
        [package] = world.base.glob("*.whl")
    else:
        for command in ("init -q", "add .", "commit -qm Release"):
            world.git(*command.split(), cwd=source)
        package = f"git+{source.as_uri()}"
    world.exec(UV, "tool", "install", "--python", "python3", package)
    environment = world.home / ".local/share/uv/tools/reflectd"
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
    without = world.without("fzf", "claude", "uv", *OTHER_PYTHONS)
    said = world.exec(source / "scripts/install", "--host", "claude", "--yes", env=without).stdout
    assert "install -y -qq fzf" in (world.base / "apt.log").read_text()
    assert "is not on your PATH" in said.partition("To try first")[2] and "claude.com" in said
    world.env["PATH"] = f"{world.home}/.local/bin:{world.env['PATH']}"
    assert world.json("status")["daemon"]["running"]
    assert world.json("config", "show")["rules"]["auto"] == "off"
    assert_works(world)


def test_with_the_python_of_a_stock_mac_it_names_uv_and_then_uses_that(world, source):
    world.script("python3", "exit 1")
    world.script("brew", "exit 1")
    stock = world.without("uv", *OTHER_PYTHONS)
    said = world.exec(source / "scripts/install", "--yes", env=stock, status=1).stderr
    assert said.endswith("\n  brew install uv\n") and not (world.home / ".local").exists()

    Path(stock["PATH"], "uv").symlink_to(UV)
    Path(stock["PATH"], "python3.11").symlink_to(sys._base_executable)  # in place of a download
    assert "To try first" in world.exec(source / "scripts/install", "--yes", env=stock).stdout
    environment = world.home / ".local/share/reflectd-env"
    assert "uv = " in (environment / "pyvenv.cfg").read_text()
    [re2] = environment.glob("lib/*/site-packages/google_re2-*.dist-info")
    assert f"google-re2=={re2.stem.partition('-')[2]};" in (source / "constraints.txt").read_text()

    (source / "reflectd/__init__.py").write_text('__version__ = "3.0.1"\n')
    world.exec(source / "scripts/install", "--yes", env=stock)
    assert "3.0.1" in world.exec(world.home / ".local/bin/reflectd", "--version").stdout
