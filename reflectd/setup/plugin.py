"""The name under which the daemon's command still asks for a refresh."""

from reflectd.setup.install import refresh

__all__ = ["refresh"]
