"""reflectd's modules are private. Its interface is the command line: see docs/compatibility.md."""

__version__ = "2.0.0"
