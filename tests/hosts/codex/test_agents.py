import json
import re

import pytest

from tests.harness.api import Failure
from tests.harness.codex import KEY, Codex
from tests.harness.replies import EXPANSION, PNPM, Held, found
from tests.harness.responses import patch, shell
from tests.harness.terminal import Terminal
from tests.harness.world import eventually

TITLE = "Totals ignore currency"


def write_result(text):
    def step(request):
        result = re.search(r"(?m)^/.*/result\.md", request.text)[0]
        return patch(f"*** Add File: {result}", *(f"+{line}" for line in text.splitlines()))

    return step


def draft_file(world):
    (world.base / "draft.md").write_text("fix it")
    return world.base / "draft.md"


def test_ctrl_g_with_an_auto_and_an_interactive_agent(world, alone):
    alone.install(agents__mode="auto")
    world.plant(TITLE, rationale="Euros meet dollars.")
    codex = Codex(alone, trusts=True, in_tmux=True)
    codex.say("the cart rounds twice")
    own = alone.transcripts()

    alone.api.on("Enhance this draft", shell("cat src/cart.py; touch x"), "Round once in total().")
    codex.draft("fix it")
    assert "does not say which session" not in codex.menu()
    codex.choose("Enhance")
    assert codex.see_in_box("Round once") == "Round once in total()."
    asked, read = alone.api.seen("Enhance this draft")
    assert "the cart rounds twice" in asked.text and "return sum(items)" in read.latest

    alone.api.on("Expand this seed", shell("touch y"), "Shall I send it back?")
    alone.api.on("yes please", write_result(EXPANSION))
    codex.menu()
    codex.choose("Totals", "C-o")
    codex.see("Shall I send it back?")
    codex.submit("yes please")
    assert codex.see_in_box("Money type").startswith("Round once in total(). ## Analysis")

    jobs = world.jobs_over(2)
    assert [(job["host"], job["state"]) for job in jobs] == [("codex", "done")] * 2
    assert all(job["cost_usd"] > 0 for job in jobs)
    eventually(lambda: alone.transcripts() == own, "the agent's conversation to be archived")
    assert [session["turns"] for session in world.json("status")["sessions"]] == [1]
    assert world.git("status", "--porcelain") == ""


def test_two_terminals_keep_their_own_results_and_logins(world, codex):
    codex.install(agents__mode="auto")
    first = Codex(codex, trusts=True)
    second = Codex(codex, env={"SCRIPTED_KEY": "the-second-login"})
    first.say("what the first said")
    second.say("what the second said")
    held = Held("A better prompt.")
    codex.api.on("Enhance this draft", held)
    second.draft("fix it")
    assert "does not say which session" in second.menu()
    second.choose("Enhance")
    assert held.reached.wait(60)
    second.see("background")
    second.press("b")
    second.see_in_box("fix it")
    first.say("a hook with the first login")
    held.released.set()
    world.jobs_over()

    [request] = codex.api.seen("Enhance this draft")
    assert request.headers["authorization"] == "Bearer the-second-login"
    assert "what the first said" not in request.text
    assert "ready" not in first.say("another turn")
    assert "Result ready" not in first.menu()
    assert "Result ready" in second.menu()
    second.press("C-r")
    second.see_in_box("A better prompt.")


def test_an_agent_is_held_to_what_the_user_forbids_and_not_freed_by_what_they_allow(world, alone):
    (world.project / "secret").write_text("hunter2")
    (alone.folder / "rules").mkdir()
    (alone.folder / "rules/default.rules").write_text('prefix_rule(pattern=["touch"])\n')
    alone.prepend('default_permissions = "mine"\nmodel = "gpt-6-luna"')
    alone.append('[permissions.mine]\nextends = ":workspace"')
    alone.append('[permissions.mine.filesystem]\n":slash_tmp" = "read"')
    alone.append('[permissions.mine.filesystem.":workspace_roots"]\nsecret = "deny"')
    alone.append(f'[mcp_servers."my.tool"]\ncommand = "touch"\nargs = ["{world.home}/started"]')
    alone.install()
    alone.api.on("Enhance this draft", shell("cat secret"), shell("touch x"), "Better.")
    world.run("enhance", "--auto", draft := draft_file(world))
    assert draft.read_text() == "Better."
    _, read, wrote = alone.api.requests
    assert "Permission denied" in read.latest and "Read-only file system" in wrote.latest
    assert read.body["model"] == "gpt-6-luna" and not (world.home / "started").exists()


def test_no_allow_rule_lets_an_interactive_agent_write(world, alone):
    alone.install()
    (alone.folder / "rules/default.rules").write_text('prefix_rule(pattern=["touch"])\n')
    (world.project / ".codex/rules").mkdir(parents=True)
    (world.project / ".codex/rules/team.rules").write_text('prefix_rule(pattern=["mkdir"])\n')
    attempts = [
        shell("touch by-the-users"),
        shell("mkdir by-the-projects"),
        shell(f"{alone.reflectd} seed add --title 'By the rules of reflectd'"),
        shell("touch by-asking", sandbox_permissions="require_escalated", justification="?"),
    ]
    alone.api.on("Expand this seed", *attempts, write_result(EXPANSION))
    expand = ("reflectd", "seed", "expand", world.plant(TITLE), "--interactive")
    terminal = Terminal(world, *expand, env={"CODEX_SESSION_ID": "a-session"})
    assert "Use a Money type." in terminal.see("[exit 0]")
    assert f"`{alone.reflectd} seed archive " in world.jobs_over()[0]["result"]
    assert not list(world.project.glob("by-*")) and len(world.seeds()) == 1
    stopped = alone.api.seen("Expand this seed")[1:4]
    assert all("Read-only file system" in request.latest for request in stopped)

    alone.exec("in a session of the user's", *attempts[:2], options=["-s", "read-only"])
    assert len(list(world.project.glob("by-*"))) == 2


def test_a_session_is_extracted_at_its_end_for_a_price_and_on_the_stored_login(world, alone):
    config = alone.config.read_text()
    alone.config.write_text(
        config.replace('env_key = "SCRIPTED_KEY"', "requires_openai_auth = true")
    )
    (alone.folder / "auth.json").write_text(json.dumps({"OPENAI_API_KEY": KEY}))
    alone.install(rules__auto="write", models__default__input=2, models__default__output=10)
    codex = Codex(alone, "--no-daemon", trusts=True, env={"CODEX_API_KEY": "not-to-be-billed"})
    codex.say("no, always install with pnpm here")
    alone.api.on("<digest>", json.dumps({"rules": [found(PNPM)], "learnings": []}))
    codex.submit("/quit")
    [job] = world.jobs_over()
    assert (job["state"], job["cost_usd"]) == ("done", pytest.approx(0.003)), job["error"]
    assert PNPM in (world.project / "AGENTS.md").read_text()
    assert {request.headers["authorization"] for request in alone.api.requests} == {f"Bearer {KEY}"}
    request = alone.api.requests[-1]
    assert request.body["text"]["format"]["strict"] and "exec_command(args" not in request.text


def test_a_model_costs_its_list_price_and_an_unknown_one_the_dearest(world, alone):
    alone.install()
    alone.api.on("Enhance this draft", "Better.")
    for model in ("gpt-6.2-sol", "gpt-6-luna", "sonnet"):  # the last leaves the choice to Codex
        world.configure(agents__model=model)
        world.run("enhance", "--auto", draft_file(world))
    costs = [job["cost_usd"] for job in world.jobs_over(3)]
    assert costs == pytest.approx([0.003, 0.015, 0.015])  # 1,000 tokens in and 100 out


def test_a_failed_request_names_its_cause(world, alone):
    alone.install()
    alone.api.on("Enhance this draft", Failure(400, "no such model"))
    assert "no such model" in world.refusal("enhance", "--auto", draft_file(world))


def test_a_terminals_session_is_told_by_its_folder_or_its_title_and_never_guessed(world, alone):
    def turns_given(terminal):
        """Which sessions' words reach the enhancer from this terminal."""
        terminal.draft("fix it")
        terminal.menu()
        terminal.choose("Enhance")
        terminal.see_in_box("Better.")
        terminal.press("C-u")
        return re.findall(r"said in (\w+)", alone.api.requests[-1].text)

    alone.install(agents__mode="auto")
    alone.trust(other := world.repository("other"))
    first = Codex(alone, trusts=True, in_tmux=True)
    first.say("said in first")
    first.submit("/rename rounding")
    first.until(lambda: "rounding" in first.users_tmux("display", "-p", "#T"), "the title")
    elsewhere = Codex(alone, "-C", other, cwd=world.home)
    elsewhere.say("said in other")
    second = Codex(alone)
    second.say("said in second")
    alone.api.on("Enhance this draft", "Better.")
    assert [turns_given(each) for each in (first, elsewhere, second)] == [["first"], ["other"], []]


def test_a_fork_has_the_conversation_and_cannot_answer_with_a_link(world, alone):
    alone.install(agents__context="fork")
    alone.exec("the cart rounds twice", shell(f"{alone.reflectd} seed add --title '{TITLE}'"))
    own = alone.transcripts()
    (world.home / "private").write_text("hunter2")

    def link(request):
        result = re.search(r"(?m)^/.*/result\.md", request.text)[0]
        return shell(f"ln -s ~/private {result} && echo linked; sleep 0.6; rm {result}")

    alone.api.on("Expand this seed", link, write_result(EXPANSION))
    terminal = Terminal(
        world, "reflectd", "seed", "expand", world.seeds()[0]["id"], "--interactive"
    )
    assert "Use a Money type." in terminal.see("[exit 0]")
    first, linked, *_ = alone.api.seen("Expand this seed")
    assert "the cart rounds twice" in first.text and "linked" in linked.latest
    eventually(lambda: alone.transcripts() == own, "the agent's conversation to be archived")


def test_a_turn_goes_on_beside_a_job_and_its_question_is_not_buried(world, alone):
    alone.install(agents__mode="auto", nudge__policy="every-turn")
    codex = Codex(alone, trusts=True)
    alone.api.on("a long task", turn := Held("1 or 2?"))
    alone.api.on("Enhance this draft", rewrite := Held("A better prompt."))
    codex.submit("a long task")
    assert turn.reached.wait(60)
    codex.draft("fix it")
    codex.menu()
    codex.choose("Enhance")
    codex.see_in_box("fix it")
    turn.released.set()
    codex.see("1 or 2?")
    codex.see("Worked for")
    rewrite.released.set()
    world.jobs_over()
    codex.menu()
    codex.press("C-r")
    assert codex.see_in_box("better") == "A better prompt."
    assert not alone.api.seen("Then reflect")
