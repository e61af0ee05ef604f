"""When two copies of the game share a data folder, neither drops what the other has saved."""

from dataclasses import replace

from game.play.arms_race import new_race
from game.storage import library, trash
from game.storage.arms_race import load_race, save_race
from game.storage.teams import load_team
from game.storage.trash import Kind
from tests.helpers import own, python

OTHER_COPY = """
from game.storage.arms_race import load_race, save_race
from game.storage.library import built_in_team
save_race(load_race().trained("bat", built_in_team("brutes")))
"""


def test_an_arms_race_keeps_the_squad_that_another_copy_trained():
    save_race(race := new_race(1).trained("rifle", own("rookies")))
    save_race(race := replace(race, lost=1))
    assert trash.contents() == []
    assert python("-c", OTHER_COPY).stderr == ""
    assert trash.contents() == []

    for _ in range(2):
        save_race(race.trained("long-gun", own("lurkers")))
    squad, run = sorted(trash.contents(), key=lambda item: item.kind is Kind.ARMS_RACE)
    assert load_team(trash.restore(squad)).name == "Brutes"
    trash.restore(run)
    assert load_race().player.squads.keys() == {"rifle", "bat"}


def test_copies_of_a_team_have_names_that_read_well():
    names = [
        library.add(own("rookies", name=name))[0] for name in ["Squad 1"] * 2 + ["Squad 1 (2)"]
    ]
    assert names == ["Squad 1", "Squad 1 (2)", "Squad 1 (3)"]
    library.add(own("rookies", name="x" * 200))
    assert library.free_name("x" * 200) == "x" * 196 + " (2)"
