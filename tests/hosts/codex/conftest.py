import pytest

from tests.harness.codex import CodexHome


@pytest.fixture
def codex(world):
    """A machine with Codex, and with Claude Code too."""
    home = CodexHome(world)
    yield home
    home.close()


@pytest.fixture
def alone(codex):
    """A machine with Codex alone."""
    (codex.world.bin / "claude").unlink()
    (codex.world.home / ".claude").rmdir()
    (codex.world.home / ".claude.json").unlink()
    return codex
