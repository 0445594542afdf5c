"""Which files a script changes, which steps it pays, and where it leaves git."""

import os
import random
import shlex
import subprocess

import pytest

from reflectd.checks import acts
from reflectd.checks.book import Book
from reflectd.checks.definition import Definition
from reflectd.checks.roots import Roots
from reflectd.checks.shell.command import Command
from reflectd.conversation.entries import Entry

BOOK = Book({"files": Definition(edit=("*",)), "main": Definition(run=("x",), branch=("main",))})


def named(script, top="/shop"):
    call = Entry("call", text=script, action="shell", cwd=str(top))
    return acts.named(BOOK, call, Roots([top]))


def edited(script, *, by_hand=True):
    return [change.file.names[0] for change in named(script).changes if change.by_hand == by_hand]


@pytest.mark.parametrize(
    ("script", "files"),
    [
        ("sed -i.bak -e s/a/b/ -e s/c/d/ a b", ["a", "b"]),
        ("sed -i '' s/a/b/ a", ["a"]),
        ("sed -Ei s/a/b/ a; sed --in-place -f script b", ["a", "b"]),
        ("sed -e s/i/j/ a; sed -n 1p a; perl -Mstrict -ne print a", []),
        ("perl -0pi -e 's/a/b/' a; perl -i -pe's/a/b/' b", ["a", "b"]),
        ("cat <<EOF | sudo tee a b >/dev/null\nx\nEOF", ["a", "b"]),
        ("{ echo a; printf b; } >> a; (cd src; echo x) > b; > c", ["a", "b", "c"]),
        ("cp /tmp/x a; cp a b src/; mv -t lib c", ["a", "src/a", "src/b", "lib/c"]),
        ("f=src/a; echo x > \"$f\"; echo x > 'posts.$id.tsx'", ["src/a", "posts.$id.tsx"]),
        ("f=a; for f in $(ls); do echo x > $f; done", []),
        ('for f in a src/b; do sed -i s/a/b/ "$f"; done', ["a", "src/b"]),
        ("top=$(pwd); cd src; echo x > $PWD/a; cd /tmp; echo x > $top/b", ["src/a", "b"]),
        ("sed -i -e s/a/b/ .env; perl -pi -e s/a/b/ .a; sed -i .bak s/a/b/ c", [".env", ".a", "c"]),
        ("perl tools/gen.pl -i a", []),
        ('{ echo; echo A=1; } >> a; printf "K=%s\\n" "$K" >> b; echo > c', ["a", "b", "c"]),
        ("bash -c 'cd src; echo x > a'; echo x > b", ["src/a", "b"]),
        ("echo 'a > b' '>' c; [[ a > b ]]; echo $((1 > 2)); ls 2>&1 >&2", []),
        ("echo x > ../a; cd /tmp; echo x > a", []),
    ],
)
def test_a_target_is_an_edit_by_hand(script, files):
    assert edited(script) == files


@pytest.mark.parametrize(
    "script",
    [
        "gen > a",
        "gen | tee a",
        'echo "$(gen)" > a',
        "echo x 2> a",
        'printf "%s\\n" "$out" > a',
        "{ echo x; gen; } > a",
        "for x in y; do gen; done > a",
        "rm -f a",
        "mv a /tmp/",
    ],
)
def test_a_generators_output_and_a_removal_are_changes_that_break_no_ban(script):
    assert (edited(script), edited(script, by_hand=False)) == ([], ["a"])


@pytest.mark.parametrize(
    ("script", "texts"),
    [
        (r"sed -i 's|x|print\(x)|g; 3d' a", [("x", "print(x)"), ("", "")]),
        (r"sed -i '/def/a\    print(1)' a", [("", "    print(1)")]),
        ("sed -i 's/^print(/& 1/' a", [("print(", "print( 1")]),
        ("sed -i 'y/a/b/' a", []),
    ],
)
def test_the_text_of_a_stream_editor_is_read_where_it_is_plain(script, texts):
    [change] = named(script).changes
    assert [(edit.old, edit.new) for edit in change.edits] == texts


@pytest.mark.parametrize(
    ("step", "script", "expected"),
    [
        *(("pytest", f"{runner} pytest -q", True) for runner in ("poetry run", "uvx", "rtk")),
        ("pytest --cov", "uv run --group dev -- python -m pytest --cov", True),
        ("python -m pytest", "uv run pytest", True),
        ("uv run ruff check", "ruff check .", True),
        ("rspec", "bundle exec rspec", True),
        ("vitest", "pnpm --filter web exec vitest run", True),
        ("vitest", "yarn vitest", True),
        ("tsc", "npx -y tsc", True),
        ("npm run test", "npm test", True),
        ("yarn test", "yarn workspace web run test", True),
        ("make lint", "make -C web V=1 fmt lint", True),
        ("uv run --extra test pytest", "pytest", True),
        ("manage.py test", "uv run python manage.py test", True),
        ("python manage.py test", "python3.12 ./manage.py test", True),
        ("./scripts/check.sh", "bash scripts/check.sh", True),
        ("bash scripts/check.sh", "scripts/check.sh", True),
        ("pytest tests/", "uv run timeout 60 pytest tests", True),
        ("pytest", "$PY -m pytest", True),
        ("pytest", "uv run bash -c 'pytest -q'", True),
        ("ruff check", "uvx ruff@latest check", True),
        ("pnpm vitest", "pnpm exec vitest", True),
        ("cargo clippy", "cargo +nightly clippy", True),
        ("scripts/test", "test -f a", False),
        ("a|b", "b", True),
        ("grep 'a|b'", "b", False),
        ("pytest", "python -m pip install pytest", False),
        ("pytest", "pytest --help", False),
        ("vitest", "pnpm add vitest", False),
        ("pnpm test", "pnpm test:e2e", False),
        ("npx playwright test", "test -f a", False),
    ],
)
def test_a_step_is_recognised_however_it_is_run(step, script, expected):
    book = Book({"it": Definition(at="end", needs=(step,))})
    assert any(match.steps for match in book.matches(script)) == expected


@pytest.mark.parametrize(
    "command",
    [
        *("switch tax", "switch -c new", "switch -Cnew", "checkout -qb new tax", "checkout tax"),
        *("checkout -- src/cart.py", "checkout src/cart.py", "checkout tax -- src", "checkout ."),
        *("branch -m new", "branch new", "checkout release/1.x"),
        *("checkout tax -b new", "checkout tax --", "checkout src"),
    ],
)
def test_the_branch_is_the_one_that_git_switches_to(tmp_path, command):
    def git(line):
        identity = "-c user.name=A -c user.email=a@example.invalid"
        words = ["git", *identity.split(), *line.split()]
        env = {"PATH": os.environ["PATH"], "HOME": str(tmp_path)}
        return subprocess.run(words, cwd=tmp_path, env=env, capture_output=True, check=True).stdout

    (tmp_path / "src").mkdir()
    (tmp_path / "src/cart.py").touch()
    for line in ("init -b main", "add .", "commit -m A", "branch tax", "branch release/1.x"):
        git(line)
    switches = [ran.branch for ran in named(f"git {command}", tmp_path).in_order if ran.branch]
    git(command)
    assert ["main", *switches][-1] == git("branch --show-current").decode().strip()


def invented(rng, depth, names):
    """A script that writes files of new names, in whichever folder it has come to."""

    def inner():
        return invented(rng, depth - 1, names)

    names.append(name := f"f{len(names)}")
    file = shlex.quote(rng.choice([name, f"{name} é", f"{name}$x", f"./{name}.py"]))
    text = shlex.quote(rng.choice(["x", "it's > no", "a  b", "$(no)", "é😀"]))
    if depth == 0:
        return rng.choice(
            [
                f"echo {text} > {file}",
                f"echo {text} 2>/dev/null >>{file}",
                f"> {file} printf '%s\\n' {text}",
                f"echo {text} | env A=1 tee {file} >/dev/null",
                f"cat <<< {text} >{file}",
                f"{{ cat > {file} <<'END'\n{text} > no\nEND\n}}",
                f"{{ cat <<END | tee -a {file} 2>&1\nplain\nEND\n}}",
                f"{{ echo {text}; echo b; }} > {file}",
                f'v={name}; echo {text} > "${{v}}.txt"',
                f"echo {text} \\> {file}",
            ]
        )
    return rng.choice(
        [
            lambda: inner() + rng.choice(["; ", " && ", "\n"]) + inner(),
            lambda: f"mkdir {name}; cd {name}; {inner()}",
            lambda: f"mkdir {name}; cd {name} && cd ..; {inner()}",
            lambda: f"( {inner()} ); {inner()}",
            lambda: f"V=$( {inner()} ); {inner()}",
            lambda: f"bash -c {shlex.quote(inner())}; {inner()}",
            lambda: f"{{ bash <<'{name}'\n{inner()}\n{name}\n}}; {inner()}",
            lambda: f"sh -s <<< {shlex.quote('echo x > ' + name)}",
            lambda: f"if true; then {inner()}; fi",
        ]
    )()


def test_the_files_and_their_text_are_those_that_bash_writes(world):
    rng = random.Random(19)
    for number in range(200):
        script = invented(rng, rng.randrange(4), [])
        (top := world.base / f"run{number}").mkdir()
        done = subprocess.run(["bash", "-c", script], env=world.env, cwd=top, capture_output=True)
        if done.stderr:  # bash 5.2 itself misreads some heredocs inside $( )
            assert "$(" in script and "<<" in script, script
            continue
        written = {str(p.relative_to(top)): p.read_text() for p in top.rglob("*") if p.is_file()}
        found = {c.file.names[0]: c.edits[0].new for c in named(script, top).changes}
        assert found == written, script


def test_no_option_and_no_value_hides_a_command_and_no_operand_makes_one():
    rng = random.Random(19)
    pattern = Command.from_words(["tool", "a", "b", "--hard"])
    noise = (["-n", "dev"], ["--file", "x.yml"], ["--level=2"], ["-v"], ["--quiet"], [])
    for _ in range(500):
        first, second, last = (rng.choice(noise) + rng.choice(noise) for _ in range(3))

        def matches(*middle, end=("--hard",), first=first, second=second, last=last):
            words = ["tool", *first, *middle, "a", *second, "b", *last, *end]
            return pattern.matches(Command.from_words(words))

        assert matches()
        assert not matches(end=("--", "--hard"))
        assert not matches("--quiet", "other")
