import json
from datetime import UTC, date, datetime, timedelta

from reflectd.store import projects
from reflectd.text import columns
from tests.harness.checks import NO_NPM, PNPM, Checked, switch_on
from tests.harness.terminal import Terminal

CENTS = "Keep prices in whole cents, because floats round."


def log(project, days_ago, what, session="s", subject="", amount=0, call=""):
    at = datetime.now().replace(hour=12).astimezone(UTC) - timedelta(days_ago)
    (folder := project.data / "activity").mkdir(exist_ok=True)
    with (folder / f"{at:%Y-%m}.jsonl").open("a") as file:
        file.write("\n" + json.dumps([at.isoformat(), what, session, subject, amount, call]))


def asked(world, check, outcome):
    session = Checked(world)
    session.reject() if outcome == "refused" else session.call("Bash")
    call = json.loads(session.path.read_text().splitlines()[0])["message"]["content"][0]["id"]
    log(projects.find(), 0, "asked", session.id, check, call=call)


def recur(world, rule, times):
    text = next(one["text"] for one in world.json("rule", "list") if one["id"] == rule)
    for _ in range(times):
        world.run("rule", "add", text, "--force", env=Checked(world).env)


def test_a_days_work_is_counted_from_the_real_hooks_and_commands(world):
    world.install(dice__sides=1, dice__turns_per_die=1)
    check = switch_on(world, NO_NPM)
    session = Checked(world)
    note = session.start()["model"]
    assert [session.runs("npm install") for _ in range(3)] == ["deny", "deny", "ask"]
    nudge = session.turn()["model"]
    seed = world.plant("Totals ignore currency", env=session.env)
    world.run("seed", "archive", seed, "--outcome", "Became a Money type")
    world.run("seed", "archive", world.plant("Dismissed"))
    session.prompt("no, keep prices in whole cents")
    world.run("rule", "propose", CENTS, "--said", "keep prices in whole cents", env=session.env)
    world.run("daemon", "stop")

    facts = world.json("report")
    today = {"count": 1, "weeks": [0, 0, 0, 0, 1]}
    assert facts["sessions"] == facts["seeds_acted_on"] == facts["asked"] == today
    assert facts["corrections"] == today | {"by_extraction": 0}
    assert facts["rules_kept"] == today | {"in_force": 1, "by_hand": 0, "waiting": 1}
    assert facts["nudges"] == today | {"followed_by": {"seed": 1, "proposal": 0, "nothing": 0}}
    counts = dict.fromkeys(("held", "reminded", "followed", "ignored"), 0)
    counts |= {"stopped": 2, "asked": 1, "overridden": 1}
    known = {"id": check, "project": "shop", "on": True, "undecided": False}
    assert facts["checks"] == [known | counts]
    tokens = facts["tokens_per_session"]
    assert (tokens["notes"], tokens["nudges"]) == (round(len(note) / 4), round(len(nudge) / 4))
    assert tokens["rules"] >= len(PNPM) // 4 and tokens["skills"] > 0
    assert [step["kind"] for step in facts["next"]] == ["proposals"]
    assert world.json("status")["checks"] == {"on": 1, "off": 0, "undecided": 0}
    assert "🚧 1" in world.run("statusline")


def test_days_fall_into_weeks_and_other_projects_count_only_with_all(world):
    here, there = projects.find(), projects.find(world.repository("blog"))
    for days_ago in (0, 6, 7, 29, 30):
        log(here, days_ago, "session", f"s{days_ago}", amount=400)
        log(here, days_ago, "spend", subject="background", amount=0.25)
    log(here, 0, "session", "s0", amount=400)  # after a compaction
    log(there, 1, "spend", subject="asked", amount=2)

    facts = world.json("report")
    assert facts["sessions"] == {"count": 4, "weeks": [1, 0, 0, 1, 2]}
    assert facts["since"] == str(date.today() - timedelta(29))
    assert (facts["tokens_per_session"]["notes"], facts["spend"]["usd"]) == (125, 1)
    assert "Sessions             4  ▄··▄█\n" in world.run("report")
    assert world.json("report", "--days", "7")["sessions"] == {"count": 2, "weeks": [2]}
    assert "A bar is 5 weeks" in world.run("report", "--days", "400")
    spend = world.json("report", "--all")["spend"]
    assert (spend["usd"], spend["asked_usd"], spend["background_usd"]) == (3, 2, 1)


def test_a_stop_is_one_call_whatever_the_clock_says(world):
    project, second = projects.find(), 1 / 86400
    for check in ("no-npm", "no-force", "no-print"):
        log(project, 0, "stopped", subject=check, call=f"call-of-{check}")
    assert world.json("report")["stopped"]["count"] == 3
    for days_ago, check in ((1, "no-npm"), (1 - second, "no-force")):
        log(project, days_ago, "stopped", subject=check, call="one-call")
    facts = world.json("report")
    assert facts["stopped"]["count"] == 4
    assert sorted(check["stopped"] for check in facts["checks"]) == [1, 2, 2]


def test_a_busy_month_fits_one_screen_and_ends_with_what_to_do(world):
    world.install()
    texts = [f"Rule number {n} says {'界' * 60} and more." for n in range(4)]
    rules = [world.json("rule", "add", text, "--force")["id"] for text in texts]
    for times, rule in enumerate(rules):
        recur(world, rule, 1 + times // 3)
    gone = world.json("rule", "add", "Keep the rates in `src/old/tax.py` only.")["id"]
    unmatched = world.json("rule", "add", CENTS, "--path", "billing/**")["id"]
    world.run("rule", "add", "Write doc strings in English.", "--path", "src/**/*.{py,pyi}")
    check, project = switch_on(world, NO_NPM), projects.find()
    recur(world, world.json("check", "show", check)["rule"], 2)
    for number in range(8):
        log(project, number, "stopped", subject=check)
        log(project, number * 3, "stopped", "other", f"removed-{number}")
    for _ in range(2):
        asked(world, check, "ok")

    steps = [(step["kind"], step["id"]) for step in world.json("report")["next"]]
    assert steps == [
        *(("enforce", rules[3]), ("overridden", check)),
        *(("files_gone", gone), ("files_gone", unmatched)),
    ]
    lines = world.run("report").splitlines()
    assert len(lines) <= 23 and max(map(columns.width, lines)) < 80
    screen = Terminal(world, "reflectd", "report", size=(80, 25)).see("[exit 0]")
    assert screen.startswith("shop, the last 30 days") and f"/reflectd:enforce {rules[3]}" in screen


def test_with_nothing_counted_it_says_where_to_look(world):
    assert world.run("report").endswith("If you had some, run `reflectd doctor`.\n")


def test_a_check_that_the_user_upheld_needs_no_attention(world):
    world.install()
    check = switch_on(world, NO_NPM)
    for outcome in ("refused", "refused", "ok"):
        asked(world, check, outcome)
    assert [(c["asked"], c["overridden"]) for c in world.json("report")["checks"]] == [(3, 1)]
    assert world.run("report").endswith("Next  Nothing needs your attention.\n")


def test_a_hand_written_line_whose_file_is_gone_is_the_users_to_edit(world):
    (world.project / "CLAUDE.md").write_text("# Shop\n- Round in `src/money.py`, nowhere else.\n")
    assert world.run("report").endswith("gone: src/money.py.\n        edit CLAUDE.md, line 2\n")
