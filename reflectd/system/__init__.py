"""Paths, files, processes, errors and limits."""
