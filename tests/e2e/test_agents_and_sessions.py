"""What an agent takes from the user's session, and what it leaves alone."""

import json
import re
import time

import pytest

from tests.harness.api import bash, tool
from tests.harness.replies import EXPANSION, PNPM, Held, write_result
from tests.harness.terminal import Claude, Terminal
from tests.harness.world import CLIENT

NARROW = (80, 24)


class StartedBy(Claude):
    def __init__(self, world, *command):
        Terminal.__init__(self, world, *command)
        self.see("❯")


def enhance(claude, draft="fix the cart"):
    claude.draft(draft)
    claude.menu()
    claude.choose("Enhance")


@pytest.mark.parametrize("place", ["subfolder", "worktree", "after cd"])
def test_every_deny_rule_of_the_session_binds_the_agent(world, place):
    top, cwd = world.project, world.project / "src"
    if place == "worktree":
        top = cwd = world.home / "side"
        world.git("worktree", "add", "-q", top)
    if place == "after cd":
        world.repository("shop/src/vendor")
    (world.project / ".claude").mkdir()
    local = {"permissions": {"deny": ["Read(./secrets/**)", "Read(/rooted/**)"]}}
    (world.project / ".claude/settings.local.json").write_text(json.dumps(local))
    places = [top / "secrets", cwd / "secrets", top / "rooted", cwd / "flag", cwd / "inline"]
    for folder in (*places, top / "public"):
        folder.mkdir(exist_ok=True)
        (folder / "file").write_text("needle, " + ("forbidden" if folder in places else "allowed"))
    world.install(agents__mode="auto")
    reads = [tool("Read", file_path=str(folder / "file")) for folder in places]
    search = tool("Grep", pattern="needle", path=str(top), output_mode="content")
    inline = json.dumps({"permissions": {"deny": ["Read(./inline/**)"]}})
    claude = Claude(world, "--settings", inline, "--disallowedTools", "Read(./flag/**)", cwd=cwd)
    if place == "after cd":
        claude.say("go there", bash("cd vendor"))
    world.api.on("Enhance this draft", *reads, search, "Better.")
    enhance(claude)
    claude.see_in_box("Better.")
    assert world.api.seen("needle, allowed") and not world.api.seen("needle, forbidden")


def test_a_setting_of_the_wrong_type_does_not_lift_the_deny_rules(world):
    wrong = {"alwaysThinkingEnabled": "true", "language": None, "modelOverrides": {"a": 1}}
    world.settings_file.write_text(json.dumps(wrong))
    (world.project / ".claude").mkdir()
    local = {"permissions": {"deny": ["Read(./src/**)"]}}
    (world.project / ".claude/settings.local.json").write_text(json.dumps(local))
    read = tool("Read", file_path=str(world.project / "src/cart.py"))
    world.api.on("Expand this seed", read, EXPANSION)
    world.run("seed", "expand", world.plant("A seed"), "--auto")
    assert len(world.api.requests) == 2 and not world.api.seen("return sum(items)")


@pytest.mark.parametrize("name", ["AGENTS.md", "CLAUDE.local.md"])
def test_a_read_only_agent_gets_the_instructions_that_the_session_gets(world, name):
    (world.project / name).write_text("The project's habit.")
    (world.home / ".claude/CLAUDE.md").write_text("The user's habit.")
    world.install()
    world.run("rule", "add", PNPM, "--scope", "private")
    world.exec("claude", "-p", "the session")
    world.run("seed", "expand", world.plant("A seed"), "--auto")
    for request in world.api.seen("the session")[0], world.api.seen("Expand this seed")[0]:
        told = ("The project's habit.", "The user's habit.", PNPM)
        assert [request.text.count(text) for text in told] == [1, 1, 1]


@pytest.mark.parametrize("world", ["ada [1] {x}"], indirect=True)
def test_an_instruction_file_that_the_session_may_not_read_does_not_reach_the_agent(world):
    texts = {
        "shop/CLAUDE.md": "<allowed> See @secrets/keys.md and @notes.md",
        "shop/notes.md": "<imported>",
        "shop/secrets/keys.md": "<denied import>",
        "shop/CLAUDE.local.md": "<denied file> @behind.md",
        "shop/behind.md": "<behind a denied file>",
        ".claude/rules/private.md": "<own>",
    }
    for name, text in texts.items():
        (world.home / name).parent.mkdir(exist_ok=True)
        (world.home / name).write_text(text)
    deny = ["Read(./secrets/**)", "Read(./CLAUDE.local.md)", "Read(~/.claude/**)"]
    world.settings_file.write_text(json.dumps({"permissions": {"deny": deny}}))
    world.exec("claude", "-p", "the session")
    world.run("seed", "expand", world.plant("A seed"), "--auto")
    marks = [text[: text.index(">") + 1] for text in texts.values()]
    session, agent = ([mark for mark in marks if mark in r.text] for r in world.api.requests)
    assert agent == session == ["<allowed>", "<imported>", "<own>"]


def test_an_agent_leaves_a_background_session_alone(world):
    world.install()
    world.api.on("Enhance this draft", "Shall I send it back?")
    world.api.on("yes please", write_result("A better prompt."))
    started = world.exec("claude", "--bg", "--permission-mode", "manual", "my own work").stdout
    short_id = re.search(r"claude attach (\w+)", started)[1]
    claude = StartedBy(world, "claude", "attach", short_id)
    claude.see("● ok")
    enhance(claude)
    claude.see("Shall I send it back?")
    clients = [json.loads(path.read_text()) for path in world.home.glob(".claude/sessions/*.json")]
    owners = [client["sessionId"][:8] for client in clients if client.get("jobId") == short_id]
    assert len(clients) == 2 and owners == [short_id]
    claude.submit("yes please")
    claude.see_in_box("A better prompt.")


@pytest.mark.parametrize("in_tmux", [True, False], ids=["in-tmux", "outside-tmux"])
def test_an_agents_window_says_how_to_end_it_and_keeps_the_users_keys(world, in_tmux):
    world.install()
    world.api.on("Enhance this draft", "Shall I send it back?")
    claude = Claude(world, in_tmux=in_tmux, size=NARROW)
    claude._tmux("set", "-s", "extended-keys", "on")  # a terminal that sends them when asked to
    enhance(claude)
    screen = claude.see("Shall I send it back?")
    assert "say yes to send the result back · /exit cancels" in screen
    assert in_tmux or "ctrl-q steps out" in screen
    claude.see("· done")
    claude.press("Left")
    time.sleep(1.5)  # a key that follows at once would call off the move to the agents view
    claude.draft("one")
    if not in_tmux:
        claude.press("S-Enter")
    claude.draft("two")
    assert "● Shall I send it back?" in claude.screen and "Needs input" not in claude.screen
    assert claude.box == ("onetwo" if in_tmux else "one two") and len(world.api.requests) == 1


def test_the_enhancer_gets_three_turns_and_an_idle_client_hears_of_its_end(world):
    world.install(agents__mode="auto", agents__context=10)
    world.break_the_mod()
    claude = Claude(world, size=NARROW)
    for text in ("turn one", "turn two", "turn three with TOKEN=swordfish1", "turn four"):
        claude.say(text)
    world.api.on("Enhance this draft", held := Held("Better."))
    enhance(claude, "do the same for the other one")
    claude.see("Asking opus")
    claude.press("b")
    claude.see_in_box("the other one")
    assert held.reached.wait(60)
    told = world.api.requests[-1].text
    assert [word in told for word in ("turn one", "turn two", "turn four")] == [False, True, True]
    assert "swordfish1" not in told

    requests = len(world.api.requests)
    held.released.set()
    assert "press Ctrl-G" in claude.see("reflectd: the enhancement")
    assert len(world.api.requests) == requests

    world.configure(agents__mode="auto", agents__context=0)
    world.api.on("Enhance this draft", "With no turns.")
    claude.menu()
    claude.choose("Enhance")
    claude.see_in_box("With no turns.")
    assert "turn four" not in world.api.requests[-1].text


def test_a_job_runs_the_client_that_the_user_is_running(world):
    world.install(agents__mode="auto")
    (world.bin / "claude").unlink()
    world.api.on("Enhance this draft", "Better.")
    claude = StartedBy(world, CLIENT, "--permission-mode", "manual")
    world.script("claude", "echo an older install >&2; exit 1")
    enhance(claude)
    claude.see_in_box("Better.")

    (world.bin / "claude").unlink()
    (world.home / ".claude/local").mkdir()
    (world.home / ".claude/local/claude").symlink_to(CLIENT)
    assert "ok" in world.run("seed", "expand", world.plant("A seed"), "--auto")


def cached_part(request, messages):
    """What the API's prompt cache goes by. A deferred tool stands in the messages, if anywhere."""
    text = json.dumps(request.body).replace(', "cache_control": {"type": "ephemeral"}', "")
    body = json.loads(text)
    return {
        "settings": [body.get(key) for key in ("model", "thinking", "output_config")],
        "betas": sorted(request.headers["anthropic-beta"].split(",")),
        "tools": [entry for entry in body["tools"] if not entry.get("defer_loading")],
        "system": [part for part in body["system"] if "billing-header" not in part["text"]],
        "messages": body["messages"][:messages],
    }


def test_a_fork_repeats_the_originals_request_and_still_cannot_write(world):
    (world.home / ".claude/CLAUDE.md").write_text("The user's habit.")
    world.install(agents__context="fork")
    claude = Claude(world, "--effort", "high")
    claude.say("the turn before")
    claude.say("plant it", bash("reflectd seed add --title Totals"))
    original = world.api.requests[-1]
    before_the_seed = len(original.body["messages"]) - 1
    [seed] = world.seeds()
    for mode, result in (("auto", EXPANSION), ("interactive", write_result(EXPANSION))):
        write = tool("Write", file_path=str(world.project / "written"), content="x")
        world.api.on("Expand this seed", bash("touch touched"), write, result)
        world.api.requests.clear()
        world.run("seed", "expand", seed["id"], f"--{mode}")
        fork = world.api.requests[0]
        assert cached_part(fork, before_the_seed) == cached_part(original, before_the_seed)
        assert fork.text.count("The user's habit.") == 1
    assert world.git("status", "--porcelain") == ""
