import json
import shutil
import sys

from tests.harness.replies import answers
from tests.harness.terminal import Terminal
from tests.harness.world import CHECKOUT

# Each import is paid for at every Ctrl-G, so look at scripts/bench before adding one.
LIBRARIES = """
_socket collections.abc contextlib contextvars fcntl fnmatch functools gc importlib.machinery json
marshal os pathlib re termios typing zlib
"""
MOST_OF_OUR_MODULES = 55
AS_FZF_STARTS = """
import os, sys
sys.path.append(sys.argv.pop(1))
def report(*_, **__):
    loaders = {name: type(getattr(m, "__loader__", 0)).__name__ for name, m in sys.modules.items()}
    open("loaded.json", "w").write(sys.modules["json"].dumps(loaders))
    os._exit(0)
os.posix_spawnp = report
from reflectd.__main__ import main
main()
"""


def open_and_leave(world, *command, row="Clean up…"):
    terminal = Terminal(world, *command)
    terminal.see(row), terminal.see("enter edit")
    terminal.press("Escape")
    terminal.see("[exit 0]")


def test_the_first_paint_imports_only_what_is_listed(world, prompt):
    world.install()
    world.script("claude", answers("The expansion."))
    (world.project / ".reflectd.toml").write_text('nudge.policy = "off"')
    open_and_leave(world, world.plugin / "bin/reflectd", "menu", prompt)
    world.run("seed", "expand", world.plant("Planted since"), "--auto")
    Terminal(world, sys.executable, "-IS", "-c", AS_FZF_STARTS, CHECKOUT, "menu", prompt).see(
        "[exit 0]"
    )
    loaded = json.loads((world.project / "loaded.json").read_text())
    listing = f"import sys, {', '.join(LIBRARIES.split())}; print(*sys.modules)"
    allowed = world.exec(sys.executable, "-IS", "-c", listing).stdout.split()
    ours = {name for name in loaded if name.startswith("reflectd")}
    assert loaded.keys() - ours - set(allowed) == set()
    assert len(ours) <= MOST_OF_OUR_MODULES, sorted(ours)
    assert loaded["pathlib"] == loaded["reflectd.menu.first_page"] == "_Cached"


def test_changed_code_or_settings_and_a_damaged_cache_are_noticed(world, prompt):
    shutil.copytree(CHECKOUT / "reflectd", world.project / "reflectd")
    command = (sys.executable, "-m", "reflectd", "menu", prompt)
    open_and_leave(world, *command)
    source = world.project / "reflectd/menu/first_page.py"
    source.write_text(source.read_text().replace("Clean up…", "Tidy everything…"))
    open_and_leave(world, *command, row="Tidy everything…")
    world.configure(agents__mode="auto")
    open_and_leave(world, *command, row="Enhance the prompt (auto)")
    caches = [*world.data.glob("run/toml-*"), world.data / "run/menu-code"]
    for path in caches:
        path.write_bytes(path.read_bytes()[:20])
    open_and_leave(world, *command, row="Enhance the prompt (auto)")


def test_listing_seeds_imports_no_model(world):
    world.plant("Alpha", "--file", "src/cart.py:1")
    command = ("-X", "importtime", "-m", "reflectd", "seed", "list", "--json")
    done = world.exec(sys.executable, *command)
    assert "Alpha" in done.stdout and " click" in done.stderr and "pydantic" not in done.stderr
