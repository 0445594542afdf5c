"""`reflectd keep`, for a host that cannot end a slash command in a hook."""

import click

from reflectd.cli import common
from reflectd.corrections import keep as keeping
from reflectd.sessions.context import Context


@click.command(hidden=True, context_settings={"ignore_unknown_options": True})
@click.argument("words", metavar="[ID]... [rule] [private|user]", nargs=-1)
def keep(words: tuple[str, ...]) -> None:
    """Keep the proposals and switch on the drafted checks that the session showed."""
    common.say("\n".join(keeping.as_typed(Context.here(), " ".join(words))))
