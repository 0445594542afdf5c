"""Writing a check down, by command or by hand."""

import json

import pytest

from reflectd.checks import compiled
from reflectd.checks.definition import Definition
from tests.harness.checks import BEFORE_COMMIT, LINT, NO_NPM, PNPM, Checked, draft, flags, switch_on


def by_hand(world, name, text):
    path = world.project / f".reflectd/checks/{name}.toml"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return path


def test_what_the_agent_may_run_unasked_changes_nothing_in_the_project(world):
    (world.project / "CLAUDE.md").write_text(f"# Shop\n\n- {LINT}\n")
    world.git("add", "."), world.git("commit", "-m", "Instruct")
    [rule] = world.json("rule", "list", "--all")
    added = world.json("check", "add", rule["id"], *flags(BEFORE_COMMIT))
    expected = {"id": "before-git-commit", "rule": rule["id"], "on": False, "says": LINT}
    assert added.items() >= (expected | BEFORE_COMMIT).items() and "edit" not in added
    [listed] = world.json("check", "list")
    assert listed == world.json("check", "show", "before") and added.items() >= listed.items()
    assert world.json("check", "test", added["id"])["hits"] == []
    assert world.git("status", "--porcelain", "--ignored") == ""


def test_adding_again_revises_the_draft_and_never_what_is_enforced(world):
    check = switch_on(world, NO_NPM)
    file = world.project / f".reflectd/checks/{check}.toml"
    file.write_text(before := file.read_text() + "# Ada: see the wiki\n")
    rule = world.json("check", "show", check)["rule"]
    revised = world.json("check", "add", rule, *flags(NO_NPM), "--unless", "npm install -g")
    assert (revised["id"], revised["on"], revised["change"]) == (check, True, "changed")
    assert file.read_text() == before and Checked(world).runs("npm install -g x") == "deny"

    world.run("check", "on", check, "--yes")
    assert Checked(world).runs("npm install -g x") == "allow"
    assert "# Ada: see the wiki" in file.read_text() and "npm install -g" in file.read_text()

    other = world.json("check", "add", rule, "--edit", "package-lock.json")["id"]
    assert [c["id"] for c in world.json("check", "list")] == [check, other]
    assert "has no draft" in world.refusal("check", "remove", "--draft", check)
    world.run("check", "remove", "--draft", other)
    assert [c["id"] for c in world.json("check", "list")] == [check]


BAD_KEYS = [
    ({}, "needs run, edit, text, tool or at"),
    ({"needs": ["make lint"]}, "needs goes with run"),
    ({"run": ["a"], "since": ["*.go"]}, "since goes with needs"),
    ({"run": ["a"], "edit": ["b"]}, "make two checks"),
    ({"run": ["a"], "text": "b"}, "make two checks"),
    ({"run": [" "]}, "empty"),
    ({"run": ["make"], "needs": ["make lint"]}, "which run would stop as well"),
    ({"run": ["git push -f"], "unless": ["git push"]}, "nothing would be stopped"),
    ({"edit": ["*.ts"], "unless": ["*.ts"]}, "nothing would be stopped"),
    ({"edit": ["src/gen/", "src/*.ts"], "unless": ["src/"]}, "nothing would be stopped"),
    ({"text": "a", "unless": ["*"]}, "nothing would be stopped"),
    ({"run": ["make lint && git commit"]}, "more than one simple command"),
    ({"run": [r"^npm\s+install"]}, "is a regular expression"),
    ({"run": ["git push.*--force"]}, "is a regular expression"),
    ({"run": ["--force"]}, "does not begin with a program"),
    ({"run": ["CI=1 npm test"]}, "assignment"),
    ({"run": ["echo 'a"]}, "open quote"),
    ({"edit": ["./src"]}, "from the project's root"),
    ({"edit": ["*.{ts,tsx}"]}, "braces"),
    ({"edit": ["!a"]}, "names none"),
    ({"edit": ["src\\generated"]}, "forward slashes"),
    ({"edit": ["[z-a]"]}, "glob"),
    ({"text": "console.log("}, "no valid regular expression"),
    ({"text": "a(?!b)"}, "no lookaround"),
    ({"text": "\bany\b"}, "put it in single quotes"),
    ({"text": "x*"}, "matches the empty string"),
    ({"run": ["a"], "at": "end"}, "two triggers"),
    ({"tool": ["A"], "edit": ["b"]}, "two triggers"),
    ({"at": "end", "edit": ["b"]}, "from since"),
    ({"edit": ["a"], "needs_edit": ["b"]}, "needs_edit goes with run"),
    ({"run": ["a"], "existing": True}, "existing goes with edit"),
    ({"at": "end", "remind": "after"}, "a reminder already"),
    ({"run": ["a"], "needs": ["b"], "remind": "before"}, "needs nothing"),
    ({"at": "end", "needs_edit": ["a/"], "since": ["a/"]}, "pays for itself"),
    ({"at": "end", "needs": ["make test |"]}, "no step on one side"),
    ({"at": "end", "needs": ["make test 2>&1 | tail"]}, "is a pipeline"),
    ({"at": "end", "needs": ["make lint || make test"]}, "take one |"),
    ({"at": "end", "needs": ["`make lint` | tox"]}, "backticks"),
    ({"run": ["npm --help"]}, "never judged"),
    ({"tool": ["Bash"]}, "run judges"),
    ({"tool": ["mcp__tracker"]}, "a server's name"),
    ({"tool": ["mcp__tracker__.*"]}, "regular expression"),
    ({"tool": ["WebFetch(domain:x.org)"]}, "only its name"),
    ({"run": ["a"], "branch": ["main, master"]}, "several names"),
    ({"run": ["a"], "branch": ["origin/main"]}, "short name"),
]


def test_a_bad_pattern_or_a_contradiction_is_refused_with_its_cause_and_an_example(world):
    rule = world.json("rule", "add", PNPM)["id"]
    for keys, cause in BAD_KEYS:
        refusal = world.refusal("check", "add", rule, *flags(keys))
        assert cause in refusal and "Example: --" in refusal, keys
    assert "absolute" in world.refusal("check", "add", rule, "--edit", world.project / "src")
    assert "no rule has the id" in world.refusal("check", "add", "nothing", "--run", "a")
    assert world.json("check", "list") == []

    for number, (keys, _) in enumerate(BAD_KEYS):
        settings = (f"{key} = {json.dumps(value)}\n" for key, value in keys.items())
        by_hand(world, f"bad-{number:02}", 'says = "A rule."\n' + "".join(settings))
    for check, (keys, cause) in zip(world.json("check", "list"), BAD_KEYS, strict=True):
        assert all(part in check["problem"] for part in (check["file"], cause, "Example: ")), keys


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('says = "A."\nrun = ["a"]\nneed = ["b"]\n', "no key 'need' (did you mean needs?)"),
        ('says = "A."\nrun = ["a"\n', "not valid TOML"),
        ('says = "A."\ntext = "log\\("\n', "Example: text = 'console"),
        ('says = "A."\nrun = [1]\n', "a list of strings"),
        ('run = ["a"]\n', "says is missing"),
        ("<<<<<<< HEAD\nrun = ['a']\n=======\n", "line 1"),
        ("a = " + "[" * 5000, "not valid TOML"),
        ("says = 'Prüfen'\nrun = ['a']".encode("cp1252"), "not UTF-8"),
    ],
    ids=range(8),
)
def test_one_broken_file_never_disables_the_others(world, content, cause):
    switch_on(world, NO_NPM)
    path = by_hand(world, "broken", content)
    refusal = world.refusal("check", "on", "broken", "--yes")
    assert str(path) in refusal and cause in refusal
    assert Checked(world).runs("npm install") == "deny"


def test_a_file_means_the_same_however_an_editor_saved_it(world):
    by_hand(world, "mine", '\ufeffSays = "Prüfen."\r\nRun = "npm  install"  # one string\r\n')
    world.run("check", "on", "mine", "--yes")
    session = Checked(world)
    assert session.runs("npm install") == "deny" and "Prüfen." in session.told


def test_a_clone_cannot_make_it_read_or_write_elsewhere_or_drive_the_terminal(world):
    secret = world.home / "secret.toml"
    secret.write_text('says = "hunter2"\nrun = ["a"]\n')
    by_hand(world, "loud", 'says = "A\\u001b[2Jb"\nrun = ["ls\\u001b[8m"]\n')
    (world.project / ".reflectd/checks/link.toml").symlink_to(secret)
    listed = world.run("check", "list") + world.run("check", "show", "loud")
    assert "hunter2" not in listed and "links out of the project" in listed and "\x1b" not in listed

    other = world.repository("other")
    (other / ".reflectd").symlink_to(world.home / ".config", target_is_directory=True)
    check = draft(world, NO_NPM, cwd=other)
    assert "by a link" in world.refusal("check", "on", check, "--yes", cwd=other)


def test_an_exception_for_a_part_is_no_contradiction():
    for edit, unless in (("*.ts", "/*.ts"), ("src/", "src/*.md"), ("gen/", "/gen/"), ("*", "a/")):
        assert compiled.compile_check(Definition(edit=(edit,), unless=(unless,))).files(
            "src/gen/b.ts"
        )


def test_a_reworded_instruction_takes_its_check_over(world):
    def add(sentence, *steps):
        (world.project / "CLAUDE.md").write_text(f"- {sentence}\n")
        [rule] = world.json("rule", "list", "--all")
        return world.json("check", "add", rule["id"], *flags(BEFORE_COMMIT), *steps)["id"]

    world.run("check", "on", check := add(LINT), "--yes")
    assert add("Lint and test before committing.", "--needs=make test") == check
    world.run("check", "on", check, "--yes")
    [shown] = world.json("check", "list")
    assert (shown["says"], shown["rule_state"]) == ("Lint and test before committing.", None)


def test_a_check_is_flagged_when_its_rule_changes_or_goes(world):
    check = switch_on(world, NO_NPM)
    rules = world.project / "CLAUDE.md"
    rules.write_text(rules.read_text().replace("Install packages", "Add packages"))
    assert world.json("check", "show", check)["rule_state"] == "changed"
    assert "now reads: “Add packages" in world.run("check", "list")
    session = Checked(world)
    assert session.runs("npm install") == "deny" and PNPM in session.told

    world.run("check", "on", check, "--yes")
    assert session.runs("npm install x") == "deny" and "Add packages" in session.told
    assert world.json("check", "show", check)["rule_state"] is None

    world.run("rule", "forget", world.json("check", "show", check)["rule"])
    assert world.json("check", "show", check)["rule_state"] == "gone"
    assert session.runs("npm install y") == "deny"
