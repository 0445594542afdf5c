import json
from pathlib import Path

import pytest

from reflectd.extraction.findings import Findings
from reflectd.store import formats
from tests.harness.seeds import file_of


@pytest.fixture
def seed(world):
    return file_of(world, world.plant("Totals ignore currency", "--file", "src/cart.py"))


def test_unknown_fields_survive_a_rewrite_at_every_depth(world, seed):
    record = json.loads(seed.read_text())
    record["mood"], record["origin"]["floor"], record["anchors"][0]["why"] = ["good"], 3, {"a": 1}
    seed.write_text(json.dumps(record))
    world.run("seed", "archive", seed.stem)
    now = json.loads(file_of(world, seed.stem).read_text())
    assert now["archived"] and now | {"archived": None, "outcome": ""} == record


def test_the_extractor_is_not_invited_to_add_fields():
    assert '"additionalProperties": true' not in json.dumps(Findings.model_json_schema())


def test_a_newer_record_is_refused_by_name_and_left_alone(world, seed):
    newer = json.dumps(json.loads(seed.read_text()) | {"format": formats.CURRENT + 1})
    seed.write_text(newer)
    for command in (
        ["seed", "archive", seed.stem],
        ["seed", "delete", seed.stem, "--yes"],
        ["seed", "add", "--title", "Totals ignore currency"],
    ):
        assert f"{seed} is from a newer reflectd" in world.refusal(*command)
    assert str(seed) in world.json("status")["problems"][0]
    assert world.seeds() == [] and seed.read_text() == newer


@pytest.mark.parametrize(
    "content",
    ["[" * 2000, '{"a":' * 2000, "[]", '{"format": "1"}', '{"format": 1, "origin": 3}', ""],
    ids=range(6),
)
def test_a_record_that_does_not_parse_is_named_and_the_rest_works(world, seed, content):
    seed.write_text(content)
    assert f"{seed} does not parse" in world.json("status")["problems"][0]
    assert seed.read_text() == content


def test_format_1_gains_its_host_and_its_files_stay():
    data = Path(__file__).parents[1] / "format-1/data"
    jobs = [formats.peek("Job", path) for path in data.glob("jobs/*.json")]
    sessions = [formats.peek("Session", path) for path in data.glob("sessions/*.json")]
    seeds = [formats.peek("Seed", path) for path in data.glob("projects/shop-*/seeds/*.json")]
    assert {one["host"] for one in (*jobs, *sessions, *(s["origin"] for s in seeds))} == {"claude"}
    assert any(job["excerpt"] for job in jobs) and not any("stretch" in job for job in jobs)
    assert all('"format": 1' in path.read_text() for path in data.glob("jobs/*.json"))
