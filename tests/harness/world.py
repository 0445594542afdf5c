"""A scratch home with a project in it, and an environment built from nothing."""

import importlib.util
import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil

from reflectd.system import files
from tests.harness.api import Api
from tests.harness.warm import mark_of

CLIENT = Path(importlib.util.find_spec("claude_agent_sdk").origin).parent / "_bundled" / "claude"
CHECKOUT = Path(__file__).parents[2]
KEY = "sk-ant-dummy-key-for-the-scripted-api"
_first_repository = {}
"""Its folders and files, of which every later one is a copy. That saves three runs of git."""


def eventually(probe, what="", timeout=60):
    """Waits until `probe` returns something true, and returns that."""
    began = time.monotonic()
    while not (value := probe()):
        waited = time.monotonic() - began
        assert waited < timeout, f"timed out: {what() if callable(what) else what}"
        time.sleep(min(0.05 + waited / 8, 0.25))  # most probes start a process
    return value


def _cold(command, stdin, env, cwd):
    """With no controlling terminal, so that nothing can reach the developer's own."""
    options = {"capture_output": True, "start_new_session": True, "timeout": 200}
    return subprocess.run(command, input=stdin, env=env, cwd=cwd, **options)


class World:
    def __init__(self, home_name="home", warm=None, cold_daemon=False):
        self.warm = warm
        self.cold_daemon = cold_daemon
        self._older_processes = set(psutil.pids())
        # The temporary folder of macOS is too deep for a socket.
        self.base = Path(tempfile.mkdtemp(prefix="rd-", dir="/tmp")).resolve()
        self.home, self.bin = self.base / home_name, self.base / "bin"
        for folder in (self.home / ".claude", self.bin, self.base / "run", self.base / "tmp"):
            folder.mkdir(parents=True, mode=0o700)
        (self.bin / "claude").symlink_to(CLIENT)
        (self.bin / "reflectd").symlink_to(Path(sys.executable).with_name("reflectd"))
        for program in ("tmux", "fzf", "git"):
            (self.bin / program).symlink_to(shutil.which(program))
        self.api = Api()
        self.env = {
            "HOME": str(self.home),
            "PATH": f"{self.bin}:/usr/bin:/bin",
            "USER": "ada",
            "SHELL": "/bin/bash",
            "LANG": "C.UTF-8",
            "TERM": "xterm-256color",
            "TMPDIR": str(self.base / "tmp"),
            "TMUX_TMPDIR": str(self.base / "tmp"),
            "XDG_RUNTIME_DIR": str(self.base / "run"),
            "ANTHROPIC_API_KEY": KEY,
            "ANTHROPIC_BASE_URL": self.api.url,
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
            "DISABLE_AUTOUPDATER": "1",
            "REFLECTD_HOOK_SECONDS": "30",
        }
        self.data = self.home / ".local/share/reflectd"
        self.config_file = self.home / ".config/reflectd/config.toml"
        self.settings_file = self.home / ".claude/settings.json"
        self.plugin = self.home / ".claude/skills/reflectd"
        self._trusted = {}
        self.project = self.repository("shop")

    def repository(self, name):
        root = self.home / name
        if not _first_repository:
            self._make_repository(root)
        for path, content in _first_repository.items():
            if content is None:
                (root / path).mkdir(parents=True, exist_ok=True)
            elif not (root / path).exists():
                (root / path).write_bytes(content)
        self._trusted[str(root)] = {"hasTrustDialogAccepted": True}
        state = {
            "hasCompletedOnboarding": True,
            "customApiKeyResponses": {"approved": [KEY[-20:]]},
            "projects": self._trusted,
        }
        (self.home / ".claude.json").write_text(json.dumps(state))
        return root

    def _make_repository(self, root):
        (root / "src").mkdir(parents=True)
        (root / "src/cart.py").write_text("def total(items):\n    return sum(items)\n")
        for command in ("init -q", "add .", "commit -qm Start"):
            self.git(*command.split(), cwd=root)
        for path in sorted(root.rglob("*")):
            if path.suffix != ".sample":
                content = None if path.is_dir() else path.read_bytes()
                _first_repository[path.relative_to(root)] = content

    def git(self, *arguments, cwd=None):
        identity = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid"]
        return self.exec("git", *identity, *arguments, cwd=cwd).stdout

    def exec(self, *command, stdin="", env=None, cwd=None, status=0, start=_cold):
        done = start(
            [str(word) for word in command],
            stdin if isinstance(stdin, bytes) else stdin.encode(),
            {k: v for k, v in (self.env | (env or {})).items() if v is not None},
            cwd or self.project,
        )
        done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
        assert status in (None, done.returncode), f"{command}\n{done.stdout}{done.stderr}{self.log}"
        return done

    def spawn(self, *command, env=None, **options):
        quiet = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        return subprocess.Popen(
            [str(word) for word in command],
            env=self.env | (env or {}),
            cwd=self.project,
            start_new_session=True,
            **quiet | options,
        )

    def _reflectd(self, *arguments, **options):
        start = self.warm.run if self.warm else _cold
        if self.warm and not self.cold_daemon:
            options["env"] = {"FORKED_DAEMONS": str(self.base)} | (options.get("env") or {})
        return self.exec("reflectd", *arguments, start=start, **options)

    def run(self, *arguments, **options):
        return self._reflectd(*arguments, **options).stdout

    def json(self, *arguments, **options):
        return json.loads(self.run(*arguments, "--json", **options))

    def refusal(self, *arguments, **options):
        """The one line of an expected failure."""
        said = self._reflectd(*arguments, status=1, **options).stderr
        assert "Traceback" not in said and "unexpected" not in said, said + self.log
        return said.strip().splitlines()[-1]

    def configure(self, **settings):
        """`dice__sides=1` sets dice.sides. Each call replaces the whole file."""
        lines = (f"{key.replace('__', '.')} = {json.dumps(v)}\n" for key, v in settings.items())
        self.write_config("".join(lines))

    def write_config(self, text):
        """In one step, for a daemon that read it half written would take it for the defaults."""
        self.config_file.parent.mkdir(parents=True, exist_ok=True)
        (new := self.base / "config.toml").write_text(text)
        new.replace(self.config_file)

    def install(self, **settings):
        self.configure(**settings)
        self.run("install", "--yes")

    def break_the_mod(self):
        """As a client whose API has changed would. The mark keeps the daemon from mending it."""
        with files.lock(self.data / "plugin.lock"):
            (self.plugin / ".written-by-reflectd").write_text("another copy")
        mod = self.plugin / "hooks/register.ts"
        mod.write_text(mod.read_text().replace('"ui.render"', '"an.event.that.went"'))

    def plant(self, title, *options, rationale="", **more):
        return self.json("seed", "add", "--title", title, *options, stdin=rationale, **more)["id"]

    def seeds(self, which="all", **options):
        return self.json("seed", "list", "--filter", which, **options)

    def script(self, name, body):
        (self.bin / name).unlink(missing_ok=True)
        (self.bin / name).write_text(f"#!/bin/sh\n{body}\n")
        (self.bin / name).chmod(0o755)

    def without(self, *programs):
        """A PATH that has all but these."""
        folder = Path(tempfile.mkdtemp(dir=self.base))
        for path in [*self.bin.iterdir(), *Path("/usr/bin").iterdir(), *Path("/bin").iterdir()]:
            if path.name not in programs and not os.path.lexists(folder / path.name):
                (folder / path.name).symlink_to(path)
        return {"PATH": str(folder)}

    @property
    def hook_command(self):
        registered = json.loads((self.plugin / "hooks/hooks.json").read_text())
        hook = registered["hooks"]["Stop"][0]["hooks"][0]
        return [hook["command"].replace("${CLAUDE_PLUGIN_ROOT}", str(self.plugin)), *hook["args"]]

    @property
    def daemon_pid(self):
        return self.json("status")["daemon"]["pid"]

    @property
    def log(self):
        with suppress(FileNotFoundError):  # also while it is rotated
            return (self.data / "reflectd.log").read_text()
        return ""

    def files(self):
        """The data folder's content by path. The daemon may delete files while this looks."""
        found = {}
        for folder, _, names in os.walk(self.data):
            for path in (Path(folder, name) for name in names):
                with suppress(FileNotFoundError):
                    found[path] = path.read_bytes()
        return found

    def records(self, pattern):
        """Straight from disk, so that looking does not wake the daemon."""
        return [json.loads(text) for path, text in self.files().items() if path.match(pattern)]

    def jobs(self):
        return sorted(self.records("jobs/*.json"), key=lambda job: job["created"])

    def jobs_over(self, number=1):
        def probe():
            jobs = self.jobs()
            return len(jobs) >= number and all(job["ended"] for job in jobs) and jobs

        return eventually(probe, lambda: f"{self.jobs()}\n{self.log}", timeout=90)

    def stored(self):
        """Every byte in the data folder."""
        return b"".join(self.files().values()).decode(errors="replace")

    def processes(self):
        """Those that this world started, known by its home or as its forks: pid -> command line."""
        found = {}
        for pid in set(psutil.pids()) - self._older_processes:
            with suppress(psutil.Error, OSError):
                process = psutil.Process(pid)
                variables = process.environ()
                is_a_fork = variables and (self.base / f"daemon-{mark_of(pid)}").exists()
                if is_a_fork or variables.get("HOME") == str(self.home):
                    found[pid] = "".join(f"{word} " for word in process.cmdline())
        return found

    def close(self):
        for _ in range(5):
            for pid in (left := self.processes()):
                with suppress(ProcessLookupError):
                    os.kill(pid, signal.SIGKILL)
            if not left:
                break
        self.api.close()
        shutil.rmtree(self.base, ignore_errors=True)
