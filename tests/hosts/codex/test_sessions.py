import json
import os
import signal

from reflectd import hosts
from reflectd.hosts import transcripts
from reflectd.store import projects
from tests.harness.codex import Codex
from tests.harness.responses import function, patch, shell

NUDGE = "Then reflect"
TEAM = "collaboration"
SEED = "seed add --title 'Totals ignore $currency' --why 'It’s `sum`\nalone.'"


def test_a_nudge_comes_once_and_its_find_is_saved_with_no_dialog(world, alone):
    alone.install(nudge__policy="every-turn")
    world.plant("The cart is cached", "--kind", "learning")
    assert "trusted" in world.exec("reflectd", "doctor", status=1).stdout
    codex = Codex(alone, trusts=True)
    world.run("doctor")

    def kill_the_daemon(_):
        os.kill(world.daemon_pid, signal.SIGKILL)
        return shell(f"cat {alone.folder}/skills/reflectd/reflect/SKILL.md")

    heredoc = f"{alone.reflectd} seed add --title 'Lost' <<'EOF'\nWhy.\nEOF"
    alone.api.on(
        NUDGE, kill_the_daemon, shell(heredoc), shell(f"{alone.reflectd} {SEED}"), "Planted."
    )
    screen = codex.say("round the total")

    first, nudge, skill, missed, saved = alone.api.requests
    assert "The cart is cached" in first.text and "- reflectd:reflect: " in first.text
    assert "reflectd:keep: " not in first.text
    assert NUDGE in nudge.latest and "Look where the session changed course" in skill.latest
    assert f"For example: {alone.reflectd} seed add --title 'One line' --why" in missed.latest
    assert "Planted." in screen and "Hook failed" not in screen and '"exit_code":0' in saved.latest
    [seed] = world.json("seed", "list", "--kind", "observation")
    seed = world.json("seed", "show", seed["id"])
    assert (seed["title"], seed["rationale"]) == ("Totals ignore $currency", "It’s `sum`\nalone.")
    [session] = world.json("status")["sessions"]
    assert (seed["origin"]["host"], seed["origin"]["session"]) == ("codex", session["id"])
    assert session["nudges"] == 1
    assert any("round the total" in turn["user"] for turn in seed["turns"])
    assert world.git("status", "--porcelain") == ""
    assert not (world.home / ".claude").exists()


def test_steering_loads_the_dice_and_the_transcript_reads_as_it_happened(world, codex):
    codex.install(dice__turns_per_die=100)
    terminal = Codex(codex, trusts=True)
    edit = patch("*** Update File: src/cart.py", "@@", "-    return sum(items)", "+    return 0")
    terminal.say("start", edit, shell("false"), patch("*** Update File: gone.py", "@@", "+x"))
    push = shell("git push", sandbox_permissions="require_escalated", justification="Push?")
    refused = (
        ("ship it", push, "Push?"),
        ("write outside", patch("*** Add File: ../notes", "+x"), "make the following edits"),
        ("wait", shell("sleep 60"), "background terminal"),
    )
    for count, (text, call, dialog) in enumerate(refused, 1):
        codex.api.on(text, call)
        terminal.submit(text)
        terminal.see(dialog)
        terminal.press("Escape")
        terminal.until(
            lambda n=count: codex.transcripts()[0].read_text().count('"type":"turn_aborted"') == n,
            "the interrupt",
        )
        terminal.until(lambda: "esc to" not in terminal.screen, "idleness")
    assert not codex.api.seen(NUDGE)
    assert "interrupts and rejected calls: 3" in terminal.say("no, test first")

    [path] = transcripts.of_project(projects.find("."))
    entries = [entry for entry in transcripts.read(path) if entry.text != "sleep 60"]
    assert [entry.kind for entry in entries] == [
        *("prompt", "call", "result", "call", "result", "call", "result", "answer"),
        *("prompt", "call", "rejection", "interrupt") * 2,
        *("prompt", "interrupt", "prompt", "answer", "aside", "answer"),
    ]
    assert entries[1].edits[0][:3] == (
        str(world.project / "src/cart.py"),
        "def total(items):\n    return sum(items)\n",
        "def total(items):\n    return 0\n",
    )
    assert [entry.failed for entry in entries[2:7:2]] == [False, True, True]
    assert (entries[9].text, entries[13].path) == ("git push", str(world.home / "notes"))
    assert world.json("replay", path)


def test_exec_and_subagents_are_never_nudged_but_get_the_note(world, codex):
    codex.install(nudge__policy="every-turn")
    codex.api.on("look around", shell("echo from-the-subagent"), "Looked.")
    task = {"task_name": "scout", "message": "look around", "fork_turns": "none"}
    spawn, wait = function("spawn_agent", TEAM, **task), function("wait_agent", TEAM)
    requests = codex.exec("delegate", spawn, wait)
    assert not codex.api.seen(NUDGE)
    told = next(each.text for each in requests if "from-the-subagent" in each.latest)
    assert f"{codex.reflectd} seed add --kind learning" in told
    assert transcripts.of_project(projects.find(".")) == []
    parent, _ = codex.transcripts()
    assert list(hosts.named("codex").transcripts.under(world.project, scripted=True)) == [parent]
    calls = [entry for entry in transcripts.with_subagents(parent) if entry.action == "shell"]
    assert [(call.text, bool(call.subagent)) for call in calls] == [
        ("echo from-the-subagent", True)
    ]


def test_words_taken_back_are_not_the_users_and_a_scripted_resume_is_not_nudged(world, codex):
    codex.install(nudge__policy="off")
    terminal = Codex(codex, "--no-daemon", trusts=True)
    terminal.say("first words")
    terminal.say("always use yarn")
    terminal.press("Escape")
    terminal.see("esc again")
    terminal.press("Escape")
    terminal.until(lambda: "esc again" not in terminal.screen, "the earlier prompts")
    terminal.press("Enter")
    terminal.see_in_box("always use yarn")
    terminal.press("C-u")
    terminal.say("always use pnpm")
    paths = transcripts.of_project(projects.find("."))
    said = {entry.words for path in paths for entry in transcripts.read(path)}
    assert said == {"", "first words", "always use pnpm"}

    terminal.submit("/quit")
    terminal.see("[exit 0]")
    world.configure(nudge__policy="every-turn")
    session = json.loads(paths[0].read_text().splitlines()[0])["payload"]["id"]
    assert "hook: Stop" in world.exec("codex", "exec", "resume", session, "go on").stderr
    assert not codex.api.seen(NUDGE)
