"""Ctrl-G.

`entry`, `first_paint`, `fzf`, `server` and `terminal` run before the first paint, and so import
only what is built in. The daemon answers them from `opening`, and `client` then takes over.
"""
