"""One agent run: its input, state, cost and result, and where the result goes."""
