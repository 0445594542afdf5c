"""Room for an agent beside its session, and the border that names it."""

from reflectd.jobs.tmux import Pane, Server

_WIDE_COLUMNS = 140
_TALL_ROWS = 40
_LABEL = "@reflectd-label"
_THEIR_TEXT = "@reflectd-their-text"
_BORDER_TEXT = f"#{{?{_LABEL},#{{{_LABEL}}},#{{E:{_THEIR_TEXT}}}}}"
# The window's own settings wait in these while an agent is in it.
_SAVED_IN = {"pane-border-status": "@reflectd-status", "pane-border-format": "@reflectd-format"}
_INHERITED = "inherited"


def split_for(own: Pane) -> list[str] | None:
    """The start of the command that makes the pane. None where either half would be cramped."""
    if own.window_columns < _WIDE_COLUMNS:
        return None
    if own.server.show(own.id, "#{window_zoomed_flag}") == "1":  # a split would undo the zoom
        return None
    if int(own.server.show(own.id, "#{pane_width}") or 0) >= _WIDE_COLUMNS:
        return ["split-window", "-h", "-t", own.id]
    for shared in [*_of_agents(own.server, own.id), own.id]:
        if int(own.server.show(shared, "#{pane_height}") or 0) >= _TALL_ROWS:
            return ["split-window", "-v", "-t", shared]
    return None


def label(server: Server, pane: str, text: str) -> None:
    """The user's other panes keep the border text that they would have."""
    title = ["select-pane", "-t", pane, "-T", drawn(text)]
    commands = [["set", "-p", "-t", pane, _LABEL, drawn(text)], title]
    their_text = server.show(pane, "#{pane-border-format}")
    if their_text != _BORDER_TEXT:
        wanted = {_THEIR_TEXT: their_text, "pane-border-format": _BORDER_TEXT}
        for option, saved in _SAVED_IN.items():
            wanted[saved] = _own_value(server, pane, option) or _INHERITED
        if server.show(pane, "#{pane-border-status}") == "off":
            wanted["pane-border-status"] = "top"
        commands += [["set", "-w", "-t", pane, "--", *setting] for setting in wanted.items()]
    server.ask_all(commands)


def restore_borders(server: Server, window: str) -> None:
    """Once the window's last agent has gone."""
    if server.show(window, "#{pane-border-format}") != _BORDER_TEXT or _of_agents(server, window):
        return
    unset = [_THEIR_TEXT, *_SAVED_IN.values()]
    commands = []
    for option, saved in _SAVED_IN.items():
        own = _own_value(server, window, saved)
        if own == _INHERITED:
            unset.append(option)
        else:
            commands.append(["set", "-w", "-t", window, "--", option, own])
    server.ask_all(commands + [["set", "-wu", "-t", window, option] for option in unset])


def drawn(text: str) -> str:
    """tmux would run `#(…)`, obey `#[…]`, and take a last `;` for the end of the command."""
    return f" {text.replace('#', '##')} "


def _own_value(server: Server, window: str, option: str) -> str:
    return "".join(server.ask("show", "-wqv", "-t", window, option).lines)


def _of_agents(server: Server, window: str) -> list[str]:
    listed = server.ask("list-panes", "-t", window, "-F", f"#{{?{_LABEL},#{{pane_id}},}}")
    return list(filter(None, listed.lines))
