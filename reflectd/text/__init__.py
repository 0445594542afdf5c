"""Redaction, Markdown, JSON, display and prompts."""
