import numpy as np
import pytest

from game.storage import fighters
from game.worlds.duel.moves import Action
from tests.game.ui.player import FRAME


@pytest.fixture
def lobby(player):
    player.click("Duel")
    player.finish_loading()
    return player


def test_two_people_share_the_keyboard_to_a_result_and_a_rematch(lobby):
    lobby.click("Right")
    lobby.pick("A person")
    lobby.click("Fight")
    lobby.hold("left")
    while np.ptp(lobby.top.duel.world.units["x"]) > 130:
        lobby.wait(FRAME)
    lobby.release_input("left")
    lobby.press("k")
    lobby.wait(190)
    assert lobby.top.finished
    score = lobby.top.duel.scores[0]
    assert (score.outcome, score.dealt, score.taken > 0) == (-1, 0, True)
    lobby.assert_tidy()
    lobby.press("return", "b", "m")
    assert (lobby.top.title, lobby.screen.view.show_boxes) == ("Moves", True)
    assert lobby.screen.duel.scores[0].taken == 0


def test_a_fighter_is_trained_saved_and_fought(lobby):
    lobby.click("Train a fighter")
    lobby.pick("A contender")
    lobby.wait_until(lambda: lobby.top.trainer.steps)
    lobby.click("Pause")
    lobby.save_as("Pupil")
    lobby.press("escape")
    assert fighters.load_fighter(fighters.saved_fighters()["pupil"]).evaluations > 0
    lobby.click("Right")
    lobby.pick("Pupil")
    lobby.click("Right")
    cards = lobby.top.find("List")
    assert cards.items[cards.cursor].title == lobby.screen.sides[1].name == "Pupil"
    lobby.press("escape")
    lobby.click("Fight")
    lobby.wait(3)
    assert type(lobby.top).__name__ == "FightScreen"


def test_an_arrow_that_repeats_while_held_guards_and_is_no_double_tap(lobby):
    lobby.click("Right")
    lobby.pick("A person")
    lobby.click("Fight")
    for _ in range(90):
        lobby.hold("right")
        lobby.wait(FRAME)
    assert lobby.top.duel.world.units["action"][1] == Action.GUARD


def test_a_fighter_named_like_a_built_in_one_does_not_hide_behind_it():
    assert fighters.new_fighter_path("Champion").stem == "my-champion"
