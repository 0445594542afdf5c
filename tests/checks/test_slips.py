"""Patterns that could never fire."""

import json
import shlex

from tests.checks.test_definitions import by_hand
from tests.harness.checks import NO_NPM, PNPM, Checked, switch_on

BOTH = ["npm install", "npm ci"]
SLIPS = [
    ("run", "npm install, npm ci", BOTH),
    ("run", "npm install,npm ci", BOTH),
    ("run", "npm install or npm ci", BOTH),
    ("run", "`npm install`, `npm ci`", BOTH),
    ("run", '["npm install", "npm ci"]', BOTH),
    ("run", "npm {install,ci}", BOTH),
    ("run", "Bash(npm install:*), Bash(npm ci *)", BOTH),
    ("run", "git push -f, git push —force", ["git push -f", "git push --force"]),
    ("run", "npm,yarn", ["npm", "yarn"]),
    ("run", "$ pip install", ["pip install"]),
    ("run", "$ pip install <package>", ["pip install"]),
    ("run", "pip install ...", ["pip install"]),
    ("run", '"pip install"', ["pip install"]),
    ("run", "pip install:*", ["pip install"]),
    ("run", r"/pip\s+install/", ["pip install"]),
    ("run", "npm install/ci", BOTH),
    ("run", "git push --force, -f", ["git push --force", "git push -f"]),
    ("run", "git push --force/-f", ["git push --force", "git push -f"]),
    ("run", "git push.*--force", ["git push --force"]),
    ("run", "npm install.*", ["npm install"]),
    ("run", "npm\u00a0install", ["npm install"]),
    ("run", "$pip install", ["pip install"]),
    ("edit", ".lock", ["*.lock"]),
    ("edit", "src/cart.py:12", ["src/cart.py"]),
    ("edit", "shop/src/cart.py", ["src/cart.py"]),
    ("edit", "/app/src/gen/", ["src/gen/"]),
    ("text", r"/test\.only/", r"test\.only"),
    ("text", r"/var\s+/", r"var\s+"),
    ("needs", "make lint, make test", ["make lint", "make test"]),
    ("unless", "$ git commit --amend", ["git commit --amend"]),
    ("since", "*.go *.mod", ["*.go", "*.mod"]),
    ("edit", "*.lock, *.snap", ["*.lock", "*.snap"]),
    ("edit", "*.lock,*.snap", ["*.lock", "*.snap"]),
    ("edit", "*.{lock,snap}", ["*.lock", "*.snap"]),
    ("edit", r".*\.(lock|snap)$", ["*.lock", "*.snap"]),
    ("edit", "dist, My Docs/", ["dist", "My Docs/"]),
    ("edit", "`src/gen/`", ["src/gen/"]),
    ("edit", "Edit(./src/gen/**)", ["src/gen/**"]),
    ("edit", "ROOT/src/gen/", ["src/gen/"]),
    ("edit", "ROOT/a.lock ROOT/b.lock", ["/a.lock", "/b.lock"]),
    ("edit", "~/shop/src/*.py", ["src/*.py"]),
    ("edit", "/Users/bob/code/shop/dist/", ["/dist/"]),
    ("edit", r"C:\code\shop\src\gen", ["src/gen"]),
    ("text", "/debugger;/", "debugger;"),
    ("text", "/debugger/", "debugger"),
    ("text", r"/https?:\/\/todo/gi", "(?i)https?://todo"),
    ("text", "`debugger`", "debugger"),
    ("text", r'r"\bprint\("', r"\bprint\("),
    ("text", r"console\\.log", r"console\.log"),
    ("text", "$_GET", r"\$_GET"),
]
VALID = {
    "run": [
        *("cargo build --features a,b", "cut -d, -f1", "kubectl get pods,svc", "git add ."),
        *("git commit -m 'a, b'", "npm run test:*", "rake db:*", "go test ./...", "rm -rf /"),
        "gcc -Wl,-rpath",
        *("rm notes.*", "git push origin a/b", "$EDITOR notes", "git log --format=%h,%s"),
        *("/usr/bin/npm install", "chmod u+x,g+x *", "docker compose --profile a,make up"),
    ],
    "edit": [
        *("/src/", "/src/gen/*.py", "/tmp/", "/config/secrets.yml", "My Docs/", "*.py,cover"),
        *(".env", "data/[abc].csv", "[Dd]ebug/", "shop/new/", "/app/models/"),
        *("docs/User Guide.md", "* copy.*", "app/(auth)/", "routes/$id.tsx", "*.[a,b]", ".*"),
    ],
    "text": [
        *("/api/v1/", "/tmp/", "/src/", "[/]debugger/", r"/\* eslint-disable \*/", '"use strict"'),
        *("//.*TODO", r"\$_GET", "[$]x", "a$|b$", r"`.*\$\{.*`", "AKIA[0-9A-Z]{16}", "a, b"),
        *(r"""password\s*=\s*["'][^"']+["']""", r"API_KEY=\w+", "sk-ant-[a-z0-9-]{20,}"),
        *(r"/v\d+/", "/v1beta1/", "/api-docs/", r"/v1\.0/"),
        "-----BEGIN (RSA )?PRIVATE KEY-----",
    ],
}
GOES_WITH = {
    "needs": {"run": ["git commit"]},
    "unless": {"run": ["git commit"]},
    "since": {"run": ["git commit"], "needs": ["make lint"]},
}


def problems(world, settings):
    for number, (key, value) in enumerate(settings):
        keys = {"says": "A rule."} | GOES_WITH.get(key, {}) | {key: value}
        lines = (f"{name} = {json.dumps(each)}\n" for name, each in keys.items())
        by_hand(world, f"check-{number:03}", "".join(lines))
    return [check["problem"] for check in world.json("check", "list")]


def test_a_slip_in_a_file_is_refused_with_what_was_meant_and_that_works(world):
    typed = [(key, text.replace("ROOT", str(world.project))) for key, text, _ in SLIPS]
    for problem, (key, text, meant) in zip(problems(world, typed), SLIPS, strict=True):
        example = f"'{meant}'" if key == "text" and "\\" in meant else json.dumps(meant)
        assert (problem or "").endswith(f"Example: {key} = {example}"), (text, problem)
    assert "several commands" in world.refusal("check", "on", "check-000", "--yes")

    good = [(key, meant) for key, _, meant in SLIPS]
    good += [(key, text) for key, texts in VALID.items() for text in texts]
    assert list(filter(None, problems(world, good))) == []


def test_a_slip_in_a_flag_is_refused_with_the_flags_that_work(world):
    rule = world.json("rule", "add", PNPM)["id"]
    for key, text, meant in (
        ("run", "npm install, npm ci", BOTH),
        ("edit", f"{world.project}/src/gen/", ["src/gen/"]),
        ("text", "/debugger;/", "debugger;"),
        ("edit", "app/[id]/page.tsx", [r"app/\[id\]/page.tsx"]),
    ):
        example = world.refusal("check", "add", rule, f"--{key}", text).partition("Example: ")[2]
        check = world.json("check", "add", rule, *shlex.split(example))
        assert check[key] == meant
    world.run("check", "on", check["id"], "--yes")
    assert Checked(world).edits("app/[id]/page.tsx") == "deny"
    assert "never judged" in world.refusal("check", "add", rule, "--edit", "/etc/hosts")


def test_an_approved_check_with_a_slip_holds_its_good_items_and_names_the_bad_one(world):
    check = switch_on(world, NO_NPM)
    [approval] = world.data.glob(f"projects/*/checks/on/{check}.json")
    file = world.project / f".reflectd/checks/{check}.toml"
    for path in (approval, file):
        path.write_text(path.read_text().replace('"npm install"', '"yarn, bun", "npm install"'))
    assert Checked(world).runs("npm install") == "deny"
    for command in (("check", "list"), ("status",)):
        assert "'yarn, bun'" in " ".join(world.run(*command, status=None).split())
    world.install()
    assert f"check show {check}" in Checked(world).start()["user"]
    file.unlink()
    assert "'yarn, bun'" in world.run("check", "list")

    rule = world.json("check", "show", check)["rule"]
    assert world.json("check", "add", rule, "--run", "yarn", "--run", "bun")["id"] == check
    world.run("check", "on", check, "--yes")
    assert Checked(world).runs("bun add x") == "deny" and "⚠" not in world.run("check", "list")
