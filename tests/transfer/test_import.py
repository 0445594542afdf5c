"""No rule of an export is written unless the user says so."""

import json

from reflectd.corrections import accept, storage
from reflectd.sessions.context import Context
from reflectd.store import projects
from tests.harness.terminal import Terminal

PNPM = "Install packages with pnpm, because the lockfile is pnpm's."
CENTS = "Keep prices in whole cents."
STAGING = "Use my staging database for tests."
BRITISH = "Answer in British English, always."


def saved(world, name="shop", **more):
    rules = [
        {"id": "r1", "text": PNPM, "date": "2021-02-03", "category": "Tooling"},
        {"id": "r2", "text": CENTS, "paths": ["src/**"], "category": "Money"},
        {"id": "r3", "text": STAGING, "scope": "private"},
    ]
    check = {"id": "no-npm", "rule": "r1", "says": PNPM, "run": ["npm install"], "on": True}
    part = {"name": name, "rules": rules, "checks": [check], "seeds": [{"title": "An idea"}]}
    user = {"rules": [{"id": "r4", "text": BRITISH, "scope": "user"}]}
    (file := world.base / "export.json").write_text(
        json.dumps({"format": 2, "projects": [part | more], "user": user})
    )
    return file


def rules(world, **options):
    return {rule["text"]: rule for rule in world.json("rule", "list", **options)}


def waiting(world):
    return {seed["title"]: seed for seed in world.seeds("active") if seed["kind"] == "proposal"}


def test_unasked_the_rules_are_proposals_which_a_later_yes_settles(world):
    accepted_there = {"kind": "proposal", "title": STAGING, "archived": "2021-02-03T00:00:00Z"}
    file = saved(world, seeds=[accepted_there])
    said = world.run("import", file)
    assert rules(world) == {} and world.git("status", "--porcelain") == ""
    proposals = waiting(world)
    scopes = {text: seed["scope"] for text, seed in proposals.items()}
    assert scopes == {PNPM: "project", CENTS: "project", STAGING: "private", BRITISH: "user"}
    assert f"{proposals[BRITISH]['id']}  user     {BRITISH}" in said
    assert world.json("import", file)["brought"] == [] and waiting(world) == proposals

    for text in (PNPM, CENTS):
        world.run("rule", "accept", proposals[text]["id"])
    kept = rules(world)
    assert (kept[CENTS]["paths"], kept[CENTS]["category"]) == (["src/**"], "Money")
    [check] = world.json("check", "list")
    assert (check["rule"], check["rule_state"], check["on"]) == (kept[PNPM]["id"], None, False)

    world.run("seed", "archive", proposals[BRITISH]["id"])
    done = world.json("import", file, "--yes")
    assert done["brought"] == [f"rule {STAGING}"] and waiting(world) == {}
    assert done["left"] == [{"what": f"rule {BRITISH}", "why": "you rejected it here"}]


def test_an_undone_import_can_be_repeated_either_way(world):
    file = saved(world)
    for _ in range(2):
        world.run("import", file, "--yes")
        assert len(rules(world)) == 4 and waiting(world) == {}
        world.run("rule", "undo")
        world.run("seed", "purge", "--yes")
        world.run("import", file)
        assert rules(world) == {} and len(waiting(world)) == 4
    assert len(world.json("check", "list")) == 1


def test_at_a_terminal_it_lists_the_rules_with_their_places_and_asks(world):
    file = saved(world)

    def answer(*keys):
        terminal = Terminal(world, "reflectd", "import", file, size=(80, 40))
        asked = terminal.see("[y/p/N]")
        terminal.press(*keys, "Enter")
        return asked, terminal.see("[exit ")

    asked, end = answer()
    assert f"For everyone in this project, in CLAUDE.md:\n  - {PNPM}" in asked
    assert f"ALL your projects, in ~/.claude/rules/reflectd.md:\n  - {BRITISH}" in asked
    assert f"{CENTS} (only for src/**)" in asked and STAGING in asked
    assert "nothing was changed\n[exit 1]" in end
    assert (rules(world), world.seeds(), world.json("check", "list")) == ({}, [], [])
    answer("p")
    assert rules(world) == {} and len(waiting(world)) == 4
    answer("y")
    assert len(rules(world)) == 4 and waiting(world) == {}


def test_a_learning_and_an_open_task_need_a_yes_even_where_no_rule_is_new(world):
    there = {"cwd": world.repository("blog")}
    world.plant("Push straight to main", "--kind", "learning", **there)
    world.plant("An idea", **there)
    world.run("task", "start", "Payroll", "--estimate", "30", **there)
    assert world.json("export", "--shared", **there)["projects"][0]["tasks"] == []
    (file := world.base / "export.json").write_text(world.run("export", "--json", **there))

    done = world.json("import", file)
    left = ["learning Push straight to main", "open task Payroll"]
    assert (done["brought"], [one["what"] for one in done["left"]]) == (["seed An idea"], left)
    terminal = Terminal(world, "reflectd", "import", file)
    assert f"told of:\n  - {left[0]}\n  - {left[1]}" in terminal.see("[y/p/N]")
    terminal.press("y", "Enter")
    terminal.see("Brought 1 seed, 1 task")


def test_another_persons_quotes_join_a_rule_that_is_here_only_with_a_yes(world):
    rule = world.json("rule", "add", PNPM)["id"]
    again = [{"date": "2021-02-03", "session": "s", "evidence": "pnpm, I said"}]
    file = saved(
        world, rules=[{"id": "r1", "text": PNPM, "said": "use pnpm", "recurrences": again}]
    )
    assert f"Left the quotes of rule {rule}" in world.run("import", file)
    assert not rules(world)[PNPM]["said"] and rules(world)[PNPM]["recurrences"] == 0
    world.run("import", file, "--yes")
    assert (rules(world)[PNPM]["said"], rules(world)[PNPM]["recurrences"]) == ("use pnpm", 1)
    assert world.json("import", file)["left"] == []


def test_a_wording_that_differs_is_shown(world):
    file, fractions = saved(world), "Keep prices in whole cents, and never in fractions."
    edited = "Install packages with yarn from now on."
    rule = world.json("rule", "add", PNPM)["id"]
    world.run("rule", "edit", rule, edited)
    world.run("rule", "add", fractions)
    said = world.run("import", file)
    assert f"  here:      {edited}\n  the file:  {PNPM}" in said
    assert f"  here:      {fractions}\n  the file:  {CENTS}" in said
    assert {"id": rule, "here": edited, "file": PNPM} in world.json("import", file)["differing"]
    assert set(rules(world)) == {edited, fractions}


def test_project_rules_go_into_no_folder_that_holds_other_projects(world):
    world.configure(rules__file="CLAUDE.md")
    for folder in (world.base, world.home, world.repository("code/blog").parent):
        done = world.json("import", saved(world), "--yes", cwd=folder)
        assert not (folder / "CLAUDE.md").exists()
        assert done["left"] == [{"what": "project shop", "why": "run this in its folder"}]
        assert list(rules(world, cwd=folder)) == [BRITISH]

        proposal = {"kind": "proposal", "title": "Squash before you merge."}
        world.run("import", saved(world, folder.name, seeds=[proposal]), cwd=folder)
        for seed in world.seeds(cwd=folder):
            world.run("rule", "accept", seed["id"], cwd=folder)
        scopes = [rule["scope"] for rule in rules(world, cwd=folder).values()]
        assert sorted(scopes) == [*["private"] * 4, "user"]
        assert world.json("check", "list", cwd=folder)[0]["scope"] == "private"
        assert not (folder / "CLAUDE.md").exists() and not (folder / ".claude/CLAUDE.md").exists()


def test_a_drafted_check_waits_for_its_proposal_and_follows_a_rewording(world):
    world.run("import", saved(world))
    assert "is gone" not in world.exec("reflectd", "check", "list").stderr
    assert world.json("check", "list")[0]["rule_state"] is None
    proposal = storage.proposals_of(projects.find()).get(waiting(world)[PNPM]["id"])
    rule = accept.accept(Context.here(), proposal, "Never install with npm.").rule
    [check] = world.json("check", "list")
    assert (check["rule"], check["says"], check["rule_state"]) == (rule.id, rule.text, None)


def test_not_even_a_scope_that_is_named_puts_a_file_above_the_home_folder(world):
    world.run("import", saved(world), cwd=world.base)
    [proposal] = world.seeds(cwd=world.base)
    world.run("rule", "accept", proposal["id"], "--scope", "project", cwd=world.base)
    assert not (world.base / "CLAUDE.md").exists()


def test_a_rule_that_needed_force_can_be_accepted_as_it_stands(world):
    world.run("import", saved(world, rules=[{"id": "r1", "text": "Tabs?"}], checks=[]))
    world.run("rule", "accept", waiting(world)["Tabs?"]["id"])
    assert "Tabs?" in rules(world)
