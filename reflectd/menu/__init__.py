"""Ctrl-G. Nothing that runs before the first paint may import pydantic, click or rich."""
