import codecs

import pytest

from game.errors import InputError
from game.storage.levels import built_in_levels, find_level, load_any_level, load_level
from game.worlds.pieces import EnemyKind, Wall
from tests.helpers import ROOT

CLEAN = """format = 1
name = "Café wall"
size = [800, 600]
lifetime = 12

[rewards]
approach_flag = 1.0

[goal]
skills = ["reach_flag"]

[[spawn]]
at = [400, 550]

[[flag]]
at = [400, 150]
scatter = 20

[[wall]]
from = [300, 400]
to = [500, 400]

[[enemy]]
kind = "dummy"
at = [150, 150]
"""


@pytest.fixture
def load(tmp_path):
    def load(content):
        path = tmp_path / "level.toml"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return load_level(str(path))

    return load


def test_a_level_reads_as_typed(load):
    level = load(CLEAN)
    assert (level.name, level.size, level.life_ticks) == ("Café wall", (800, 600), 360)
    assert level.wall == (Wall((300, 400), (500, 400)),)
    assert (level.enemy[0].kind, level.flag[0].scatter) == (EnemyKind.DUMMY, 20)


@pytest.mark.parametrize(
    "saved",
    [
        codecs.BOM_UTF8 + CLEAN.encode(),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", "\r\n").encode("utf-16"),
        codecs.BOM_UTF16_BE + CLEAN.encode("utf-16-be"),
        CLEAN.encode("utf-16-le"),
        CLEAN.encode("utf-16-be"),
        CLEAN.upper().replace("CAFÉ WALL", "Café wall"),
        CLEAN.replace("approach_flag", "Approach-Flag"),
        CLEAN.replace("[[spawn]]", "[spawn]"),
        CLEAN.replace('["reach_flag"]', '"Reach flag"'),
        CLEAN.replace("\nat = ", "\n\xa0\xa0at\xa0= "),
    ],
    ids=range(12),
)
def test_a_level_as_people_save_it_reads_like_a_clean_one(load, saved):
    assert load(saved) == load(CLEAN)


def test_tables_spelled_in_two_ways_are_all_kept(load):
    assert len(load(CLEAN + "[[Wall]]\nFrom = [1, 1]\nTo = [9, 9]\n").wall) == 2


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("lifetime", "lifetme", "unknown key 'lifetme'; did you mean 'lifetime'?"),
        ("from =", "form =", "wall 1: unknown key 'form'; did you mean 'from'?"),
        ("approach_flag", "aproach_flag", "did you mean 'approach_flag'?"),
        ('"dummy"', '"turet"', "enemy 1, kind: unknown value 'turet'; did you mean 'turret'?"),
        ("format = 1", "format = 4", "format 4 is from a newer Drillyard"),
        ("format = 1", 'without = "freinds"', "did you mean 'friends'"),
        ("format = 1", 'with = ["wall"]\nwithout = "Wall"', "'wall' is in both"),
        ("format = 1", 'format = "1"', "not '1'; leave out the quotes"),
        ('"dummy"', '"team"\nteam = ""', "enemy 1: say which team"),
        ("format = 1", "group = 0", "group must be from 1"),
        ("format = 1", 'rules = "chess"', "unknown rule set 'chess'; choose from tactics, drill"),
        ("format = 1", 'rules = "drill"\nclosing = true', 'need rules = "tactics"'),
        (CLEAN, CLEAN + "[[crate]]\nat = [1, 900]", "crate 1: [1, 900] is outside"),
        (CLEAN, CLEAN + "[[pit]]\nfrom = [9, 9]\nto = [9, 99]", "pit 1: "),
        ("[400, 150]", "[400, nan]", "flag 1: [400, nan] is outside the 800 by 600 arena"),
        ("[400, 150]", "[400, 700]", "flag 1: [400, 700] is outside"),
        ("[400, 150]", '[400, "up"]', "flag 1, at 2: expected a number, got text"),
        ("[500, 400]", "[300, 400]", "wall 1: the wall has no length"),
        ("to = [500, 400]", "", "wall 1: missing the key 'to'"),
        ("= 1.0", "= 2", "the reward approach_flag must be from -1 to 1, not 2"),
        ("= 1.0", '= "high"', "rewards: expected a number, got text"),
        ("= 12", "= inf", "lifetime must be from 0.1 to 600, not inf"),
        ("scatter = 20", "scatter = -1", "flag 1: scatter must be from 0"),
        ("[800, 600]", "[800, 10001]", "size must be from 50 to 10,000"),
        ("[[spawn]]\nat = [400, 550]", "", "needs a [[spawn]]"),
        ("lifetime = 12", "lifetime = 12\nLifetime = 3", "'lifetime' is given twice"),
        ("lifetime = 12", "lifetime 12", "line 4"),
        ('"dummy"', "\u201cdummy\u201d", "use straight quotes"),
        ("= 12", "= " + "[" * 5000, "nested too deeply"),
        (CLEAN, "", "the file is empty"),
        (CLEAN, CLEAN + "[[flag]]\nat = [1, 1]\n" * 1997, "2,001 objects are more than the limit"),
        (CLEAN, CLEAN + "#" * 2**20, "larger than the limit of 1 MB"),
    ],
    ids=lambda text: text[:24],
)
def test_a_bad_level_names_the_file_the_place_and_the_cause(load, tmp_path, old, new, message):
    with pytest.raises(InputError) as error:
        load(CLEAN.replace(old, new))
    assert str(error.value).startswith(f"{tmp_path / 'level.toml'}: ")
    assert message in str(error.value)


@pytest.mark.parametrize("name", built_in_levels())
def test_every_built_in_level_loads_by_name(name):
    assert load_any_level(find_level(name.upper())).name


def test_a_misspelt_name_gets_a_suggestion():
    with pytest.raises(InputError, match="did you mean 'maze'"):
        load_level("mase")


def test_the_players_own_levels_load_by_name(home):
    (home / "levels").mkdir(parents=True)
    (home / "levels" / "Mine.TOML").write_text("[[spawn]]\nat = [1, 1]")
    assert load_level("mine").name == "Mine"


def test_the_yardstick_is_the_reference_one():
    reference = ROOT.parent / "shared" / "levels" / "yardstick.toml"
    if not reference.exists():
        pytest.skip("the reference folder is absent")
    assert load_level(reference) == load_level("yardstick")
