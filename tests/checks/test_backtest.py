"""Trying a check on past sessions."""

import shutil
import tracemalloc
from datetime import UTC, datetime

from reflectd.checks import backtest
from reflectd.checks.book import Book
from reflectd.checks.definition import Definition
from tests.harness.checks import BEFORE_COMMIT, LINT, NO_NPM, Checked, draft, long_history
from tests.harness.session import Session
from tests.harness.terminal import Terminal

MARCH = datetime(2026, 3, 1, 9, tzinfo=UTC)


def edit(session, path, **options):
    session.call("Edit", file_path=str(path), old_string="a", new_string="b", after=60, **options)


def test_it_counts_the_stops_and_shows_the_latest_with_their_dates(world):
    check, session = draft(world, BEFORE_COMMIT, LINT), Session(world, start=MARCH)
    subagent = Session(world, start=MARCH)
    subagent.path = session.path.with_suffix("") / "subagents/agent-a1.jsonl"
    subagent.path.parent.mkdir(parents=True)
    session.call("Bash", command="git commit -m first", after=30)
    edit(subagent, world.project / "a.py")
    message = "\"$(cat <<'EOF'\nRound\n\nonce\nEOF\n)\""
    session.call("Bash", command=f"git add . && git commit -m {message}", after=60)
    session.call("Bash", command="make lint")
    subagent.call("Bash", command="git commit -m third", after=60)
    edit(session, world.project / "a.py", failed=True)
    session.call("Bash", command="git commit -m fourth", after=60)
    edit(session, world.project / "a.py")
    session.call("Bash", command="git commit -m 'TOKEN=abc123secret456 \x1b[2J'", after=86400)
    shutil.copy(session.path, fork := session.path.with_stem("fork"))
    shutil.copytree(session.path.with_suffix(""), fork.with_suffix(""))
    Session(world, world.repository("other")).call("Bash", command="git commit")

    result = world.json("check", "test", check)
    assert (result["calls"], result["covered"], result["stopped"]) == (9, 5, 2)
    latest, earlier = result["hits"]
    assert (earlier["summary"], earlier["at"]) == (
        'git commit -m "Round once"',
        "2026-03-01T09:01:30+00:00",
    )
    assert earlier["call_id"] in session.path.read_text() and "secret" not in latest["summary"]
    screen = Terminal(world, "reflectd", "check", "test", check, size=(80, 24)).see("[exit 0]")
    assert "It would have stopped 2 of 5 `git commit` calls, in 1 of 2 sessions." in screen
    assert (
        '2026-03-01 09:01  git commit -m "Round once"\n' in screen and "without make lint" in screen
    )
    assert world.api.requests == []


def test_a_session_may_have_more_subagents_than_a_process_has_files(world):
    check, session = draft(world, NO_NPM), Session(world, start=MARCH)
    session.prompt()
    main, folder = session.path, session.path.with_suffix("") / "subagents"
    folder.mkdir(parents=True)
    for number in range(100):
        session.path = folder / f"agent-{number}.jsonl"
        session.call("Bash", command="npm install", after=1)
    limited = world.exec("sh", "-c", f"ulimit -n 50; reflectd check test {check} {main}")
    assert "It would have stopped 100 calls" in limited.stdout


def test_no_hits_says_what_it_means(world):
    check = draft(world, BEFORE_COMMIT, LINT)
    assert "It is untested" in world.run("check", "test", check)
    (session := Session(world)).call("Bash", command="ls")
    assert "the pattern has a mistake" in world.run("check", "test", check)
    session.call("Bash", command="git commit")
    assert "The agent followed the rule" in world.run("check", "test", check)


def test_the_root_is_the_checkout_that_the_session_was_in(world):
    check = draft(world, {"edit": ["/src/generated/"]})
    removed, inner = world.project / ".claude/worktrees/gone", world.project / ".claude/worktrees/a"
    for cwd, root in ((world.project / "src", world.project), (removed, removed)):
        edit(Session(world, cwd), root / "src/generated/a.py")
    edit(Session(world, world.project / "src"), world.project / "src/src/generated/a.py")
    session = Session(world)
    session.prompt()
    session.cwd = inner / "src"
    edit(session, inner / "src/generated/a.py")
    assert [hit["summary"] for hit in world.json("check", "test", check)["hits"]] == [
        "src/generated/a.py"
    ] * 3


def test_a_write_is_compared_with_what_the_file_held_then(world):
    check, session = draft(world, {"text": "TODO"}), Session(world)
    (path := world.project / "a.py").write_text("TODO TODO TODO")
    for before in ("# TODO: old\n", "x = 1\n"):
        marks = {"toolUseResult": {"type": "update", "originalFile": before}}
        session.call("Write", file_path=str(path), content="y\n  # TODO: new\n", marks=marks)
    assert [h["summary"] for h in world.json("check", "test", check)["hits"]] == [
        "a.py: # TODO: new"
    ]


def test_a_file_that_is_no_transcript_is_refused_and_a_bad_line_is_not(world):
    check, session = draft(world, NO_NPM), Session(world)
    assert "is not a" in world.refusal("check", "test", check, "src/cart.py")
    assert "No such file" in world.refusal("check", "test", check, "nothing.jsonl")
    session.path.write_text("{cut\n")
    session.call("Bash", command="npm install")
    session.call("Edit", file_path="a\0b", old_string=None)
    assert world.json("check", "test", check, session.path)["stopped"] == 1


def test_its_memory_is_flat(world):
    check = Definition(LINT, run=("git commit",), needs=("make lint",), since=("*.py",))
    book = Book({"it": check})
    peaks = []
    for megabytes in (1, 6):
        long_history(session := Session(world), megabytes)
        backtest.run(book, [session.path], [world.project])
        tracemalloc.start()
        backtest.run(book, [session.path], [world.project])
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] - peaks[0] < 2 * 2**20


def test_it_says_since_when_it_has_history_and_never_that_what_it_could_not_see_was_kept(world):
    check, session = draft(world, BEFORE_COMMIT, LINT), Session(world, start=MARCH)
    session.call("Bash", command="git commit -m x")
    assert "in 1 past session since 2026-03-01" in world.run("check", "test", check)
    for command in ("python3 - <<EOF\nx\nEOF", "ls | xargs sed -i s/a/b/", "./fix.sh", "ls"):
        session.call("Bash", command=command)
    session.reject(command="python3 -c x")
    said = world.run("check", "test", check)
    assert "could not see all that it needs in 3 calls" in said and "kept" not in said
    assert "Claude Code shows what a script changed only" in said and "Codex" not in said
    result = world.json("check", "test", check)
    assert (result["unseen"], result["since"]) == (3, MARCH.isoformat())


def test_a_branch_is_the_recorded_one_until_the_agent_switches(world):
    check = draft(world, {"run": ["git commit"], "branch": ["main"]})
    session = Checked(world)
    session.branch = "main"
    session.prompt()
    for command in ("git commit -m 1", "git checkout -b tax", "git commit -m 2"):
        session.runs(command)
    session.prompt()
    session.runs("git commit -m 3")
    Session(world).call("Bash", command="git commit -m 4")
    result = world.json("check", "test", check)
    assert [hit["summary"][-1] for hit in result["hits"]] == ["3", "1"] and result["unseen"] == 1


def test_for_a_turns_end_it_gives_the_share_of_editing_turns_that_could_be_held(world):
    check = draft(world, {"at": "end", "needs": ["make test"], "since": ["*.py"]})
    session = Session(world, start=MARCH)
    for steps in (["a.py", "a.md"], ["a.py", "make test"], ["a.md"], [], ["b.md"]):
        session.prompt()
        for step in steps:
            edit(session, step) if "." in step else session.call("Bash", command=step)
        session.answer()
    session.prompt(), edit(session, "a.py")
    session.row("user", "[Request interrupted by user]")
    session.row("user", "go", entrypoint="sdk-cli"), edit(session, "a.py"), session.answer()
    said = world.run("check", "test", check)
    assert "It would have held 1 of 4 editing turns (25%), in 1 of 1 session." in said
    [hit] = world.json("check", "test", check)["hits"]
    row = next(line for line in session.path.read_text().splitlines() if hit["call_id"] in line)
    assert "a.md" in row and hit["summary"] == "a.py" and hit["owed"] == ["make test"]
