import gc
import os
import sys

import pytest

from tests.harness.codex import CodexHome
from tests.harness.disk import Disk
from tests.harness.warm import Warm
from tests.harness.world import World


def pytest_collection_finish():
    gc.freeze()  # or each full collection would walk over all the tests and their modules


def pytest_runtest_setup(item):
    needs_linux = item.get_closest_marker("linux") or "disk" in item.fixturenames
    if needs_linux and sys.platform != "linux":
        pytest.skip("needs Linux")


@pytest.fixture(scope="session")
def warm():
    server = Warm()
    yield server
    server.close()


@pytest.fixture
def world(request, monkeypatch, warm):
    """Code that a test calls directly lives in the same scratch home as the commands it runs."""
    is_cold = request.node.get_closest_marker("cold_daemon") is not None
    made = World(getattr(request, "param", "home"), warm, is_cold)
    for key in list(os.environ):
        if not key.startswith("PYTEST_"):
            monkeypatch.delenv(key)
    for key, value in made.env.items():
        monkeypatch.setenv(key, value)
    monkeypatch.chdir(made.project)
    yield made
    log = made.log
    made.close()
    assert "Traceback" not in log, log


@pytest.fixture
def codex(world):
    """A machine with Codex, and with Claude Code too."""
    home = CodexHome(world)
    yield home
    home.close()


@pytest.fixture
def disk(world):
    """The world's data folder, on a small disk of its own."""
    made = Disk(world.data)
    yield made
    log = world.log
    made.close()
    assert "Traceback" not in log, log


@pytest.fixture
def other(warm):
    """Another machine."""
    made = World("home", warm)
    yield made
    made.close()
