import json

from tests.harness.checks import NO_NPM, Checked, settings_of, switch_on
from tests.harness.terminal import Terminal


def agreed(world):
    """The problems, once `report`, `status` and `doctor` are seen to name the same."""
    problems = world.json("status")["problems"]
    assert world.json("report")["problems"] == problems
    assert ("Nothing needs your attention" in world.run("report")) == (not problems)
    findings = world.json("doctor", status=None)
    assert {each["detail"] for each in findings if each["level"] != "ok"} == set(problems)
    return "\n".join(problems)


def test_report_status_and_doctor_name_the_same_problems(world):
    world.install(nudge__policy="off")
    switch_on(world, NO_NPM)
    Checked(world).start()
    assert agreed(world) == ""

    private = next(world.data.glob("projects/*")) / "private-rules/reflectd.md"
    private.parent.mkdir(exist_ok=True)
    rules = (f"- **2026-01-02**: Keep part {n} {'very ' * 200}small.\n" for n in range(8))
    private.write_text("## Skill Memories\n\n" + "".join(rules))
    (session := Checked(world)).start()
    assert "the start note is full" in session.turn()["user"] and session.turn() == {}

    world.run("daemon", "stop")  # or the end of that turn could put the hook back
    settings_of(world.project).unlink()
    (world.project / ".reflectd.toml").write_text("[nudge]\nenabled = false")
    world.configure(projects__exclude=["~/clinets"])
    settings = json.loads(world.settings_file.read_text())
    settings["permissions"]["allow"].remove("Bash(reflectd rule propose:*)")
    world.settings_file.write_text(json.dumps(settings))
    problems = agreed(world)
    for cause in ("note is full", "hook is gone", "nudges off", "no folder", "allow rule"):
        assert cause in problems
    screen = Terminal(world, "reflectd", "report", size=(80, 40)).see("[exit 0]")
    assert screen.count("⚠") == 5

    elsewhere = world.json("report", "--all", cwd=world.repository("other"))["problems"]
    assert any(line.startswith("shop: checks are not enforced") for line in elsewhere)
