"""Judging a session as it runs, through its hooks."""
