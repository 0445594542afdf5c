"""Thought agents, which expand a seed or enhance a draft."""
