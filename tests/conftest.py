import os

import pytest

from tests.harness.world import World


@pytest.fixture
def world(request, monkeypatch):
    """Code that a test calls directly lives in the same scratch home as the commands it runs."""
    made = World(getattr(request, "param", "home"))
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
