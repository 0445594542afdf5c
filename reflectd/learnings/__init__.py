"""What sessions have learned: kept as seeds, and carried into the next."""
