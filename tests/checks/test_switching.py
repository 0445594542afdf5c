"""What is enforced is what this user approved, and the hook is there only for that."""

import json
import shutil

import pytest

from reflectd.checks import catalog, health, switching, transfer
from reflectd.sessions.context import Context
from reflectd.store import projects
from reflectd.system.errors import ReflectdError
from tests.harness.checks import BEFORE_COMMIT, LINT, NO_NPM, Checked, draft, settings_of, switch_on
from tests.harness.session import Session


def problems(world):
    return "\n".join(health.problems(projects.find(world.project)))


def commit(world):
    world.git("add", "."), world.git("commit", "-m", "Work")


def test_on_shows_the_backtest_and_asks(world):
    check = draft(world, NO_NPM)
    Session(world).call("Bash", command="npm install left-pad")
    commit(world)
    declined = world.exec("reflectd", "check", "on", check, stdin="n\n", status=1)
    assert "would have stopped 1 call" in declined.stdout and "left-pad" in declined.stdout
    assert world.git("status", "--porcelain", "--ignored") == ""

    world.run("check", "on", check, stdin="y\n")
    assert world.git("status", "--porcelain", "-uall") == f"?? .reflectd/checks/{check}.toml\n"
    assert Checked(world).runs("npm install") == "deny"


@pytest.mark.parametrize(
    "before",
    [
        None,
        "",
        "{ }",
        '\ufeff{\r\n\t"permissions": {"allow": ["Bash(ls)"]}\r\n}',
        '{"hooks": {"PreToolUse": [\n]}}\n',
        '{"hooks":null}',
        '{"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "mine"}]}]}}',
    ],
    ids=["none", "blank", "empty", "windows", "empty list", "null", "their hook"],
)
def test_the_hook_comes_with_the_first_check_and_leaves_with_the_last(world, before):
    path, exclude = settings_of(world.project), world.project / ".git/info/exclude"
    if before is not None:
        path.parent.mkdir()
        path.write_bytes(before.encode())
    excluded = exclude.read_bytes()
    first, second = switch_on(world, NO_NPM), switch_on(world, BEFORE_COMMIT, LINT)
    assert path.read_text().count("hook-claude") == 1
    assert ".claude" not in world.git("status", "--porcelain")
    world.run("check", "off", first)
    assert Checked(world).runs("npm install") == "allow"
    world.run("check", "remove", second)
    assert not path.parent.exists() if before is None else path.read_bytes() == before.encode()
    assert exclude.read_bytes() == excluded
    assert [(c["id"], c["on"]) for c in world.json("check", "list")] == [(first, False)]


def test_what_the_client_has_saved_since_stays_and_stays_out_of_git(world):
    check, path = switch_on(world, NO_NPM), settings_of(world.project)
    allowed = {"permissions": {"allow": ["Bash(ls)"]}}
    path.write_text(json.dumps(json.loads(path.read_text()) | allowed, indent=2))
    world.run("check", "off", check)
    assert path.read_text() == json.dumps(allowed, indent=2)
    assert ".claude" not in world.git("status", "--porcelain")


@pytest.mark.parametrize(
    ("content", "cause"),
    [('{"a": 1,}', "line 1"), ('{"hooks": []}', "wrong type"), ("{}", "git rm --cached")],
)
def test_a_settings_file_that_cannot_take_the_hook_is_a_refusal_that_changes_nothing(
    world, content, cause
):
    check, path = draft(world, NO_NPM), settings_of(world.project)
    path.parent.mkdir()
    path.write_text(content)
    if content == "{}":
        commit(world)
    status = world.git("status", "--porcelain", "--ignored", "-uall")
    assert cause in world.refusal("check", "on", check, "--yes")
    assert world.git("status", "--porcelain", "--ignored", "-uall") == status
    assert path.read_text() == content and not world.json("check", "show", check)["on"]


def test_a_pull_has_no_effect_until_it_is_approved_and_the_next_session_says_so_once(world):
    world.install()
    check = switch_on(world, NO_NPM)
    file, session = world.project / f".reflectd/checks/{check}.toml", Checked(world)

    def news():
        first, second = (Session(world).start().get("user", "") for _ in range(2))
        assert "check" not in second
        return first

    file.write_text(file.read_text() + "# only a comment\n")
    assert news() == "" == problems(world)

    file.with_name("no-ls.toml").write_text('says = "Never list."\nrun = ["ls"]\n')
    assert "off until you run `reflectd check on no-ls`" in news()
    assert session.runs("ls") == "allow"

    file.write_text(file.read_text().replace("npm install", "yarn"))
    assert f"old one holds until `reflectd check on {check}`" in news()
    assert (session.runs("npm install"), session.runs("yarn")) == ("deny", "allow")
    assert '["npm install"]' in world.run("check", "on", check, "--yes")
    assert (session.runs("npm install"), session.runs("yarn")) == ("allow", "deny")

    file.unlink()
    assert f"holds until `reflectd check remove {check}`" in news()
    assert session.runs("yarn add") == "deny" and "still enforced" in problems(world)
    world.run("check", "remove", check)
    assert not settings_of(world.project).exists() and news() == ""


def test_a_file_that_changes_after_it_was_shown_is_not_what_gets_approved(world):
    check = switch_on(world, NO_NPM)
    context = Context.here()
    shown = catalog.get(context.project, check)
    shown.file.write_text(shown.text.replace("npm install", "ls"))
    switching.switch_on(context, shown)
    assert Checked(world).runs("ls") == "allow"


def test_a_clone_brings_its_checks_off(world):
    check = switch_on(world, NO_NPM)
    commit(world)
    world.git("clone", world.project, clone := world.home / "clone")
    assert [(c["id"], c["on"]) for c in world.json("check", "list", cwd=clone)] == [(check, False)]
    assert Checked(world, clone).runs("npm install") == "allow"
    assert not settings_of(clone).exists()


def test_a_check_switched_on_in_a_worktree_holds_in_all_and_outlives_it(world):
    world.git("worktree", "add", "-q", tree := world.project / ".claude/worktrees/fix")
    check = switch_on(world, {"edit": ["src/generated/"]}, cwd=tree)
    assert not settings_of(tree).exists() and problems(world) == ""
    for folder in (world.project, tree):
        assert Checked(world, folder).edits("src/generated/a.py") == "deny"
    assert Checked(world).edits(tree / "src/generated/a.py") == "deny"
    world.git("worktree", "remove", "--force", tree)
    assert Checked(world).edits("src/generated/a.py") == "deny"
    world.run("check", "on", check, "--yes")
    assert (world.project / f".reflectd/checks/{check}.toml").exists()


def test_each_worktree_of_a_bare_repository_gets_a_hook_of_its_own(world):
    world.git("clone", "--bare", world.project, bare := world.home / "bare.git")
    trees = [world.home / name for name in ("one", "two")]
    for tree in trees:
        world.git("worktree", "add", tree, cwd=bare)
    check = switch_on(world, NO_NPM, cwd=trees[0])
    assert all(settings_of(tree).exists() for tree in trees)
    assert world.git("status", "--porcelain", cwd=trees[1]) == ""
    world.run("check", "off", check, cwd=trees[1])
    assert not any((tree / ".claude").exists() for tree in trees)


def test_private_and_user_checks_stay_out_of_the_repository(world):
    world.install()
    settings, other = world.settings_file.read_bytes(), world.repository("other")
    private = switch_on(world, BEFORE_COMMIT, LINT, "--scope", "private")
    assert world.settings_file.read_bytes() == settings
    users = switch_on(world, NO_NPM, "Never install with npm, because it is slow.", "--scope=user")
    assert world.git("status", "--porcelain") == ""
    assert "hook-claude" in world.settings_file.read_text() and not settings_of(other).exists()
    assert [c["id"] for c in world.json("check", "list", cwd=other)] == [users]
    assert Checked(world, other).runs("npm install") == "deny"
    world.run("check", "off", users, cwd=other)
    assert world.settings_file.read_bytes() == settings

    [page] = world.data.glob("projects/*/private-rules/reflectd.md")
    line = page.read_text().splitlines()[-1]
    page.unlink()
    with (world.home / ".claude/rules/reflectd.md").open("a") as users_page:
        users_page.write(f"{line}\n")
    assert "is now user" in problems(world)
    world.run("check", "on", private, "--yes")
    assert [(c["scope"], c["on"]) for c in world.json("check", "list")] == [
        ("user", True),
        ("user", False),
    ]
    assert not settings_of(world.project).exists() and problems(world) == ""


def test_uninstall_takes_every_hook_out_and_install_puts_it_back(world):
    world.install()
    switch_on(world, NO_NPM)
    switch_on(world, BEFORE_COMMIT, LINT, "--scope", "user")
    moved = world.project.rename(world.home / "moved")
    world.run("check", "list", cwd=moved)
    world.project = moved
    copy = shutil.copytree(moved, world.home / "copy")
    world.run("check", "list", cwd=copy)
    world.run("uninstall", "--yes")
    assert json.loads(settings_of(copy).read_text()) == {}
    assert not settings_of(moved).exists() and not world.settings_file.exists()
    world.install()
    assert settings_of(moved).exists() and "hook-claude" in world.settings_file.read_text()


def test_a_check_that_is_not_running_is_a_problem(world):
    check, path = switch_on(world, NO_NPM), settings_of(world.project)
    broken = switch_on(world, BEFORE_COMMIT, LINT)
    next(world.data.glob(f"projects/*/checks/on/{broken}.json")).write_text("{")
    assert f"{broken}.json does not parse" in problems(world)
    assert Checked(world).runs("npm install") == "deny"
    world.run("check", "on", broken, "--yes")

    world.install()
    path.unlink()
    assert "their hook is gone from .claude/settings.local.json" in problems(world)
    world.run("check", "on", check, "--yes")
    assert problems(world) == ""
    (world.project / ".claude/settings.json").write_text('{"disableAllHooks": true}')
    assert "disableAllHooks" in problems(world)
    world.configure(enabled=False)
    assert "switches reflectd off" in problems(world)
    assert Checked(world).runs("npm install") == "allow"


def test_switching_on_with_a_full_disk_changes_nothing(world, disk):
    check = draft(world, NO_NPM)
    commit(world)
    disk.fill()
    assert "No space left" in world.refusal("check", "on", check, "--yes")
    assert world.git("status", "--porcelain", "--ignored") == ""
    disk.mend()
    assert not world.json("check", "show", check)["on"]


def test_the_seed_of_a_rule_that_recurs_leads_to_a_check_and_is_settled_by_it(world):
    rule = world.json("rule", "add", LINT)["id"]
    for session in (Session(world), Session(world)):
        world.run("rule", "add", "lint first, I said", "--same-as", rule, env=session.env)
    [seed] = world.seeds("active")
    assert f"/reflectd:enforce {rule}" in seed["rationale"]
    check = world.json("check", "add", rule, "--run", "git commit", "--needs", "make lint")["id"]
    world.run("check", "on", check, "--yes")
    assert [s["outcome"] for s in world.seeds("archived")] == [f"Became the check {check}"]


def test_exported_checks_arrive_off_and_once(world):
    switch_on(world, BEFORE_COMMIT, LINT)
    draft(world, {"edit": ["*.ts"], "text": r"console\.log\("})
    items = json.loads(json.dumps(transfer.exported(projects.find(world.project))))
    other = projects.find(world.repository("other"))
    with pytest.raises(ReflectdError, match="no valid regular expression"):
        transfer.imported(other, [*items, {"says": "A.", "text": "("}])
    assert (transfer.imported(other, items), transfer.imported(other, items)) == (2, 0)
    assert transfer.exported(other) == [item | {"on": False} for item in items]
    assert world.git("status", "--porcelain", "--ignored", cwd=other.root) == ""
