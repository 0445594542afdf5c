"""What git does to a kept rule comes to the same, whether or not reflectd looked on the way."""

import json
import os
import shlex

import pytest

from reflectd import hosts
from reflectd.config.loading import load_config
from reflectd.rules import health, ledger, note, remember, ruleset, sameness, section
from reflectd.sessions.context import Context
from reflectd.store import projects, records
from reflectd.system import files
from tests.corrections.test_propose import corrected, propose
from tests.harness.replies import PNPM
from tests.harness.session import Session
from tests.harness.world import eventually

REVIEWED = "Use pnpm to install, as the lockfile is pnpm's."
SAID = "no, one commit for each change"
UNLIKE = "Keep one commit for each change."
YARN = PNPM.replace("pnpm", "yarn")
LOOSE = "Install packages through corepack only."
ALIKE = "Publish packages with bun, because it is fast."
WORDINGS = {"unlike": UNLIKE, "loose": LOOSE, "alike": ALIKE}

SENT, TOLD, GONE = ([PNPM], False), ([PNPM], True), ([], False)
ON_A_BRANCH = "switch -qc topic; add; commit -qam Rule"
PUSHED = f"remote; {ON_A_BRANCH}; push -q origin topic; switch -q main; branch -qD topic"
SQUASHED = f"{ON_A_BRANCH}; switch -q main; merge -q --squash topic"
ON_THE_SERVER = "remote; switch -qc topic; add; commit -qam Rule; push -q origin topic; in review"
PULLED = "push -q; in shop; switch -q main; pull -q origin main"
BY_A_REVIEWER = f"{ON_THE_SERVER}; as Reviewer; pull -q --squash origin topic"
MERGED = "remote; add; commit -qam Rule; push -q origin main"
IN_A_WORKTREE = "worktree add -q ../side; in side; add"
# Shows whether the rule is still sent where no file has it.
TO_THE_START = "switch -q --detach start"

HISTORIES = {
    "pushed, and the branch deleted": (PUSHED, SENT),
    "pushed, and merged": (f"{PUSHED}; merge -q origin/topic; {TO_THE_START}", GONE),
    "pushed, and deleted there too": (f"{PUSHED}; push -q origin :topic", TOLD),
    "reset": ("add; reset -q --hard", TOLD),
    "its commit reset": (f"{ON_A_BRANCH}; reset -q --hard HEAD~", TOLD),
    "stashed": ("add; stash -q", TOLD),
    "stashed and popped": ("add; stash -q; stash pop -q", SENT),
    "a rebase waits": ("diverge src/cart.py; add; rebase --autostash main", TOLD),
    "a rebase waits in its file": ("diverge CLAUDE.md; add; rebase --autostash main", TOLD),
    "squashed and reworded": (f"{SQUASHED}; reword; commit -qam Squash", ([REVIEWED], False)),
    "squashed, reworded and removed": (
        f"{SQUASHED}; reword; commit -qam Squash; delete; commit -qam Drop",
        GONE,
    ),
    "reworded on the server, and pulled": (
        f"{ON_THE_SERVER}; pull -q --squash origin topic; reword; commit -qam Squash; push -q;"
        "in shop; switch -q main; pull -q origin main; branch -qD topic",
        ([REVIEWED], False),
    ),
    "reworded on the server, and fetched": (
        f"{ON_THE_SERVER}; pull -q --squash origin topic; reword; commit -qam Squash; push -q;"
        "in shop; fetch -q; switch -q main",
        GONE,
    ),
    "rewritten on its branch": (
        f"{ON_A_BRANCH}; rewrite; commit -qam Review; switch -q main; merge -q topic",
        ([UNLIKE], False),
    ),
    "its author commits an unlike rule of that day": (
        f"{ON_THE_SERVER}; write unlike; commit -qam Other; {PULLED}",
        ([UNLIKE, PNPM], True),
    ),
    "a teammate merges an unlike rule of that day": (
        f"{ON_THE_SERVER}; as Mate; write unlike; commit -qam Other; {PULLED}",
        ([UNLIKE, PNPM], False),
    ),
    "a teammate merges a like rule of that day": (
        f"{ON_THE_SERVER}; as Mate; write alike; commit -qam Other; {PULLED}",
        ([ALIKE, PNPM], True),
    ),
    "stashed, and a like rule pulled": (
        f"remote; add; stash -q; in review; write alike; commit -qam Other; {PULLED}",
        ([ALIKE, PNPM], True),
    ),
    "reworded by a reviewer": (
        f"{BY_A_REVIEWER}; reword; commit -qam Squash; {PULLED}",
        ([REVIEWED], False),
    ),
    "loosely reworded, and its branch gone": (
        f"{BY_A_REVIEWER}; write loose; commit -qam Squash; push -q origin :topic; {PULLED};"
        "branch -qD topic; fetch -qp",
        ([LOOSE], False),
    ),
    "rewritten by a forge, which keeps the author": (
        f"{BY_A_REVIEWER}; rewrite; commit -qam Squash --author 'Test <Test@example.invalid>';"
        f"{PULLED}",
        ([UNLIKE], False),
    ),
    "rewritten, and its author named": (
        f"{BY_A_REVIEWER}; rewrite; commit -qam 'Co-authored-by: Test <Test@example.invalid>';"
        f"{PULLED}",
        ([UNLIKE], False),
    ),
    "rewritten, and merged with its branch's work": (
        f"{ON_A_BRANCH}; work; switch -q main; as Reviewer; merge -q --squash topic; rewrite;"
        "commit -qam Squash",
        ([UNLIKE], False),
    ),
    "rewritten on its branch, which is left": (
        f"{ON_A_BRANCH}; branch old; rewrite; commit -qam Review; switch -q old; switch -q main",
        ([UNLIKE], False),
    ),
    "rewritten on someone's branch, and fetched": (
        f"{ON_THE_SERVER}; pull -q origin topic; rewrite; commit -qam Other;"
        "push -q origin HEAD:topic; in shop; fetch -q; switch -q main",
        SENT,
    ),
    "moved from main to a branch": (
        "remote; add; commit -qam Rule; branch topic; reset -q --hard origin/main",
        SENT,
    ),
    "reset off main": ("remote; add; commit -qam Rule; reset -q --hard origin/main", TOLD),
    "reset off main, with no remote": ("add; commit -qam Rule; reset -q --hard HEAD~", TOLD),
    "pushed to main, which is reset": (f"{MERGED}; reset -q --hard HEAD~", GONE),
    "stashed by name": ("add; stash -q -- CLAUDE.md", TOLD),
    "restored, and later put back": (
        "switch -qc topic; add; delete; work; restore-by-hand; commit -qam Rule; switch -q main",
        SENT,
    ),
    "edited, and its old wording visited": (
        f"{ON_A_BRANCH}; branch old; edit; commit -qam Edit; switch -q old; switch -q main",
        ([YARN], False),
    ),
    "edited, and reset": (f"{ON_A_BRANCH}; edit; reset -q --hard; switch -q main", ([YARN], True)),
    "edited from another branch": (f"{ON_A_BRANCH}; switch -q main; edit", ([YARN], False)),
    "edited from another worktree": (f"{IN_A_WORKTREE}; in shop; edit; in side; delete", GONE),
    "merged, edited and reset": (f"{MERGED}; edit; reset -q --hard", ([PNPM, YARN], True)),
    "merged, edited and restored": (f"{MERGED}; edit; restore CLAUDE.md", SENT),
    "rewritten, and then committed": ("add; rewrite; commit -qam Rule", ([UNLIKE], False)),
    "rewritten, committed and left": (
        "switch -qc topic; add; rewrite; commit -qam Rule; switch -q main",
        ([UNLIKE], False),
    ),
    "deleted between commits": ("add; work; delete; work", GONE),
    "amended away": (f"{ON_A_BRANCH}; delete; commit -qa --amend --allow-empty -m None", GONE),
    "deleted from an untracked file": (
        "rm -q --cached CLAUDE.md; commit -qm Untrack; add; switch -qc topic; delete",
        GONE,
    ),
    "deleted after its stash was applied": ("add; stash -q; stash apply -q; delete", GONE),
    "applied, and stashed again by name": (
        "add; stash -q; stash apply -q; stash -qm Again -- CLAUDE.md",
        TOLD,
    ),
    "deleted": ("add; delete", GONE),
    "deleted, and an old stash has it": ("add; keep-in-a-stash; delete", GONE),
    "deleted, and an old branch has it": (f"{ON_A_BRANCH}; branch old; delete", GONE),
    "deleted, and the old branch visited": (
        f"{ON_A_BRANCH}; branch old; delete; commit -qam Drop; switch -q old; switch -q main",
        GONE,
    ),
    "deleted and typed again": ("switch -qc topic; add; delete; restore-by-hand; stash -q", TOLD),
    "reverted": (f"{ON_A_BRANCH}; revert --no-edit HEAD; switch -q main", GONE),
    "checked out": ("add; checkout -q -- CLAUDE.md", GONE),
    "restored": ("add; restore CLAUDE.md", GONE),
    "its file renamed": (
        f"{ON_A_BRANCH}; mv CLAUDE.md AGENTS.md; commit -qm Rename; switch -q main",
        SENT,
    ),
    "uncommitted on main": ("add; worktree add -q ../side; in side", SENT),
    "committed on main": (f"add; commit -qam Rule; {TO_THE_START}", GONE),
    "committed on master": (f"branch -m master; add; commit -qam Rule; {TO_THE_START}", GONE),
    "with no default branch": (f"branch -m trunk; add; commit -qam Rule; {TO_THE_START}", SENT),
    "on the branch that origin/HEAD names": (
        "remote; switch -qc trunk; push -q origin trunk; remote set-head origin trunk;"
        "add; commit -qam Rule; switch -q main",
        GONE,
    ),
    "on main, which origin/HEAD does not name": (
        "remote; branch trunk; push -q origin trunk; remote set-head origin trunk;"
        "add; commit -qam Rule; switch -q trunk",
        SENT,
    ),
    "deleted in its worktree": (f"{IN_A_WORKTREE}; commit -qam Rule; delete; in shop", GONE),
    "its worktree removed": (f"{IN_A_WORKTREE}; in shop; worktree remove --force ../side", TOLD),
    "its worktree removed, with a commit": (
        f"{IN_A_WORKTREE}; commit -qam Rule; in shop; worktree remove ../side",
        SENT,
    ),
    "reset, with no reflog": ("no-reflog; add; reset -q --hard", TOLD),
    "deleted, with no reflog": ("no-reflog; add; delete", TOLD),
    "committed and deleted, with no reflog": (f"no-reflog; {ON_A_BRANCH}; delete", GONE),
    "in a shallow clone": (f"remote; in review; {ON_A_BRANCH}; switch -q main", SENT),
    "merged in a shallow clone": (
        f"remote; in review; {ON_A_BRANCH}; switch -q main; merge -q topic; switch -qd HEAD~",
        GONE,
    ),
}


class Story:
    """Plays steps that are git's commands, or the names of the methods below."""

    def __init__(self, world, monkeypatch, looks=False):
        self.world = world
        self.monkeypatch = monkeypatch
        self.looks = looks
        self.folder = world.project
        self.name = "Test"
        self.file.write_text("# Shop\n")
        self.play("branch -M main; add .; commit -qm Instructions; tag start")

    @property
    def file(self):
        return self.folder / "CLAUDE.md"

    def play(self, steps):
        for step in steps.split(";"):
            name, *words = shlex.split(step)
            if name == "in":
                self.folder = self.world.home / words[0]
                self.monkeypatch.chdir(self.folder)
            elif name == "as":
                self.name = words[0]
            elif name in ("diverge", "write"):
                getattr(self, name)(*words)
            elif not words:
                getattr(self, name.replace("-", "_"))()
            else:
                self.git(name, *words)
            if self.looks:
                self.rules()

    def git(self, *words):
        status = 1 if words[0] == "rebase" else 0
        identity = ("-c", f"user.name={self.name}", "-c", f"user.email={self.name}@example.invalid")
        self.world.exec("git", *identity, *words, cwd=self.folder, status=status)

    def rules(self):
        return ruleset.read(projects.find(), load_config()).rules

    def note(self):
        return note.write(
            projects.find(), load_config(), hosts.DEFAULT, self.folder, os.environ
        ).text

    def as_format_2(self):
        """It knew any line of the file, whether or not that was a rule reworded."""
        history = {}
        for rule in [self.added, *section.items(self.file.read_text())]:
            fields = {"text": rule.text, "date": rule.date, "category": rule.category}
            place = {"file": "CLAUDE.md", "worktrees": ["main"], "accepted": rule.text == PNPM}
            history[sameness.identity(rule.text)] = fields | place
        history[self.rule]["added"] = self.began.isoformat()
        stored = {"format": 2, "history": history}
        ledger.path_of(projects.find()).write_text(json.dumps(stored))

    def bury(self):
        for number in range(2):
            self.file.write_text(f"# Shop {number}\n")
            self.git("commit", "-qam", "Retitle")

    def outcome(self):
        """What is sent, and whether the user is told how to forget the rule."""
        sent = [rule.text for rule in self.rules()]
        problems = health.problems(projects.find(), load_config())
        return sent, any(f"reflectd rule forget {self.rule}" in line for line in problems)

    def add(self):
        self.began = records.now()
        self.added = remember.add_plain(Context.here(), PNPM)
        self.rule = self.added.id

    def edit(self):
        remember.edit(Context.here(), self.rule, YARN)

    def write(self, wording):
        """Leaves one rule in the file, with the date and the category of ours."""
        line = f"- **{self.added.date}**: {WORDINGS[wording]}"
        self.file.write_text(f"# Shop\n\n## Skill Memories\n\n### {self.added.category}\n{line}\n")

    def work(self):
        with (self.folder / "src/cart.py").open("a") as code:
            code.write("# More\n")
        self.git("commit", "-qm", "Work", "src")

    def reword(self):
        self.file.write_text(self.file.read_text().replace(PNPM, REVIEWED))

    def rewrite(self):
        self.file.write_text(self.file.read_text().replace(PNPM, UNLIKE))

    def delete(self):
        self.deleted = self.file.read_text()
        self.file.write_text("# Shop\n")

    def restore_by_hand(self):
        self.file.write_text(self.deleted)

    def keep_in_a_stash(self):
        self.git("stash", "store", self.world.git("stash", "create").strip())

    def remote(self):
        self.git("clone", "-q", "--bare", ".", "../server")
        self.git("remote", "add", "origin", "../server")
        self.git("fetch", "-q")
        self.git("clone", "-q", "--depth=1", (self.world.home / "server").as_uri(), "../review")

    def no_reflog(self):
        self.git("config", "core.logAllRefUpdates", "false")
        (self.folder / ".git/logs/HEAD").unlink()

    def diverge(self, name):
        for step in ("switch -qc topic", "switch -q main"):
            self.play(step)
            (self.folder / name).write_text(f"# {step}\n")
            self.play("commit -qam Change")
        self.play("switch -q topic")


@pytest.fixture
def story(world, monkeypatch):
    return Story(world, monkeypatch)


@pytest.mark.parametrize("looks", [True, False], ids=["watched", "unwatched"])
@pytest.mark.parametrize("history", HISTORIES)
def test_a_history_has_one_outcome(world, monkeypatch, history, looks):
    steps, outcome = HISTORIES[history]
    story = Story(world, monkeypatch, looks)
    story.play(steps)
    assert story.outcome() == outcome
    assert story.outcome() == outcome


@pytest.mark.parametrize(("looks", "outcome"), [(True, GONE), (False, TOLD)])
def test_a_deletion_that_may_have_been_gits_is_sent_and_told(world, monkeypatch, looks, outcome):
    story = Story(world, monkeypatch, looks)
    story.play("add; delete; switch -qc topic")
    assert story.outcome() == outcome


@pytest.mark.parametrize("is_a_repository", [True, False])
def test_before_any_commit_the_file_is_the_truth(world, story, is_a_repository):
    (world.home / "new").mkdir()
    story.play("in new; init -q" if is_a_repository else "in new")
    story.play("add; delete")
    assert story.outcome() == GONE


def test_a_reworded_merge_keeps_the_id(story):
    story.play(f"{SQUASHED}; reword; commit -qam Squash")
    assert [rule.id for rule in story.rules()] == [story.rule]


def test_a_like_rule_of_that_day_does_not_pass_for_one_that_was_never_committed(story):
    story.play("remote; add; in review")
    story.file.write_text((story.world.project / "CLAUDE.md").read_text())
    story.play("reword; commit -qam Other; push -q; in shop; fetch -q")
    assert story.outcome() == SENT
    story.play("stash -q")
    assert story.outcome() == TOLD


def test_a_taken_rule_can_be_forgotten_moved_and_undone(world, story):
    story.play("add; reset -q --hard")
    for command, outcome in (
        (["forget", story.rule], GONE),
        (["move", story.rule, "--scope", "project"], SENT),
        (["move", story.rule, "--scope", "private"], SENT),
    ):
        world.run("rule", *command)
        assert story.outcome() == outcome
        world.run("rule", "undo")
        assert story.outcome() == TOLD
    world.run("rule", "undo")
    assert story.outcome() == GONE


def test_a_session_is_told_once_what_status_doctor_and_report_say(world, story):
    world.install()
    story.play("add; reset -q --hard")
    session = Session(world)
    assert PNPM in session.start()["model"]
    eventually(lambda: '"taken"' in world.stored())
    told = session.turn()["user"].removeprefix("reflectd: ")
    assert f"reflectd rule forget {story.rule}" in told
    assert "forget" not in str([session.turn(), Session(world).start()])
    for command in ("status", "doctor", "report"):
        assert told in " ".join(world.run(command, status=None).split())


def test_each_taking_is_told(world, story):
    world.install()
    story.play("add")
    for _ in range(2):
        story.play("stash -q; rules")
        assert "git took" in Session(world).start()["user"]
        story.play("stash pop -q; rules")


def test_one_rewritten_line_does_not_pass_for_two_rules(story):
    story.play(f"{ON_A_BRANCH}; switch -qc other main")
    remember.add_plain(Context.here(), "Name each test for a behaviour.")
    story.play("commit -qam Other; switch -q main; write unlike; as Forge")
    story.play("commit -qam Squash --author 'Test <Test@example.invalid>'")
    assert len(story.rules()) == 3


def test_a_doubt_is_told_in_words_that_are_true(world, story):
    story.play(HISTORIES["a teammate merges a like rule of that day"][0])
    problem = " ".join(health.problems(projects.find(), load_config()))
    assert ALIKE in problem and "git took" not in problem


def test_the_note_says_which_wording_an_edit_replaces(world, story):
    story.play(f"{MERGED}; switch -qc topic; edit; commit -qam Edit; switch -q main")
    assert YARN in story.note() and PNPM in story.note()
    story.play("merge -q topic")
    assert story.note() == "" and [rule.id for rule in story.rules()] == [story.rule]


def test_the_first_note_after_a_commit_and_a_deletion_lacks_the_rule(story):
    story.play(f"{ON_A_BRANCH}; delete")
    assert story.note() == ""


@pytest.mark.parametrize("event", ["Stop", "SessionEnd"])
def test_what_git_did_in_a_session_is_settled_for_the_next(world, story, event):
    world.install()
    story.play(ON_A_BRANCH)
    session = Session(world)
    session.start()
    eventually(lambda: not ruleset.is_unsettled(projects.find()))
    story.play("revert --no-edit HEAD")
    session.hook(event)
    eventually(lambda: not ruleset.is_unsettled(projects.find()))
    assert story.note() == ""


@pytest.mark.parametrize(
    ("steps", "outcome"),
    [
        ("add; work; delete", GONE),
        ("add; reset -q --hard", TOLD),
        (f"{SQUASHED}; reword; commit -qam Squash", ([REVIEWED], False)),
        (f"{MERGED}; switch -qc topic; switch -q main; delete; commit -qam Drop; bury", GONE),
    ],
)
def test_an_upgrade_raises_no_false_alarm(story, monkeypatch, steps, outcome):
    monkeypatch.setattr("reflectd.system.git.MOST_COMMITS", 2)
    story.play(steps)
    story.as_format_2()
    assert story.outcome() == outcome


def test_the_daemon_settles_an_upgraded_ledger_before_any_session(world, story):
    story.play(f"{MERGED}; {TO_THE_START}")
    story.as_format_2()
    world.install()
    eventually(lambda: story.note() == "")


def test_a_start_tells_what_a_command_has_found_out(world, story):
    world.install()
    story.play("add; stash -q")
    assert "git took it away" in world.run("rule", "list")
    session = Session(world)
    assert f"reflectd rule forget {story.rule}" in session.start()["user"]
    assert "forget" not in str(session.turn())


def test_a_teammates_rule_that_the_user_repeats_holds_on_other_branches(world, story):
    story.play("switch -qc theirs")
    story.file.write_text(f"## Skill Memories\n- **2020-01-01**: {PNPM}\n")
    world.git("add", ".")
    identity = ("-c", "user.name=Other", "-c", "user.email=other@example.invalid")
    long_ago = {"GIT_COMMITTER_DATE": "2020-01-01T00:00:00Z"}
    world.exec("git", *identity, "commit", "-qm", "Rule", env=long_ago)
    story.play("add; switch -q main")
    assert story.outcome() == SENT


def test_the_first_note_after_a_reworded_merge_lacks_the_old_wording(world, story):
    world.install()
    story.play(f"{SQUASHED}; reword; commit -qam Squash")
    assert PNPM not in Session(world).start()["model"]


def test_a_git_that_never_returns_settles_nothing_and_holds_no_lock(world, story, monkeypatch):
    story.play(f"{ON_A_BRANCH}; rewrite; commit -qam Review; switch -qc next")
    stored = ledger.load(projects.find())
    real = (world.bin / "git").resolve()
    lock = ledger.users_path().with_suffix(".lock")
    world.script("git", f"flock -n {lock} true || touch {world.base}/held; exec sleep 60")
    with monkeypatch.context() as patch:
        patch.setattr("reflectd.system.git._SECONDS", 0.2)
        assert PNPM in [rule.text for rule in story.rules()]
        with remember.editing(Context.here()):
            assert files.is_locked(lock)
    assert ledger.load(projects.find()) == stored
    assert not (world.base / "held").exists()
    world.script("git", f'exec {real} "$@"')
    assert [(rule.id, rule.text) for rule in story.rules()] == [(story.rule, UNLIKE)]


def test_a_proposal_is_shown_and_kept_though_git_never_returns(world, codex, story):
    codex.install()
    world.install()
    story.play(f"{ON_A_BRANCH}; switch -q main")
    session = corrected(world, SAID)
    propose(session, UNLIKE, said=SAID)
    world.run("daemon", "stop")
    world.script("git", "exec sleep 60")
    assert UNLIKE in session.hook("Stop")["user"]
    session.hook("UserPromptExpansion", command_name="reflectd:keep", command_args="")
    assert UNLIKE in "".join(page.read_text() for page in world.project.glob("*.md"))
