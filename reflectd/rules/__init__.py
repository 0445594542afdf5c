"""Dated lines under `## Skill Memories`. Hand edits win."""
