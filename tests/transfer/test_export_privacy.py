"""What an export gives away. Every private thing here holds the word HUSH."""

import json

from tests.harness.checks import LINT, NO_NPM, draft
from tests.harness.session import Session

PRIVATE, USERS = "Use the HUSH staging database for tests.", "Answer as HUSH would, always."
QUOTE = "no, HUSH, lint it before you commit"


def exported(world, *options):
    done = world.exec("reflectd", "export", *options)
    return done.stdout, done.stderr


def test_turns_go_only_when_asked_for_and_the_command_says_so(world):
    session = Session(world)
    for text in ("my HUSH diagnosis", "my HUSH salary"):
        session.prompt(text), session.answer()
    world.plant("Totals ignore currency", env=session.env)

    text, told = exported(world, "--json")
    assert "HUSH" not in text and json.loads(text)["projects"][0]["seeds"][0]["turns"] == []
    assert "holds 1 local path." in told and exported(world)[1] == ""
    for form in (["--json"], []):
        text, told = exported(world, "--turns", *form)
        assert "my HUSH salary" in text and "2 conversation turns" in told
    world.run("export", "--shared", "--turns", status=2)


def test_a_part_of_a_prompt_or_of_a_private_rule_is_not_shared(world):
    session = Session(world)
    session.prompt(
        "I am interviewing at HUSH next week. See why the total is rounded twice in src/a/b/c.py"
    )
    world.run("rule", "add", "Use the `HUSH` database for tests, as it is fast.", "--scope=private")
    why = 'So "interviewing at HUSH next week" and Use the HUSH database for tests. In src/a/b/c.py'
    world.plant("The total is rounded twice", rationale=why, env=session.env)
    [seed] = json.loads(exported(world, "--shared", "--json")[0])["projects"][0]["seeds"]
    assert seed["rationale"] == 'So "[private]" and [private]. In src/a/b/c.py'
    assert seed["title"] == "The total is rounded twice"


def store(world, folder, name, **fields):
    [project] = world.data.glob("projects/*")
    (project / folder).mkdir(exist_ok=True)
    (project / folder / f"{name}.json").write_text(json.dumps({"format": 2, "id": name} | fields))


def propose(world, text, *options, said=QUOTE):
    session = Session(world)
    session.prompt(said)
    return world.json("rule", "propose", text, "--said", said, *options, env=session.env)


def fill(world):
    world.run("rule", "accept", propose(world, LINT)["seed"])
    for said in ("once more, HUSH, lint it", "and again, HUSH, lint it"):
        propose(world, LINT, said=said)  # the second plants a seed that asks for a check
    draft(world, {"run": ["git commit"], "needs": ["make lint"]}, LINT)
    draft(world, {"run": ["psql HUSH"]}, PRIVATE, "--scope", "private")
    draft(world, NO_NPM, USERS, "--scope", "user")
    propose(world, "Round each total once, at the end.")
    propose(world, "Deploy from the HUSH laptop only.", "--scope", "private")
    private = next(rule["id"] for rule in world.json("rule", "list") if rule["text"] == PRIVATE)
    propose(world, "Use the other HUSH database for tests.", "--replace", private)
    moved = world.json("rule", "accept", propose(world, "Ask HUSH before each release.")["seed"])
    world.run("rule", "move", moved["id"], "--scope", "private")
    (checks := world.project / ".reflectd/checks").mkdir(parents=True)
    for name, rule in (("of-a-private-rule", moved["id"]), ("of-a-forgotten-rule", "0badf00d")):
        says = f'says = "HUSH, in older words."\nrule = "{rule}"\n'
        (checks / f"{name}.toml").write_text(f'{says}run = ["{name}"]')

    at, transcript = "2021-02-03T00:00:00Z", str(world.home / ".claude/projects/HUSH.jsonl")
    prose = f"Given “{QUOTE}” and {PRIVATE.upper()} See {world.home}/notes, {world.project}/src."
    store(world, "seeds", "b", kind="proposal", title="Squash first.", rationale="Replaces: HUSH")
    store(world, "seeds", "c", kind="proposal", title="HUSH.", origin={"source": "memory"})
    seed = {
        "origin": {"session": "HUSH", "transcript": transcript, "extra": "HUSH"},
        "anchors": [{"path": "src/cart.py", "extra": "HUSH"}, {"path": f"{world.home}/HUSH.md"}],
        "expansions": [{"job": "j", "at": at, "conclusion": "Yes.", "result": prose, "x": "HUSH"}],
    }
    store(world, "seeds", "a", title="An idea", rationale=prose, extra="HUSH", **seed)
    task = {
        "marks": [{"phase": "planning", "at": at, "extra": "HUSH"}],
        "candidates": [{"kind": "redirection", "found": at, "description": "said: HUSH"}],
        "transcripts": {"HUSH": transcript},
        "improvements": [PRIVATE],
        "finished": at,
    }
    store(world, "tasks", "d", title="HUSH, add tax", rebuilt=True, report=transcript, **task)


def test_a_shared_export_holds_nothing_private_and_a_whole_one_says_what_it_holds(world, other):
    fill(world)
    counts = "2 private rules, 1 user rule, 3 personal checks, 2 personal proposals"
    assert f"holds {counts}, 5 quotes, 1 local path.\n" in exported(world, "--json")[1]
    assert f"holds {counts}, 4 quotes.\n" in exported(world)[1]

    for form in ([], ["--all", "--json"]):
        text, _ = exported(world, "--shared", *form)
        assert "hush" not in text.lower() and str(world.home) not in text
        assert "Given “[private]” and [private]. See ~/notes, src." in text
    assert sorted(other.json("import", "-", "--yes", stdin=text)["brought"]) == [
        "check before-git-commit",
        f"rule {LINT}",
        *("seed An idea", "seed Round each total once, at the end.", "seed Squash first."),
        "task A session's work",
    ]
