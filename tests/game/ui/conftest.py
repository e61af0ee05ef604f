import pytest

from game.ui import pace
from tests.game.ui.player import Player


@pytest.fixture
def player(monkeypatch):
    monkeypatch.setattr(pace, "_SPARE_TIME", 0.0)  # or what a frame does would hang on the machine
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
