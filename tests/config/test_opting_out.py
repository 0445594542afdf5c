import pytest

from reflectd.config import editing, opting_out
from reflectd.config.loading import load_config
from reflectd.store import projects
from reflectd.system.errors import ReflectdError
from tests.harness.session import Session

ATTEMPTS = [
    "enabled = false",
    'enabled = "false"',
    'Enabled = "No"',
    'enabled = "off "',
    "enabled = 0",
    'enabled = ""',
    "enabled = []",
    'enabled = "flase"',
    "enabled = False",
    "enabled: false",
    "enable = false",
    "disabled = true",
    "[reflectd]\nenabled = false",
    "[dice]\nsides = 6\nenabled = false",
    "enabled = false\nENABLED = true",
    "\ufeffenabled = false\r\n",
]


def is_on(read):
    try:
        return read()
    except ReflectdError:
        return False


@pytest.mark.parametrize("whose", ["project", "user"])
def test_an_attempt_to_opt_out_never_leaves_it_on(world, whose):
    world.configure()
    path = world.project / ".reflectd.toml" if whose == "project" else world.config_file
    project = projects.find()
    for text in [*ATTEMPTS, "enabled = true", 'enabled = "True"', "# enabled = false"]:
        path.write_bytes(text.encode())
        assert is_on(lambda: load_config(project).enabled) == (text not in ATTEMPTS), text
        assert is_on(lambda: not opting_out.is_switched_off(project)) == (text not in ATTEMPTS)


@pytest.mark.parametrize(
    "text", ["nudge = false", 'nudge.policy = "never"', "nudge.policy = false"]
)
def test_a_project_switches_nudges_off_in_any_words(world, text):
    (world.project / ".reflectd.toml").write_text(text)
    assert load_config(projects.find()).nudge.policy == "off"


@pytest.mark.parametrize(
    "written", ["~/shop", "~/shop/", "$HOME/shop", "~/sh*", "~/shop/**", "~/shop/*", "~/link"]
)
def test_a_folder_is_excluded_however_it_is_reached(world, written):
    (world.home / "link").symlink_to(world.project)
    world.git("worktree", "add", "-q", world.home / "elsewhere")
    (world.home / "workshop").mkdir()
    editing.change("projects.exclude", written)
    for folder in ("shop", "shop/src", "link/src", "elsewhere", "elsewhere/src"):
        assert opting_out.is_excluded(world.home / folder), folder
    assert not opting_out.is_excluded(world.home) and not opting_out.is_excluded("../workshop")


def test_only_keeps_it_out_of_all_others_and_exclude_has_the_last_word(world):
    world.git("worktree", "add", "-q", world.home / "elsewhere")
    world.configure(projects__only=["~/shop"], projects__exclude=["~/shop/src"])
    names = ("shop", "elsewhere", "shop/src", "shop2", ".")
    wanted = [name for name in names if not opting_out.is_excluded(world.home / name)]
    assert wanted == ["shop", "elsewhere"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('projects.exclude = "~/shop"', "should be a list"),
        ('projects.exclude = ["shop"]', "should begin with / or ~"),
        ('projects.excluded = ["~/shop"]', "belong under"),
        ('project.exclude = ["~/shop"]', "belong under"),
        ('[budget]\nexclude = ["~/shop"]', "belong under"),
        ("projects.exclude = [", "not valid TOML"),
    ],
)
def test_an_exclusion_that_cannot_be_read_pauses_with_the_cause(world, text, cause):
    world.configure()
    world.write_config(text)
    for read in (opting_out.is_excluded, load_config):
        with pytest.raises(ReflectdError, match=cause):
            read()


def test_a_folder_typed_from_here_is_stored_whole(world):
    editing.change("projects.exclude", ".,../Notes, ~/Clients")
    assert load_config().projects.exclude == ["~/shop", "~/Notes", "~/Clients"]


def test_replacing_the_list_says_which_folders_are_no_longer_excluded(world):
    world.configure(projects__exclude=["~/clients", "~/diary"])
    done = world.exec("reflectd", "config", "set", "projects.exclude", "~/diary,~/tax")
    assert "No longer excluded: ~/clients." in done.stderr


@pytest.mark.parametrize(
    "text", ["enabeld = false", "off = true", "reflectd = false", 'projects.exclude = ["."]']
)
def test_an_opt_out_in_unknown_words_pauses_with_the_cause(world, text):
    (world.project / ".reflectd.toml").write_text(text)
    for read in (load_config, opting_out.is_switched_off):
        with pytest.raises(ReflectdError, match="to opt out, `enabled = false`"):
            read(projects.find())


def test_a_project_can_switch_extraction_and_capture_off(world):
    world.configure(rules__auto="write")
    (world.project / ".reflectd.toml").write_text('[rules]\nauto = "off"\ncapture = false')
    rules = load_config(projects.find()).rules
    assert (rules.auto, rules.capture) == ("off", False)


def test_an_untracked_opt_out_holds_in_worktrees_and_a_packages_in_the_package(world):
    world.install(nudge__policy="every-turn")
    inner, outer = world.project / ".claude/worktrees/x", world.home / "elsewhere"
    for worktree in (inner, outer):
        world.git("worktree", "add", "-q", worktree)
    (in_package := world.project / "src/.reflectd.toml").write_text("enabled = false")
    assert Session(world, in_package.parent).turn() == {} and Session(world).turn()
    assert str(in_package) in world.run("status", cwd=in_package.parent)
    in_package.rename(world.project / ".reflectd.toml")
    for worktree in (inner, outer):
        assert Session(world, worktree).turn() == {}
        assert "(switched off)" in world.run("status", cwd=worktree)
