"""Room for an agent beside its session, and the border that names it."""

from reflectd.jobs.tmux import Pane, Server

_WIDE_COLUMNS = 140
_TALL_ROWS = 40
_LABEL = "@reflectd-label"
# On a window whose borders reflectd has changed: the window's own two settings, as they were.
_BORDER_OPTIONS = {
    "pane-border-status": "@reflectd-status",
    "pane-border-format": "@reflectd-format",
}
_INHERITED = "inherited"


def split_for(own: Pane) -> list[str] | None:
    """The start of the command that makes the pane. None where either half would be cramped."""
    if own.window_columns < _WIDE_COLUMNS:
        return None
    if int(own.server.show(own.id, "#{pane_width}") or 0) >= _WIDE_COLUMNS:
        return ["split-window", "-h", "-t", own.id]
    for shared in [*_of_agents(own.server, own.id), own.id]:
        if int(own.server.show(shared, "#{pane_height}") or 0) >= _TALL_ROWS:
            return ["split-window", "-v", "-t", shared]
    return None


def label(server: Server, pane: str, text: str) -> None:
    """The user's other panes keep the border text that they would have."""
    own_format = "".join(server.ask("show", "-wAv", "-t", pane, "pane-border-format").lines)
    server.ask("set", "-p", "-t", pane, _LABEL, drawn(text))
    server.ask("select-pane", "-t", pane, "-T", drawn(text))
    if _LABEL in own_format:
        return
    for option, saved in _BORDER_OPTIONS.items():
        own = "".join(server.ask("show", "-wv", "-t", pane, option).lines)
        server.ask("set", "-w", "-t", pane, "--", saved, own or _INHERITED)
    theirs = "#{E:@reflectd-theirs}"
    server.ask("set", "-w", "-t", pane, "--", "@reflectd-theirs", own_format)
    server.ask(
        "set", "-w", "-t", pane, "pane-border-format", f"#{{?{_LABEL},#{{{_LABEL}}},{theirs}}}"
    )
    if server.show(pane, "#{pane-border-status}") == "off":
        server.ask("set", "-w", "-t", pane, "pane-border-status", "top")


def restore_borders(server: Server, window: str) -> None:
    """Once the window's last agent has gone."""
    if _of_agents(server, window):
        return
    for option, saved in _BORDER_OPTIONS.items():
        own = "".join(server.ask("show", "-wqv", "-t", window, saved).lines)
        if own == _INHERITED:
            server.ask("set", "-wu", "-t", window, option)
        elif own:
            server.ask("set", "-w", "-t", window, "--", option, own)
        server.ask("set", "-wu", "-t", window, saved)
    server.ask("set", "-wu", "-t", window, "@reflectd-theirs")


def drawn(text: str) -> str:
    """tmux would run `#(…)`, obey `#[…]`, and take a last `;` for the end of the command."""
    return f" {text.replace('#', '##')} "


def _of_agents(server: Server, window: str) -> list[str]:
    listed = server.ask("list-panes", "-t", window, "-F", f"#{{?{_LABEL},#{{pane_id}},}}")
    return list(filter(None, listed.lines))
