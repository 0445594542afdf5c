import pytest

from tests.harness.session import Session
from tests.harness.terminal import Terminal


@pytest.mark.parametrize(("fault", "said"), [("fill", "is full"), ("make_read_only", "read-only")])
def test_status_and_doctor_name_a_data_folder_that_cannot_be_written(world, disk, fault, said):
    world.install()
    world.run("rule", "add", "Use pnpm, not npm, to install packages.")
    world.plant("Totals ignore currency")
    Session(world).turn()
    getattr(disk, fault)()
    facts = world.json("status")
    [problem] = facts["problems"]
    assert said in problem and str(world.data) in problem
    assert facts["seeds"]["fresh"] == facts["rules"]["scopes"]["project"] == 1
    assert problem in " ".join(world.run("doctor", status=1).split())
    assert "⚠ not saving" in world.run("statusline")
    disk.mend()
    assert world.json("status")["problems"] == []


def test_status_shows_hosts_scopes_and_proposals_within_80_columns(world):
    world.install()
    world.run("rule", "add", "Use pnpm, not npm, to install packages.")
    world.run("rule", "add", "Answer in British English, always.", "--scope", "user")
    world.plant("Never log card numbers, because logs are shared.", "--kind", "proposal")
    Session(world).turn()
    screen = Terminal(world, "reflectd", "status", size=(80, 24)).see("[exit 0]")
    assert "Hosts      Claude Code\n" in screen
    assert "Rules      General 2 (1 user); 1 proposed (Ctrl-G)\n" in screen
    assert "  claude  1  " in screen and "~/shop\n" in screen
