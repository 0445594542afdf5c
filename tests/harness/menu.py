"""The menu on a prompt's file, with no client behind it."""

from tests.harness.terminal import Terminal

EDITOR = 'for last; do :; done; printf " +%s" "$(basename "$0") $*" >> "$last"'


def menu(world, prompt, **options):
    return Terminal(world, "reflectd", "menu", prompt, **options)
