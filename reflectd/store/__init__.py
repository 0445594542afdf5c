"""Stored records, their formats, and the projects that they belong to."""
