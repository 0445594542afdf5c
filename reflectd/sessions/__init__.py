"""One Claude Code conversation: its turns, its friction and its dice."""
