"""A rule in a form that stops a tool call.

A check is drafted (`adding`), tried on history (`backtest`) and approved (`switching`). From then
on `hooks` hands each call to `live`, which asks `judge`. `catalog` lists all that there are.
"""
