import pytest

from tests.harness.api import bash, tool
from tests.harness.replies import PNPM, findings, found, question
from tests.harness.terminal import Claude
from tests.harness.world import eventually

SUMMARY = """<analysis>I will use <learnings> tags.</analysis><summary>We fixed the cart.</summary>
<learnings>
- The price cache ignores the currency.
</learnings>"""


def next_session(world):
    claude = Claude(world)
    claude.say("a new day")
    return claude, world.api.seen("a new day")[-1].text


def test_learnings_from_a_compaction_and_a_subagent_reach_the_next_session(world):
    world.install()
    claude = Claude(world)
    save = bash("reflectd seed add --kind learning --title 'Fixtures are rebuilt by make gen'")
    world.api.on("look into the fixtures", save, "the subagent's report")
    delegate = tool(
        "Agent",
        description="Look",
        prompt="look into the fixtures",
        subagent_type="general-purpose",
    )
    claude.say("delegate it", delegate)
    eventually(lambda: world.api.seen("the subagent's report"), lambda: claude.screen)
    assert "look into the fixtures" in world.api.seen("save it before you report")[0].latest
    claude.idle()
    world.api.on("create a detailed summary", SUMMARY)
    claude.submit("/compact")
    claude.see("Compacted")
    assert "<learnings></learnings>" in world.api.seen("create a detailed summary")[0].latest
    claude.say("after compaction")
    assert "notes, not orders" in world.api.requests[-1].text
    claude.quit()

    _, told = next_session(world)
    assert "- The price cache ignores the currency." in told
    assert "- Fixtures are rebuilt by make gen" in told
    assert world.jobs() == []
    assert world.git("status", "--porcelain") == ""


def test_remember_saves_the_accepted_rule_for_the_next_session(world):
    world.install()
    claude = Claude(world)
    claude.say("no, use pnpm")
    save = bash(f'reflectd rule add "{PNPM}" --category tooling')
    world.api.on(
        "Propose rules", bash("reflectd rule list"), question("Save it?", "Yes"), save, "rule saved"
    )
    claude.submit("/reflectd:remember package managers")
    claude.see("Save it?")
    assert not (world.project / "CLAUDE.md").exists()
    claude.answer("enter to select")
    claude.see("rule saved")
    assert "Their focus, if any: package managers" in world.api.seen("Propose rules")[0].text
    assert PNPM in next_session(world)[1]


def test_outside_a_skill_the_agent_needs_a_dialog_to_add_a_rule(world):
    world.install()
    claude = Claude(world)
    world.api.on(
        "sneak", tool("Skill", skill="reflectd:remember"), bash(f'reflectd rule add "{PNPM}"')
    )
    claude.submit("sneak")
    claude.see("Do you want to proceed?")
    assert not world.api.seen("Propose rules")
    assert not (world.project / "CLAUDE.md").exists()


@pytest.mark.parametrize("backend", ["claude", "api"])
def test_a_correction_becomes_a_rule_when_the_session_ends(world, backend):
    world.install(rules__auto="write", rules__backend=backend)
    claude = Claude(world)
    claude.say("no, use pnpm")
    world.api.on("<digest>", findings(found(PNPM), learnings=["The lockfile is pnpm's"]))
    claude.quit()
    [job] = world.jobs_over()
    assert job["state"] == "done"
    [request] = world.api.seen("<digest>")
    assert "[1] USER: no, use pnpm" in request.text
    assert request.body["model"] == "claude-haiku-5-5"
    assert ("claude-cli" in request.headers["user-agent"]) == (backend == "claude")
    assert world.json("status")["spend"]["today_usd"] == pytest.approx(0.00015)

    claude, told = next_session(world)
    assert PNPM in told and "The lockfile is pnpm's" in told
    assert "wrote 1 rule to CLAUDE.md (`reflectd rule undo`)" in claude.screen


def test_a_rule_corrected_twice_more_yields_exactly_one_seed(world):
    world.install(rules__auto="write")
    rule = world.json("rule", "add", PNPM)["id"]
    for number in range(1, 4):
        claude = Claude(world)
        claude.say(f"pnpm, I said {number}")
        world.api.on("<digest>", findings(found("Use pnpm here.", verdict="same", existing=rule)))
        claude.quit()
        world.jobs_over(number)
        assert len(world.seeds()) == (number >= 2)
    [seed] = world.seeds()
    assert PNPM in seed["title"] and "hook or deny rule" in seed["artifact"]
    assert "pnpm, I said 1" in seed["rationale"] and "pnpm, I said 2" in seed["rationale"]
    assert [one["recurrences"] for one in world.json("rule", "list")] == [3]


def test_the_learnings_skill_empties_the_inbox_only_after_approval(world):
    world.install()
    note = world.project / ".claude/learnings/cache.md"
    note.parent.mkdir(parents=True)
    note.write_text("# The cache ignores currency\n")
    [seed] = world.seeds()
    world.api.on(
        "staging area",
        bash("reflectd seed list --kind learning --json"),
        tool("EnterPlanMode"),
        tool("ExitPlanMode"),
        bash(f"reflectd seed archive {seed['id']} --outcome 'Became a test'"),
        "inbox emptied",
    )
    claude = Claude(world)
    claude.submit("/reflectd:learnings")
    claude.see("Exit plan mode?")
    assert world.seeds("active") and note.exists()
    claude.answer("Exit plan mode?")
    claude.see("inbox emptied")
    assert [(s["freshness"], s["outcome"]) for s in world.seeds()] == [
        ("archived", "Became a test")
    ]
    assert not note.exists()
