"""A container shares the data folder, and has processes and pids of its own."""

import json
import os
import re
import subprocess
import sys

import pytest

from tests.harness.checks import NO_NPM, Checked, hook_command, switch_on
from tests.harness.replies import answers
from tests.harness.terminal import Terminal
from tests.harness.world import eventually

pytestmark = pytest.mark.linux

WHY = "shares this data folder"
# Starts an innocent process under the given pid, runs the rest, and says what became of it.
WITH_BYSTANDER = """
echo $(($1 - 1)) > /proc/sys/kernel/ns_last_pid
sleep 600 </dev/null >/dev/null 2>&1 &
[ $! = $1 ] || exit 99
bystander=$1; shift
"$@"; status=$?
grep -q 'S (sleeping)' /proc/$bystander/status || echo 'THE BYSTANDER WAS KILLED'
exit $status
"""
CONTAINER = ("unshare", "--pid", "--fork", "--mount-proc")


@pytest.fixture(autouse=True)
def _may_make_a_container():
    probe = " ".join([*CONTAINER, "sh -c 'echo 9 > /proc/sys/kernel/ns_last_pid'"])
    if subprocess.run(probe, shell=True, capture_output=True).returncode:
        pytest.skip("needs the right to make a pid namespace")


def container(world, pid, sees_socket=False):
    """What goes before a command to run it in a container where `pid` is a bystander's."""
    runtime = world.env["XDG_RUNTIME_DIR"]
    hide = "" if sees_socket else f"mount -t tmpfs -o ro none {runtime}"
    own = ("env", "-u", "XDG_RUNTIME_DIR", "REFLECTD_HOOK_SECONDS=5")
    return (*CONTAINER, "sh", "-c", hide + WITH_BYSTANDER, "sh", pid, *own)


def inside(world, pid, *command, sees_socket=False, **options):
    done = world.exec(*container(world, pid, sees_socket), *command, status=None, **options)
    assert "KILLED" not in done.stdout and done.returncode != 99
    return done


def test_the_second_side_kills_nobody_says_why_and_leaves_the_first_alone(world):
    world.install()
    switch_on(world, NO_NPM)
    pid, link, session = world.daemon_pid, (world.data / "run").readlink(), Checked(world)

    start = session.payload("SessionStart", source="startup")
    said = inside(world, pid, *world.hook_command, stdin=start).stdout
    assert WHY in json.loads(said)["systemMessage"]
    call = session.call_payload("Bash", {"command": "npm install"})
    assert inside(world, pid, *hook_command(world), stdin=call).stdout == ""

    for command in ("stop", "start"):
        done = inside(world, pid, "reflectd", "daemon", command)
        assert done.returncode == 1 and WHY in done.stderr
    assert WHY in inside(world, pid, "reflectd", "daemon", "run").stderr
    ask = "from reflectd.system import daemon_client, paths; paths.runtime()"
    ask += "; print(daemon_client.problem())"
    assert WHY in inside(world, pid, sys.executable, "-c", ask).stdout

    assert (world.data / "run").readlink() == link
    assert (world.daemon_pid, world.json("status")["problems"]) == (pid, [])
    assert session.runs("npm install") == "deny"


def test_a_session_on_the_second_side_is_told_and_its_ctrl_g_is_the_editor(world):
    world.script("mine", 'printf " today" >> "$1"')
    world.install(menu__editor="mine")
    link = (world.data / "run").readlink()
    claude = Terminal(world, *container(world, world.daemon_pid), "claude", size=(80, 24))
    claude.until(lambda: WHY in " ".join(claude.screen.split()), "the reason")
    claude.type("fix the cart")
    claude.see("fix the cart")
    claude.press("C-g")
    claude.until(lambda: re.search(r"❯\sfix the cart today", claude.screen), "the draft")
    (prompt := world.base / "claude-prompt-1.md").touch()
    inner = container(world, world.daemon_pid)
    assert WHY in Terminal(world, *inner, "reflectd", "menu", prompt, size=(250, 20)).see(
        "[exit 0]"
    )
    Terminal(world, *inner, "reflectd", "menu").see("Clean up…")
    assert (world.data / "run").readlink() == link


def test_with_the_socket_shared_too_checks_hold_and_no_agent_runs_outside(world):
    switch_on(world, NO_NPM)
    pid = world.json("daemon", "start")["pid"]
    call = Checked(world).call_payload("Bash", {"command": "npm install"})
    assert "deny" in inside(world, pid, *hook_command(world), stdin=call, sees_socket=True).stdout
    (draft := world.home / "draft.md").write_text("a draft")
    for command in (("daemon", "stop"), ("enhance", draft, "--auto")):
        assert WHY in inside(world, pid, "reflectd", *command, sees_socket=True).stderr
    assert world.jobs() == [] and world.daemon_pid == pid
    inner = container(world, pid, sees_socket=True)
    Terminal(world, *inner, "reflectd", "menu", draft.with_name("claude-prompt-1.md")).see(
        "Clean up…"
    )


def test_a_pid_is_no_proof_even_of_a_daemon_that_does_not_name_its_side(world):
    pid = world.json("daemon", "start")["pid"]
    (world.data / "daemon.side").unlink(missing_ok=True)  # as under an earlier release
    both = "reflectd daemon run & reflectd daemon stop; wait"
    assert inside(world, pid, "sh", "-c", both).stderr.count(WHY) == 2


def test_a_daemon_does_not_signal_the_pid_of_a_job_that_runs_on_the_other_side(world):
    world.script("claude", f"touch asked; until [ -e go ]; do sleep 0.05; done; {answers('Ok.')}")
    (draft := world.home / "draft.md").write_text("a draft")
    world.run("enhance", draft, "--auto", "--no-wait")
    eventually((world.project / "asked").exists)
    world.run("daemon", "stop")
    [job] = world.jobs()
    assert inside(world, job["pid"], "reflectd", "job", "cancel", job["id"]).returncode == 0
    os.kill(job["pid"], 0)
