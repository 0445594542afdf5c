"""A rule in a form that stops a tool call."""
