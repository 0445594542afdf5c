import pytest

from reflectd.config import editing, raw
from reflectd.config.loading import load_config
from reflectd.system.errors import ReflectdError


def save(world, text):
    world.config_file.parent.mkdir(parents=True, exist_ok=True)
    world.config_file.write_bytes(text.encode())


def test_a_file_as_people_save_it_reads_the_same_and_keeps_its_form(world):
    odd = "\ufeff# mine\r\n\r\n[Dice]\r\nSides = 6 # why\r\n\r\n"
    odd += '[agents]\r\nmode = "Auto"\r\nmodel = "OPUS"\r\n'
    save(world, odd)
    loaded = load_config()
    assert (loaded.dice.sides, loaded.agents.mode, loaded.agents.model) == (6, "auto", "opus")
    editing.change("dice.sides", "8")
    assert world.config_file.read_bytes() == odd.replace("6", "8").encode()


@pytest.mark.parametrize(
    ("key", "typed", "value"),
    [
        ("enabled", "False", False),
        ("agents.context", "fork", "fork"),
        ("agents.context", "0", 0),
        ("menu.editor", "Code --wait", "Code --wait"),
        ("nudge.review_logs", "a.log, B.log", ["a.log", "B.log"]),
        ("budget.daily_usd", "2", 2.0),
    ],
)
def test_a_typed_value_is_stored_beside_the_comments(world, key, typed, value):
    editing.change(key, typed)
    assert raw.flatten(load_config().model_dump())[key] == value
    assert f"# {raw.descriptions()[key]}" in world.config_file.read_text()


@pytest.mark.parametrize(
    ("key", "typed", "cause"),
    [
        ("dice.sides", "0", "greater than or equal to 1"),
        ("dice.sides", "many", "valid integer"),
        ("dice.side", "6", "did you mean dice.sides"),
        ("agents.context", "21", "0 to 20, or 'fork'"),
        ("agents.model", "--help", "a model id"),
        ("rules.auto", "yes", "'off', 'propose' or 'write'"),
        ("budget.daily_usd", "nan", "budget.daily_usd"),
    ],
)
def test_a_wrong_value_changes_nothing(world, key, typed, cause):
    with pytest.raises(ReflectdError, match=cause):
        editing.change(key, typed)
    assert not world.config_file.exists()


def test_a_stray_comma_is_refused_by_file_and_line_and_never_reset(world):
    save(world, broken := "[dice]\nsides = 6,\n")
    for command in (
        ["config", "show"],
        ["config", "set", "dice.sides", "8"],
        ["install", "--yes"],
        ["status"],
    ):
        said = world.refusal(*command)
        assert str(world.config_file) in said and "line 2" in said
    assert world.config_file.read_text() == broken
    world.script("mend", 'sed -i s/,// "$1"')
    world.run("config", "edit", env={"EDITOR": "mend"})
    assert world.json("config", "show")["dice"]["sides"] == 6
