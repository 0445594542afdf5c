"""`reflectd daemon`."""

import click

from reflectd import hook
from reflectd.cli import common
from reflectd.daemon import lifecycle
from reflectd.system import daemon_client, paths
from reflectd.text import log


@click.group()
def daemon() -> None:
    """Run the daemon by hand. The hooks start it when it is down."""


@daemon.command()
def run() -> None:
    """Run it in the foreground."""
    if (held := lifecycle.claim()) is None:
        if daemon_client.is_elsewhere():
            return common.note(f"reflectd: {hook.ELSEWHERE}")
        return common.note(f"The daemon is running already (pid {daemon_client.pid()}).")

    # These load every feature. The socket comes first, so that hooks can queue meanwhile.
    from reflectd.daemon import app
    from reflectd.setup import install

    with log.guard("serving"):
        ready = app.Daemon(held, install.refresh)
        held.side.say_serving()
        ready.serve()
    raise SystemExit(1)


@daemon.command()
@common.json_option
def start(as_json: bool) -> None:
    """Start it in the background."""
    pid = daemon_client.start()
    common.report(as_json, {"running": True, "pid": pid}, f"The daemon is running (pid {pid}).")


@daemon.command()
@common.json_option
def stop(as_json: bool) -> None:
    """Stop it. Running jobs go on."""
    said = "Stopped the daemon." if daemon_client.stop() else "The daemon is not running."
    common.report(as_json, {"running": False, "pid": None}, said)


@daemon.command()
@click.option(
    "--lines", "-n", type=click.IntRange(1), default=100, show_default=True, help="How many."
)
@common.json_option
def logs(lines: int, as_json: bool) -> None:
    """Print the end of the log."""
    text = paths.log().read_text("utf-8", "replace") if paths.log().exists() else ""
    last = text.splitlines()[-lines:]
    common.report(as_json, last, *last)
