"""All that knows Claude Code's formats: events, transcripts, command lines and settings."""
