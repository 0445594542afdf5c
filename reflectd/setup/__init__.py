"""Installing, checking and removing reflectd, and moving in from other tools."""
