"""The command line. It only parses and prints."""

import click

from reflectd import __version__
from reflectd.cli.grouped import Entry, Grouped

# A module is imported only when its command runs, so the list has words of its own.
_SECTIONS = {
    "First": {
        "install": Entry("install", "Hook reflectd into Claude Code or Codex CLI."),
    },
    "To think beside the work": {
        "seed": Entry("seed", "Plant, list, expand and archive seeds."),
        "enhance": Entry("prompt", "Have an agent enhance the draft prompt in a file."),
        "menu": Entry("prompt", "Open the Ctrl-G menu in this terminal."),
        "job": Entry("job", "Watch and cancel the agents' runs."),
    },
    "To make a correction last": {
        "rule": Entry("rule", "Add, list and forget the rules that sessions are told."),
        "check": Entry("check", "Draft the checks that enforce rules, and switch them on."),
        "keep": Entry("keep", ""),
    },
    "To see how it is going": {
        "status": Entry("status", "Show what runs and what waits."),
        "report": Entry("report", "Count what reflectd has caught and cost."),
        "statusline": Entry("statusline", "Print one line for Claude Code's status line."),
        "task": Entry("task", "Measure a task's time and defects."),
    },
    "To tune it, or to mend it": {
        "config": Entry("config", "Show and change the settings."),
        "replay": Entry("replay", "Show when past sessions would have been nudged."),
        "doctor": Entry("setup", "Find what is broken, and name the remedy."),
        "daemon": Entry("daemon", "Stop or start the daemon, or read its log."),
    },
    "To move in or out": {
        "import": Entry("setup", "Take in an export, or another tool's seeds and rules."),
        "export": Entry("export", "Print your seeds, rules, checks and tasks."),
        "uninstall": Entry("install", "Undo what install did. Your data stays."),
    },
}
_IN_A_SESSION = {
    "/reflectd:seed TEXT": "Plant a thought for later.",
    "/reflectd:reflect": "Have the agent look back for one.",
    "/reflectd:enhance DRAFT": "Have an agent enhance a prompt while you work.",
    "/reflectd:keep": "Keep the rule and check proposed at a correction.",
    "/reflectd:enforce": "Draft checks for the instructions that you have.",
    "Ctrl-G": "Open the menu: expand a seed, or edit your prompt.",
}


@click.group(
    cls=Grouped,
    sections=_SECTIONS,
    after_the_first=("Then, in a session (in Codex, $ in place of /)", _IN_A_SESSION),
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(__version__, prog_name="reflectd")
def reflectd() -> None:
    """Think beside your coding agent's work, and correct it only once."""
