import pytest

from tests.harness.world import World


@pytest.fixture
def other(warm):
    """Another machine."""
    made = World("home", warm)
    yield made
    made.close()
