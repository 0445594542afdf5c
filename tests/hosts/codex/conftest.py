import pytest


@pytest.fixture
def alone(codex):
    """A machine with Codex alone."""
    (codex.world.bin / "claude").unlink()
    (codex.world.home / ".claude").rmdir()
    (codex.world.home / ".claude.json").unlink()
    return codex
