"""The real client, tmux and fzf, against the scripted API."""
