"""A job pays as the user's session does, and background jobs keep to the cap."""

import json

import pytest

from reflectd.jobs import launch, run_job
from reflectd.sessions.caller import Caller
from reflectd.sessions.context import Context
from reflectd.store import projects
from reflectd.thinking import enhance
from tests.harness.api import broken_off
from tests.harness.replies import PNPM, findings, found
from tests.harness.session import Session
from tests.harness.terminal import Claude
from tests.harness.world import KEY, eventually

TOKEN = "sk-ant-oat01-dummy-subscription"


def ended(world, text="no, use pnpm", **options):
    session = Session(world)
    session.prompt(text)
    session.answer()
    session.hook("SessionEnd", **options)
    return session


def test_a_declined_key_is_billed_by_the_api_backend_alone(world):
    state = json.loads((world.home / ".claude.json").read_text())
    state["customApiKeyResponses"] = {"approved": [], "rejected": [KEY[-20:]]}
    (world.home / ".claude.json").write_text(json.dumps(state))
    world.env["CLAUDE_CODE_OAUTH_TOKEN"] = TOKEN
    world.install(agents__mode="auto")
    claude = Claude(world)
    claude.say("hello")
    world.api.on("Enhance this draft", "Better.")
    world.api.on("<digest>", findings())
    claude.draft("fix the cart")
    claude.menu()
    claude.choose("Enhance")
    claude.see_in_box("Better.")
    world.run("rule", "extract")
    world.settings_file.write_text(json.dumps({"env": {"ANTHROPIC_API_KEY": KEY}}))
    world.configure(agents__permissions="ask")
    world.run("seed", "expand", world.plant("A seed"), "--auto", env={"ANTHROPIC_API_KEY": None})
    logins = [
        (r.headers.get("authorization"), r.headers.get("x-api-key")) for r in world.api.requests
    ]
    assert logins == [(f"Bearer {TOKEN}", None)] * 4

    world.configure(rules__backend="api")
    world.run("rule", "extract")
    assert KEY in str(world.api.requests[-1].headers)


def test_a_setup_token_that_hooks_lack_is_named_with_a_way_out_that_works(world):
    del world.env["ANTHROPIC_API_KEY"]
    world.env["CLAUDE_CODE_OAUTH_TOKEN"] = TOKEN
    world.install(rules__auto="propose")
    claude = Claude(world)
    claude.say("no, use pnpm")
    world.api.on("<digest>", findings(found(PNPM)))
    claude.quit()
    [job] = world.jobs_over()
    assert "claude setup-token" in job["error"] and "claude auth login" in job["error"]
    assert "under env in settings.json" in Session(world).start()["user"]

    settings = json.loads(world.settings_file.read_text())
    settings["env"]["CLAUDE_CODE_OAUTH_TOKEN"] = TOKEN
    world.settings_file.write_text(json.dumps(settings))
    ended(world, env={"CLAUDE_CODE_OAUTH_TOKEN": None})
    assert world.jobs_over(2)[1]["state"] == "done"


@pytest.mark.parametrize(
    ("env", "settings"),
    [
        ({"CLAUDE_CODE_USE_BEDROCK": "1"}, {}),
        ({}, {"env": {"CLAUDE_CODE_USE_VERTEX": "true"}}),
        ({"ANTHROPIC_DEFAULT_HAIKU_MODEL": "arn:aws:bedrock:us-east-1:1:profile/x"}, {}),
        ({}, {"modelOverrides": {"claude-haiku-5-5": "claude-haiku-4-5"}}),
    ],
    ids=["bedrock", "vertex", "pinned", "overridden"],
)
def test_a_model_whose_price_is_unsure_is_estimated_high(world, env, settings):
    world.script("claude", "touch called")
    world.settings_file.write_text(json.dumps(settings))
    world.install(rules__auto="propose", budget__daily_usd=0.02)
    ended(world, env=env)
    told = eventually(lambda: Session(world).start().get("user"))
    assert "over today's cap of $0.02" in told and not (world.project / "called").exists()


def test_an_answer_that_the_api_disowns_is_paid_for_and_not_used(world):
    session = Session(world)
    session.prompt("no, use pnpm")
    world.configure(rules__backend="api")
    answer = json.dumps({"rules": [found(PNPM)], "learnings": []})
    world.api.on("", broken_off("schema_enforcement_failed", answer))
    assert "did not match its schema" in world.refusal("rule", "extract", session.path, "--propose")
    assert world.seeds() == [] and world.jobs_over()[0]["cost_usd"] > 0


@pytest.mark.parametrize("backend", ["claude", "api"])
def test_an_answer_that_breaks_off_is_named_and_thinking_is_kept_short(world, backend):
    session = Session(world)
    session.prompt("no, use pnpm")
    world.configure(rules__backend=backend)
    for reason, cause in (("refusal", "refused to answer"), ("max_tokens", "was cut off")):
        world.api.on("", broken_off(reason, '{"rules": ['))
        world.api.usage["output_tokens"] = 8000 if reason == "max_tokens" else 10
        world.api.requests.clear()
        assert cause in world.refusal("rule", "extract", session.path)
    [request] = world.api.requests
    assert (request.body["output_config"]["effort"], request.body["max_tokens"]) == ("low", 8000)

    world.configure(rules__backend=backend, rules__model="claude-haiku-4-5")
    world.api.on("", findings(found(PNPM)))
    assert PNPM in world.run("rule", "extract", session.path, "--propose")
    body = world.api.requests[-1].body
    assert body.get("thinking", {"type": "disabled"}) == {"type": "disabled"}
    assert "effort" not in body.get("output_config", {})


def test_sessions_that_end_at_once_wait_and_are_judged_by_what_was_spent(world):
    answer = {"type": "result", "total_cost_usd": 0.01, "structured_output": {"rules": []}}
    answer["structured_output"]["learnings"] = []
    waits = "cat >/dev/null; until [ -e go ]; do sleep 0.05; done"
    world.script("claude", f"{waits}; echo '{json.dumps(answer)}'")
    settings = {"rules__auto": "propose", "rules__model": "sonnet"}
    world.install(**settings, budget__daily_usd=0.15)
    for _ in range(8):
        ended(world)
    (world.project / "go").touch()
    assert "today's cap of $0.15" in eventually(lambda: Session(world).start().get("user"))
    read = world.jobs_over()
    fit = int((0.15 - read[0]["estimate_usd"]) / 0.01) + 1
    assert 4 <= len(read) == fit < 8

    world.configure(**settings, budget__daily_usd=1)
    assert [job["state"] for job in world.jobs_over(8)] == ["done"] * 8
    assert world.json("status")["spend"]["today_usd"] == pytest.approx(0.08)


def test_by_default_no_background_call_is_made(world):
    """Sessions are read in the order of their ends, so the last shows that the first was not."""
    world.install(rules__idle_minutes=0.001)
    world.api.on("<digest>", findings())
    session = Session(world)
    session.start(), session.turn("by default"), session.hook("PreCompact")
    session.hook("SessionEnd")
    eventually(lambda: world.json("status")["sessions"] == [])
    assert world.json("status")["rules"]["auto"] == "off"
    world.configure(rules__auto="propose")
    ended(world, "once switched on")
    eventually(lambda: world.api.seen("once switched on"))
    assert len(world.jobs_over()) == len(world.api.requests) == 1


def test_after_a_restart_a_job_takes_no_login_that_may_be_another_terminals(world):
    def takes(host, env=None, **fields):
        context = Context(projects.find(), ".", Caller("a-session", None, host))
        job = run_job.new(context, enhance.KIND, "opus", title="x", **fields)
        return launch.may_log_in_with(job, world.env | (env or {}))

    assert takes("claude") and not takes("claude", {"CLAUDE_CONFIG_DIR": str(world.home / "work")})
    assert takes("codex", background=True) and not takes("codex")


def test_a_session_from_an_excluded_folder_is_not_sent_even_when_named(world):
    session = Session(world, cwd=world.repository("client"))
    session.prompt("no, use pnpm")
    world.configure(projects__exclude=["~/client"])
    assert "projects.exclude" in world.refusal("rule", "extract", session.path)
    assert world.api.requests == []
