"""A small model reads past sessions for corrections and learnings."""
