"""The menu's keys, by fzf's names. Not ctrl-a or ctrl-b, which are tmux prefixes."""

ENTER = ""
OTHER = "ctrl-o"
ARCHIVE = "ctrl-x"
DELETE = "ctrl-d"
EDIT = "ctrl-e"
PASTE = "tab"
PASTE_UNEXPANDED = "btab"
BACKTEST = "ctrl-t"
RULE_ALONE = "ctrl-l"
# These two mean the same on every row.
KEEP_DRAFT = "ctrl-s"
TAKE_RESULT = "ctrl-r"

ALL = (
    *(OTHER, ARCHIVE, DELETE, EDIT, PASTE, PASTE_UNEXPANDED, BACKTEST, RULE_ALONE),
    *(KEEP_DRAFT, TAKE_RESULT),
)
