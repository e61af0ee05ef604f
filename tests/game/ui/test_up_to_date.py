"""What the screens say about saved files is true at the time."""

from dataclasses import replace

import pytest

from game.storage import fighters, library
from game.storage.teams import load_team, save_team
from game.ui.screens.menu import MenuScreen
from game.ui.views.chart import clock_time
from tests.helpers import shipped


def card(player, name):
    return player.top.find(name).items[0]


@pytest.fixture
def mine(player):
    """The file of a saved team, which is Blue on the Battle screen."""
    _, path = library.add(replace(shipped("rookies"), name="Mine", ticks=300))
    player.click("Battle")
    player.click("Blue")
    player.pick("Mine")
    return path


def test_leaving_just_after_a_save_asks_nothing_and_loses_nothing(drilling):
    drilling.save_as("Alpha")
    squad, saved = drilling.session.squad, drilling.session.squad.population.births
    drilling.wait(2)
    assert squad.population.births > saved and "(unsaved)" not in drilling.words()
    drilling.press("escape")
    assert isinstance(drilling.top, MenuScreen)
    assert load_team(library.saved_as("Alpha")).births == squad.population.births


@pytest.mark.parametrize(
    "change",
    [
        lambda player: player.slide("Keep moving", 1),
        lambda player: player.session.converge(0),
        lambda player: (player.wait(2), player.session.keep_autosaved(10)),
    ],
    ids=["a slider", "converge", "more training"],
)
def test_after_a_save_any_other_change_is_asked_about_without_the_word_saved(drilling, change):
    drilling.save_as("Alpha")
    change(drilling)
    drilling.click("Back")
    assert drilling.top.title == "Save the team first?"
    assert "Saved" not in drilling.stack.message


def test_a_team_that_was_drilled_and_saved_is_shown_and_fielded_as_it_is_now(player, mine):
    player.click("Start")
    player.wait(1)
    player.click("Drill this")
    player.wait(1)
    player.click("Save")
    player.press("return", "escape")
    ticks = load_team(mine).ticks
    assert player.top.teams[0].ticks == ticks > 330
    assert f"Trained {clock_time(ticks)}" in card(player, "Blue").detail


def test_a_team_that_another_program_replaces_or_deletes_is_noticed(player, mine):
    save_team(replace(shipped("rookies"), name="Theirs"), mine)
    player.wait(0.6)
    assert card(player, "Blue").title == player.top.teams[0].name == "Theirs"
    mine.unlink()
    player.wait(0.6)
    assert card(player, "Blue").title == "Flankers"
    assert "“Theirs” can no longer be opened" in player.stack.message


def test_a_pack_whose_file_changes_is_met_as_it_is_now_in_the_next_round(player):
    _, path = library.add(replace(shipped("cubs"), name="Mine"))
    player.click("Fight")
    player.click("Fight or Flight")
    player.pick("Mine")
    save_team(replace(shipped("wolves"), name="Fiercer"), path)
    player.wait(0.6)
    player.press("r")
    assert player.top.find("Change opponent").label == "Against Fiercer"


def test_a_saved_fighter_is_known_by_its_file_and_not_by_its_name(player):
    namesake = fighters.load_fighter(fighters.built_in_fighters()["champion"])
    path = fighters.new_fighter_path("Planner")
    fighters.save_fighter(replace(namesake, name="Planner"), path)
    player.click("Duel")
    player.finish_loading()
    player.top.open_file(path)
    assert (card(player, "Right").title, card(player, "Right").badge) == ("Planner", "Yours")
    player.click("Right")
    cards = player.top.find("List")
    assert cards.items[cards.cursor].badge == "Yours"
    player.press("escape")
    fighters.save_fighter(replace(namesake, name="Pupil"), path)
    player.wait(0.6)
    assert card(player, "Right").title == "Pupil"
