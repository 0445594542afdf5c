"""Judging a past session, from its transcript."""
