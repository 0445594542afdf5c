"""The same calls get the same verdicts from the hook and from a backtest."""

import json
from itertools import groupby
from pathlib import Path

import pytest

from tests.harness.checks import Checked, switch_on
from tests.harness.session import Session

CASES = json.loads(Path(__file__).with_name("cases.json").read_text())
BY_CHECK = [list(cases) for _, cases in groupby(CASES, key=lambda case: case["check"])]


def moved(call, home):
    given = json.dumps(call["tool_input"]).replace("/home/ada", str(home))
    return call["tool_name"], json.loads(given)


@pytest.mark.parametrize("cases", BY_CHECK, ids=lambda cases: cases[0]["name"])
def test_each_case_has_its_verdict_live_and_in_a_backtest(world, cases):
    check = switch_on(world, cases[0]["check"])
    expected, live, last_calls = {c["name"]: c["expect"] for c in cases}, {}, {}
    for case in cases:
        session = Checked(world)
        for call in [*case["history"], case["call"]]:
            live[case["name"]] = session.tries(*moved(call, world.home))
        # The old session ran in a folder that is gone, on another machine.
        old = Session(world, cwd=Path("/home/ada/shop"))
        for call in [*case["history"], case["call"]]:
            old.call(call["tool_name"], **call["tool_input"])
        last_calls[case["name"]] = session.path, old.path
    assert live == expected

    for which, named in enumerate(([], [paths[1] for paths in last_calls.values()])):
        result = world.json("check", "test", check, *named)
        stopped = [hit["transcript"] for hit in result["hits"]]
        found = {name: stopped.count(str(paths[which])) for name, paths in last_calls.items()}
        assert found == {name: int(verdict == "deny") for name, verdict in expected.items()}
        assert result["calls"] == sum(len(case["history"]) + 1 for case in cases)
