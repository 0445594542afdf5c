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
    world.script("mend", 'perl -pi -e s/,// "$1"')
    world.run("config", "edit", env={"EDITOR": "mend"})
    assert world.json("config", "show")["dice"]["sides"] == 6


def test_tables_in_two_letter_cases_are_one_table(world):
    save(world, "[budget]\ndaily_usd = 0.1\n[dice]\nsides = 6\n[Budget]\n[DICE]\nLoaded = false\n")
    loaded = load_config()
    assert (loaded.budget.daily_usd, loaded.dice.sides, loaded.dice.loaded) == (0.1, 6, False)
    editing.change("dice.loaded", "true")
    assert world.config_file.read_text().endswith("[DICE]\nLoaded = true\n")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[budget]\ndaily_usd = 0.1\n[Budget]\ndaily_usd = 5", "budget.daily_usd is set twice"),
        ("[budget]\ndaily_usd = 0.1\nDaily_USD = 5", "budget.daily_usd is set twice"),
        ("enabled = false\nEnabled = true", "enabled is set twice"),
        ("Budget = 0.1\n[budget]", "budget is set twice"),
        ("a = " + "[" * 2000 + "]" * 2000, "nested too deeply"),
        ("a = " + "{a = " * 2000 + "1" + "}" * 2000, "nested too deeply"),
        ("[" + "a." * 50_000 + "a]", "nested too deeply"),
        ("dice.sides = " + "9" * 5000, "not valid TOML"),
    ],
    ids=range(8),
)
def test_a_file_that_cannot_be_read_one_way_is_refused_by_name(world, text, cause):
    save(world, text)
    for command in (["config", "show"], ["config", "set", "dice.sides", "8"]):
        said = world.refusal(*command)
        assert str(world.config_file) in said and cause in said


def test_reflectd_can_be_switched_off_when_its_data_folder_is_read_only(world, disk):
    disk.make_read_only()
    world.run("config", "set", "enabled", "false")
    assert not load_config().enabled
