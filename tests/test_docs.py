"""The manual's examples are run, and its tables are held to the code."""

import re

from game.arena.measures import REWARDS, SKILLS
from game.arena.rules import RULE_SETS
from game.cli.arguments import setting_names
from game.scenarios.ladder import METHODS, Method
from game.scenarios.league import LeagueSettings
from game.scenarios.team import TrainingSettings
from game.storage.levels import built_in_levels, load_level
from game.storage.library import built_in_teams
from tests.helpers import ROOT, python


def page(name):
    return (ROOT / "docs" / f"{name}.md").read_text(encoding="utf-8")


def example(name, language):
    return re.search(f"```{language}\n(.*?)```", page(name), re.DOTALL)[1]


def test_the_library_example_solves_its_task():
    assert python("-c", example("library", "python")).stdout == "True\n"


def test_the_level_example_loads(tmp_path):
    (tmp_path / "example.toml").write_text(example("levels", "toml"), encoding="utf-8")
    assert load_level(tmp_path / "example.toml").name == "Crossing"


def test_every_name_that_a_user_can_type_is_in_the_manual():
    manual = "".join(map(page, ["playing", "levels", "commands", "fight-or-flight", "battles"]))
    names = [*REWARDS, *SKILLS, *built_in_levels(), *METHODS]
    names += [*setting_names(TrainingSettings()), *setting_names(Method())]
    names += [*setting_names(LeagueSettings()), *built_in_teams(), *RULE_SETS]
    assert [name for name in names if f"`{name}`" not in manual] == []
