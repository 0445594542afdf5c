"""The options that `reflectd rule`'s commands share."""

import click

from reflectd.rules.rule import SCOPES

SCOPE = click.Choice(SCOPES, case_sensitive=False)
SCOPES_HELP = "The team's file, you alone in this project, or you in every project."
path_option = click.option(
    "--path", "paths", metavar="GLOB", multiple=True, help="Only for these files. Repeatable."
)
force_option = click.option("--force", is_flag=True, help="Take any wording, but no secret.")
