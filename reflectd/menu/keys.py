"""The menu's keys, by fzf's names. Not ctrl-a or ctrl-b, which are tmux prefixes."""

ENTER = ""
OTHER = "ctrl-o"
ARCHIVE = "ctrl-x"
DELETE = "ctrl-d"
EDIT = "ctrl-e"
PASTE = "tab"
PASTE_UNEXPANDED = "btab"
BACKTEST = "ctrl-t"
WITH_TOOLS = "ctrl-t"
RULE_ALONE = "ctrl-l"
# These mean the same on every row.
KEEP_DRAFT = "ctrl-s"
ENHANCE_DRAFT = "ctrl-f"
TAKE_RESULT = "ctrl-r"
TAKE_BACK = "ctrl-y"

ALL = (
    *(OTHER, ARCHIVE, DELETE, EDIT, PASTE, PASTE_UNEXPANDED, BACKTEST, RULE_ALONE),
    *(KEEP_DRAFT, ENHANCE_DRAFT, TAKE_RESULT, TAKE_BACK),
)
