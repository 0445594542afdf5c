import json
import shutil

from markdown_it import MarkdownIt

from tests.harness.checks import BEFORE_COMMIT, LINT, NO_NPM, switch_on
from tests.harness.session import Session

TITLE = 'Don\'t retry parse() on "4xx" & 5xx; #(id) $HOME 界 List<T>'
WHY = "# Not a heading\n```\nand a fence that never closes"
PRIVATE, USERS = "Use my staging database for tests.", "Answer in British English, always."


def fill(world):
    world.install()
    switch_on(world, BEFORE_COMMIT, LINT)
    rule = world.json("rule", "list")[0]["id"]
    world.run("rule", "add", LINT, env=Session(world).env)
    world.run("rule", "edit", rule, LINT.replace("flags", "finds"))
    switch_on(world, NO_NPM, USERS, "--scope", "user")
    world.run("rule", "add", PRIVATE, "--scope", "private")
    world.run("rule", "add", "Keep prices in whole cents.", "--path", "src/**")
    world.plant(TITLE, "--file", "src/cart.py:1-2", rationale=WHY)
    world.run("seed", "archive", world.plant("An old idea"), "--outcome", "Became a test")
    world.run("task", "start", "Add tax", "--estimate", "10")
    world.run("task", "defect", "--type", "80", "--injected", "code", "Rounds twice")


def holdings(world):
    rules = world.json("rule", "list")
    texts = {rule["id"]: rule["text"] for rule in rules}
    return {
        "rules": {(r["text"], r["scope"], r["date"], *r["paths"], r["recurrences"]) for r in rules},
        "checks": {(c["id"], texts[c["rule"]], *c["run"]) for c in world.json("check", "list")},
        "seeds": world.seeds(),
        "task": {key: world.json("task", "show")[key] for key in ("id", "title", "defects")},
    }


def test_another_machine_gets_everything_once_and_its_checks_off(world, other):
    fill(world)
    other.install()
    (file := other.home / "shop.json").write_text(world.run("export", "--json"))
    said = other.run("import", file, "--yes")
    assert said.startswith("Brought 4 rules, 2 checks, 2 seeds, 1 task.\nWrote 1 rule to ")
    assert holdings(other) == holdings(world)
    assert sum(rule["recurrences"] for rule in other.json("rule", "list")) == 1
    assert not any(check["on"] for check in other.json("check", "list"))
    assert "PreToolUse" not in other.settings_file.read_text()
    assert not (other.project / ".reflectd").exists()

    again = other.json("import", "-", stdin=file.read_text().encode("utf-16"))
    assert again == {"brought": [], "left": [], "already": 9, "proposed": [], "differing": []}
    assert holdings(other) == holdings(world) and other.json("status")["problems"] == []

    private = next(rule for rule in other.json("rule", "list") if rule["scope"] == "private")
    other.run("rule", "forget", private["id"])
    assert f"Left rule {PRIVATE}: you removed it here." in other.run("import", file)


def test_markdown_has_it_all_and_users_text_cannot_break_it(world):
    fill(world)
    text = world.run("export")
    tokens = MarkdownIt().parse(text)
    headings = [
        "".join(child.content for child in tokens[n + 1].children)
        for n, token in enumerate(tokens)
        if token.type == "heading_open" and token.level == 0
    ]
    assert headings == [
        *("shop", "Rules", "Checks", "Seeds", TITLE, "Archived seeds", "An old idea"),
        *("Tasks", "Add tax", "In every project", "Rules", "Checks"),
    ]
    for part in (PRIVATE, "make lint", "> # Not a heading", "Became a test", "Rounds twice"):
        assert part in text


def test_of_all_projects_a_clone_takes_its_own(world):
    world.plant("Of the shop")
    world.run("rule", "add", LINT)
    world.git("add", "."), world.git("commit", "-qm", "Keep a rule")
    for name in ("deleted", "excluded"):
        (folder := world.home / name).mkdir()
        world.plant(f"Of the {name} one", cwd=folder)
        world.run("rule", "add", PRIVATE, "--scope", "private", cwd=folder)
    shutil.rmtree(world.home / "deleted")
    world.configure(projects__exclude=["~/excluded"])
    text = world.run("export", "--all", "--json", cwd=world.home / "excluded")
    exported = {p["name"]: (len(p["seeds"]), len(p["rules"])) for p in json.loads(text)["projects"]}
    assert exported == {"shop": (1, 1), "deleted": (1, 1)}

    world.git("clone", "-q", world.project, clone := world.home / "renamed")
    assert world.json("import", "-", stdin=text, cwd=clone) == {
        "brought": ["seed Of the shop"],
        "already": 1,
        "proposed": [],
        "differing": [],
        "left": [{"what": "project deleted", "why": "run this in its folder"}],
    }
    assert world.git("status", "--porcelain", cwd=clone) == ""
    world.run("import", "-", "--all", stdin=text, cwd=clone)
    assert len(world.seeds(cwd=clone)) == 2


def export_of(**part):
    rule = {"id": "1", "text": "Use pnpm, not npm, to install packages."}
    return json.dumps({"format": 2, "projects": [{"rules": [rule], **part}]})


def test_a_bad_file_or_a_full_disk_changes_nothing(world, disk):
    good = {"title": "Good"}
    for content, cause in {
        "# shop\n": "it is Markdown",
        "": "is not what `reflectd export --json` writes",
        '{"seeds": []}': "projects: Field required",
        "[" * 200_000: "nested too deeply",
        '{"format": 99}': "from a newer reflectd",
        export_of(seeds=[good | {"format": 99}]): "from a newer reflectd",
        export_of(seeds=[good | {"id": "../../x"}]): "projects.0.seeds.0.id",
        export_of(seeds=[good, {"title": " "}]): "needs a title",
        export_of(checks=[{"id": "x", "says": "No.", "edit": ["*"], "text": "("}]): "the check 'x'",
    }.items():
        assert cause in world.refusal("import", "-", "--yes", stdin=content)
        assert world.git("status", "--porcelain") == "" and world.seeds() == []
    disk.fill()
    assert "No space left" in world.refusal("import", "-", "--yes", stdin=export_of(seeds=[good]))
    assert world.git("status", "--porcelain") == ""
    disk.mend()
    assert len(world.json("import", "-", stdin=export_of(seeds=[good]))["brought"]) == 2


def test_a_file_brings_no_secret_and_no_path_to_follow(world):
    origin = {"session": "s", "transcript": str(world.project / "src/cart.py"), "offset": 5}
    seed = {"title": "A seed", "origin": origin, "turns": [{"user": "export TOKEN=hunter2go"}]}
    rule = {"id": "1", "text": "Always log in with TOKEN=hunter2go first."}
    check = {"id": "no-login", "says": "No.", "run": ["login TOKEN=hunter2go"]}
    done = world.json("import", "-", stdin=export_of(seeds=[seed], rules=[rule], checks=[check]))
    assert done["brought"] == ["seed A seed"]
    assert ["secret" in left["why"] for left in done["left"]] == [True, True]
    assert "hunter2go" not in world.stored() + str(done) and "cart.py" not in world.stored()


def test_what_cannot_be_read_is_named_and_the_rest_is_exported(world):
    world.plant("Whole")
    broken = next(world.data.glob("projects/*/seeds")) / "abc.json"
    broken.write_text("{")
    (check := world.project / ".reflectd/checks/broken.toml").parent.mkdir(parents=True)
    check.write_text("run = [")
    world.plant("Private", cwd=world.repository("diary"))
    world.configure(projects__exclude=["~/diary"])
    done = world.exec("reflectd", "export", "--all")
    assert f"Left out: {check}" in done.stderr and "Left out: diary is excluded" in done.stderr
    assert "### Whole" in done.stdout and f"Left out: {broken}" in done.stderr


def test_another_projects_rules_never_arrive_unnoticed(world):
    (api := world.home / "api").mkdir()
    world.run("rule", "add", LINT, cwd=api)
    done = world.json("import", "-", stdin=world.run("export", "--all", "--json"))
    assert done["brought"] == [] and done["left"][0]["what"] == "project api"
    said = world.run("import", "-", "--yes", stdin=world.run("export", "--json", cwd=api))
    assert said.startswith("Brought 1 rule from another project, api.")
