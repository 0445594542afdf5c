"""The use cases that cross nouns."""
