"""Has the product store one of everything for a made-up user, as the samples of a new format.

python -m tests.harness.samples tests/format-N
"""

import json
import os
import re
import shutil
import signal
import sys
from pathlib import Path

from tests.harness import checks
from tests.harness.checks import BEFORE_COMMIT, LINT, NO_NPM, Checked
from tests.harness.codex import CodexHome
from tests.harness.replies import EXPANSION, PNPM, Held, findings, found
from tests.harness.session import Session
from tests.harness.world import CHECKOUT, World, eventually

HOME = "/home/ada"
# A sample's name: its place in the home folder. Git and the clients must not take one for real.
PLACES = {
    "data": ".local/share/reflectd",
    "config.toml": ".config/reflectd/config.toml",
    "settings.json": ".claude/settings.json",
    "user-rules": ".claude/rules",
    "codex.env": ".codex/.env",
    "codex-hooks.json": ".codex/hooks.json",
    "rules.md": "shop/CLAUDE.md",
    "path-rules": "shop/.claude/rules",
    "checks": "shop/.reflectd/checks",
    "settings.local.json": "shop/.claude/settings.local.json",
    "exclude": "shop/.git/info/exclude",
    "stub.md": "shop/.claude/learnings/stub.md",
    "reflectd.json": "shop/.git/reflectd.json",
}
_REMADE = ("*.lock", "run", "reflectd.log", "daemon.side", "hook-*", ".*")


def _rules_and_checks(world):
    (world.project / "CLAUDE.md").write_text("# Shop\n")
    checks.switch_on(world, BEFORE_COMMIT, LINT)
    checks.switch_on(world, NO_NPM, PNPM, "--scope", "user")
    checks.draft(world, {"edit": ["*.py"], "text": r"print\("}, "Log, and never print, in Python.")
    private = "Use my staging database, and never the shared one."
    checks.switch_on(world, {"run": ["psql shared"]}, private, "--scope", "private")
    world.run("rule", "add", "Keep prices in whole cents.", "--path", "src/**")
    world.run("rule", "add", LINT, env=Session(world).env)
    pulled = 'says = "Never push by force."\nrun = ["git push --force"]\n'
    (world.home / PLACES["checks"] / "no-force.toml").write_text(pulled)


def _a_session(world):
    stub = world.home / PLACES["stub.md"]
    stub.parent.mkdir()
    stub.write_text("# Tests use a database stub\n\nSee tests/stub.py.\n")
    session = Checked(world)
    session.start()
    world.run("task", "start", "Add tax", "--estimate", "10", env=session.env)
    session.turn("why is the total wrong")
    session.edits(), session.runs("git commit -m Tax")
    seed = world.plant("Totals ignore currency", "--file", "src/cart.py:1-2", env=session.env)
    session.prompt("no, never log card numbers")
    rule = "Never log card numbers, because the logs are shared."
    world.run("rule", "propose", rule, "--said", "never log card numbers", env=session.env)
    session.turn()
    world.run("task", "defect", "--type", "80", "--injected", "code", "Rounds twice")
    world.run("task", "fix", "1"), world.run("task", "postmortem", env=session.env)
    return session, seed


def _settled(world):
    """An archived seed, and a proposal in each state but waiting."""
    world.run("seed", "archive", world.plant("Cache the tax table"), "--outcome", "It is cached")
    session = Session(world)

    def propose(text, *options):
        session.prompt(said := f"no, {text.lower()}")
        command = ("rule", "propose", text, "--said", said, *options)
        return world.json(*command, env=session.env)["seed"]

    world.run("rule", "accept", propose("Name each test after a behaviour."))
    world.run("seed", "archive", propose("Indent all the code with tabs."))
    world.run("seed", "delete", propose("Wrap every line at eighty columns."), "--yes")
    shown = propose("Write the comments in German.")
    session.turn()
    unseen = propose("Write the comments in French.", "--replace", shown)
    propose("Write the comments in English.", "--replace", unseen)


def _jobs(world, session, seed):
    world.api.on("Totals ignore currency", EXPANSION)
    world.run("seed", "expand", seed, "--auto")
    world.api.on("<digest>", findings(found("Round each total once, at the end.")))
    world.run("rule", "scan", "--yes")
    world.run("config", "set", "budget.daily_usd", "0.000001")
    world.run("config", "set", "rules.auto", "propose")
    session.reject("no, use the tax table"), session.turn(), session.hook("SessionEnd")
    eventually(lambda: b"cap" in b"".join(map(Path.read_bytes, world.data.rglob("notices.json"))))


def _a_job_as_it_ends(world):
    """Its input and outcome are deleted afterwards, so the daemon is frozen in between."""
    world.api.on("Enhance", held := Held("Make total() honour currency."))
    (draft := world.base / "draft.md").write_text("fix total")
    world.run("enhance", draft, "--auto", "--no-wait")
    assert held.reached.wait(60)
    os.kill(world.daemon_pid, signal.SIGSTOP)
    held.released.set()
    eventually(lambda: world.records("scratch/outcome.json"), world.log)


def make(into):
    world = World()
    codex = CodexHome(world)
    try:
        world.settings_file.write_text('{"env": {"VISUAL": "nano"}}\n')
        (old := world.home / ".claude/reflections").mkdir()
        (old / "config.json").write_text(json.dumps({"context_turns": 5}))
        world.run("install", "--yes", "--host", "claude", "--host", "codex")
        world.run("config", "set", "projects.exclude", "~/clients")
        world.run("import")
        _rules_and_checks(world)
        _settled(world)
        _jobs(world, *_a_session(world))
        _a_job_as_it_ends(world)
        into.mkdir()
        (into / "export.json").write_text(world.run("export", "--json", "--turns"))
        for name, place in PLACES.items():
            if (source := world.home / place).is_dir():
                shutil.copytree(source, into / name, ignore=shutil.ignore_patterns(*_REMADE))
            else:
                shutil.copyfile(source, into / name)
    finally:
        codex.close(), world.close()
    _anonymise(into, world)


def _anonymise(folder, world):
    made_up = {
        str(world.home): HOME,
        str(world.home).replace("/", "-").replace("_", "-"): HOME.replace("/", "-"),
        str(world.base): f"{HOME}/.cache",
        str(CHECKOUT): f"{HOME}/reflectd",
        sys.base_prefix: "/usr",
    }
    for path in (path for path in folder.rglob("*") if path.is_file()):
        # A pid that no system gives out, so that a test's daemon finds no stranger under it.
        text = re.sub(r'"pid": \d+', '"pid": 99999999', path.read_text())
        for real, other in made_up.items():
            text = text.replace(real, other)
        path.write_text(text)


if __name__ == "__main__":
    make(Path(sys.argv[1]))
