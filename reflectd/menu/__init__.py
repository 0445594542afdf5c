"""Ctrl-G.

`entry`, `first_paint`, `fzf`, `server` and `terminal` run before the first paint, and so import
only what is built in. The daemon answers them from `opening`. `first_choice` loads the rest while
the user looks, and `client` then takes over.
"""
