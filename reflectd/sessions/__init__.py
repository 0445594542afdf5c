"""One conversation in a host: its turns, its friction and its dice."""
