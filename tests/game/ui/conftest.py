import pytest

from game.ui.views.viewport import Framing
from tests.game.ui.player import Player


@pytest.fixture
def player(monkeypatch):
    # `Player.wait` updates 120 times a second, and here no worker runs the squad's tests.
    monkeypatch.setattr("game.ui.screens.drill.commands._TESTING_MEANWHILE", 1)
    player = Player()
    yield player
    for screen in player.stack.screens:
        screen.rescue()
    player.app.close()


@pytest.fixture
def drilling(player):
    """A player in the enemy drill, once the first lives have been judged."""
    player.click("Enemy")
    player.wait(3)
    return player


@pytest.fixture
def rooms(monkeypatch):
    """The rooms in which cameras have been told to keep the action, the latest last."""
    placed, place = [], Framing.place

    def spy(framing, canvas, rect):
        placed.append(rect)
        return place(framing, canvas, rect)

    monkeypatch.setattr(Framing, "place", spy)
    return placed
