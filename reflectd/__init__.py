"""reflectd's modules are private. Its interface is the command line: see docs/compatibility.md."""

__version__ = "3.0.0"
