"""Moving in from other tools: a file for each."""
