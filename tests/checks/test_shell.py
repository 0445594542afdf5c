"""Which commands a call holds, and which of them a pattern matches."""

import random
import subprocess
import sys

import pytest

from reflectd.checks import budget
from reflectd.checks.book import Book
from reflectd.checks.budget import Budget, TooHard
from reflectd.checks.definition import Definition
from reflectd.checks.shell import commands
from tests.harness import awkward


def is_stopped(pattern, script):
    return any(match.checks for match in Book({"it": Definition(run=(pattern,))}).matches(script))


@pytest.mark.parametrize(
    "script",
    [
        "a | b | c\nnpm install 2>&1\ne",
        "ls\n\\npm install",
        "n'p'm \"ins\"tall",
        "npm $'\\x69nstall'",
        "npm \\\n  ins\\\ntall",
        "npm 2>/dev/null install",
        ">log npm install",
        "echo `ls` `npm install`",
        "cat <<A; npm install\nit's\nA",
        'cat <<A x | npm install\n"\nA',
        "cat <<A <<-B\n(\nA\n\t)\n\tB\nnpm install",
        "cat <<EOF\nit's $(npm install)\nEOF",
        'cat <<EOF\n"a ( $(echo "it\'s )"; npm install) "\nEOF',
        "echo $((1 << 2))\nnpm install",
        "python -c 'a << b\nc << d'\nnpm install",
        "diff <(npm install) x",
        "export A=$(npm install)",
        "echo ${A:-$(npm install)}",
        '[[ -n "$(npm install)" ]]',
        "if ! npm install; then :; fi",
        "case $x in a) npm install;; esac",
        "for x do npm install; done",
        "time { npm install; }",
        "f() { npm install; }; f",
        "sudo -u ada -E -- npm install",
        "env -i -u A --chdir web B=1 npm install",
        "env -S 'npm install'",
        "timeout -k 5 --signal=KILL 1m npm install",
        "/usr/bin/time -f %e nohup npm install &",
        "ls | xargs -0 -n1 -I {} npm install {}",
        "command npm install",
        "eval 'npm install'",
        "bash -eo pipefail -c 'sh -c \"npm install\"'",
        "echo {😀 é; npm install",
        "bash <<< 'npm install'",
        "cat <<EOF | sudo sh -s x\nnpm install\nEOF",
        "rtk proxy npm install",
        "arch -arch arm64 gtimeout 5 npm install",
        "arch -x86_64 caffeinate -t 5 npm install",
    ],
)
def test_a_command_that_the_shell_would_run_is_found(script):
    assert is_stopped("npm install", script)


@pytest.mark.parametrize(
    "script",
    [
        "cat <<A; ls\nnpm install\nA",
        "cat <<A <<B\nx\nA\nnpm install\nB",
        "cat <<'EOF'\n$(npm install)\nEOF",
        "cat <<\\EOF\n`npm install`\nEOF",
        'cat <<EOF\n"\nnpm install \\$(npm install)\nEOF',
        "cat <<EOF\nnever closed\nnpm install",
        "cat <<< 'npm install'",
        "echo '$(npm install)' \"\\$(npm install)\"",
        "echo a \\\n npm install",
        "ls > npm install",
        "for npm in install; do :; done",
        "for x in npm install; do :; done",
        "case npm in npm | install) ls;; esac",
        "A=(npm install)",
        "f() { npm install; }",
        "command -v npm install",
        "sudo -u npm install",
        "bash script.sh -c 'npm install'",
        "sh -c ls npm install",
        "npm run install",
        "ssh host <<EOF\nnpm install\nEOF",
        "bash -n <<< 'npm install'",
        "npm 'install x'",
    ],
)
def test_text_is_no_command(script):
    assert not is_stopped("npm install", script)


@pytest.mark.parametrize(
    ("pattern", "script", "expected"),
    [
        ("git push --force", "git push 2>&1 --force", True),
        ("git push --force-with-lease", "git push --force-with-lease=main", True),
        ("git commit", "git -c a=b --git-dir x --no-pager commit", True),
        ("git commit -c", "git -c a=b commit", False),
        ("git -C", "git -C web status", True),
        ("git -C", "git status", False),
        ("git commit -n", "git commit -anm x", True),
        ("git commit -n", "git commit -m '-n was the cause'", False),
        ("git commit -n", 'git commit -m"Mend"', False),
        ("git commit -m", "git commit -am'Mend it'", True),
        ("git commit", "git commit -m --help", True),
        ("git commit -n", "git commit -m -n", False),
        ("git status -uno", "git status -uno", True),
        ("git push main", "git push -f origin main", False),
        ("go test -v", "go test -cover", False),
        ("git commit -n", "git commit --amend", False),
        ("git checkout -- .", "git checkout -- .", True),
        ("git checkout -- .", "git checkout .", False),
        ("rm -rf", "rm -fr x", True),
        ("rm -rf", "rm -r x -vf", True),
        ("rm -rf", "rm -r x", False),
        ("go test -run", "go test -race -count 1", False),
        ("sed -i", "sed -i.bak s/a/b/ x", True),
        ("sudo", "ls && sudo apt update", True),
        ("./gradlew test", "sub/gradlew test", True),
        ("pip* install", "pip3.11 install x", True),
        ("cat *.env", "cat config/.env", True),
        ("cat .env.*", "cat .env.local", True),
        ("cat a*b*a", "cat aba", True),
        ("cat a*a", "cat a", False),
        ("cat a?c", "cat abc", False),
        ("cat [a]", "cat a", False),
        ("git push * main", "git push main", False),
        ("psql 'DROP *'", 'psql -c "DROP TABLE a"', True),
        ("make prüfen", "make prüfen", True),
    ],
)
def test_a_pattern_is_first_words_and_options_anywhere(pattern, script, expected):
    assert is_stopped(pattern, script) == expected


def invented(rng, depth, names):
    """A script that runs every one of its `ran` commands once, and only names the others."""

    def inner():
        return invented(rng, depth - 1, names)

    def quoted(text):
        return "'" + text.replace("'", "'\"'\"'") + "'"

    names.append(name := f"n{len(names)}")
    if depth == 0:
        word = rng.choice(["x", "'a b'", '"it\'s"', "é😀", "a\\ b", "'<<X'", "-rf", "a#b", "in"])
        opening = rng.choice(["", "", "A=1 ", "env B=2 ", "timeout 9 ", "command ", "2>&1 ", "\\"])
        between = rng.choice(["", "2>/dev/null ", "\\\n"])
        return f"{opening}ran {name} {between}{word}"
    return rng.choice(
        [
            lambda: inner() + rng.choice(["; ", " && ", "\n", " &&\n", " # ran no\n"]) + inner(),
            lambda: f"{{ {inner()}; }} | cat | cat",
            lambda: f"( {inner()} )",
            lambda: f'echo "a $( {inner()} ) ran no"',
            lambda: f"V=$( {inner()} )",
            lambda: f"for v in ran; do {inner()}; done",
            lambda: f"if {inner()}; then {inner()}; fi",
            lambda: f"case ran in ran) {inner()} ;; esac",
            lambda: f"bash -c {quoted(inner())}",
            lambda: f"echo {quoted('ran no; ' + name)}; {inner()}",
            lambda: f"cat <<'{name}' >/dev/null; true\nran no ) it's $(ran no)\n{name}\n{inner()}",
            lambda: f'cat <<{name} | cat\nran no " $(ran {name} x)\n{name}\n{inner()}',
            lambda: f"{name}() {{ {inner()}; }}; {name}",
            lambda: f"echo $((1 << 2)) `ran {name} y`; {inner()}",
        ]
    )()


def test_the_commands_are_those_that_bash_runs(world):
    log = world.base / "ran"
    world.script("ran", f'printf "%s|%s\\n" "$1" "$2" >> {log}')
    rng = random.Random(12)
    for _ in range(150):
        script = invented(rng, rng.randrange(1, 5), [])
        log.write_text("")
        subprocess.run(["bash", "-c", script], env=world.env, capture_output=True, check=True)
        parsed = (each.words for each in commands.parse(script, Budget()))
        found = ["|".join(words[1:]) for words in parsed if words[:1] == ["ran"]]
        assert found == log.read_text().splitlines(), script


def fuzz(seed, rounds):
    """In a process of its own, so that a crash in the parser is a failure like any other."""
    book = Book({"it": Definition(run=("git commit -n",), needs=("make lint | pnpm test",))})
    for script in awkward.scripts(random.Random(seed), rounds):
        try:
            book.matches(script, even_if_idle=True)
        except TooHard:
            assert len(script) > 300, script


@pytest.mark.parametrize("seed", [1, 2])
def test_no_text_crashes_the_parser(seed):
    code = f"from tests.checks.test_shell import fuzz; fuzz({seed}, 1200)"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("name", awkward.LARGE_CALLS)
def test_a_large_call_is_still_judged(name, monkeypatch):
    """scripts/bench holds these to the real budget."""
    monkeypatch.setattr(budget, "_SECONDS", 200)
    assert is_stopped("npm install", awkward.LARGE_CALLS[name])


@pytest.mark.parametrize(
    "script",
    [
        "echo " + "$(" * 500 + "npm install" + ")" * 500,
        "a() { npm install; };" + "a() { a; a; };" * 60 + "a",
        "eval " * 5000 + "npm install",
    ],
    ids=["nesting", "doubling", "eval"],
)
def test_a_call_that_explodes_is_given_up(script):
    with pytest.raises(TooHard):
        is_stopped("npm install", script)
