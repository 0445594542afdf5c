"""Dated lines under `## Skill Memories`. That file is the truth, and hand edits win."""
